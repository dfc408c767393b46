import { isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import { dayOf, fieldIn } from './groups.js';
import { idAt, traceOfRecord, Transcript } from './messages.js';
import { roleOf } from './parts.js';
import { cutterFor, type Cut, type Cutter } from './records.js';
import { SpanRuns, traceOfSpans } from './span-runs.js';
import { spansIn } from './spans.js';
import { Unreadable, type Damage, type Place, type Trace } from './trace.js';

export interface TraceFile {
  readonly file: string;
  readonly chunks: AsyncIterable<string> | Iterable<string>;
}

type Read = Trace | Damage;

/** The runs in some files, one at a time, and the parts that could not be read. `by` is the field that groups them. */
export async function* readTraces(files: Iterable<TraceFile>, by?: string): AsyncGenerator<Read> {
  // The spans of one conversation may lie in several files.
  const spanRuns = new SpanRuns(by);
  for (const { file, chunks } of files) {
    const reader = new FileReader(file, spanRuns, by);
    let cutter: Cutter | undefined;
    for await (const chunk of chunks) {
      cutter ??= cutterFor(file, chunk);
      for (const cut of cutter.push(chunk)) yield* reader.take(cut);
    }
    for (const cut of cutter?.end() ?? []) yield* reader.take(cut);
    yield* reader.endLooseRun();
  }
  yield* closeRuns(spanRuns, true);
}

function attempt({ file, line }: Place, read: () => Read[]): Read[] {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return [{ file, line, reason: error.message }];
  }
}

function* closeRuns(spanRuns: SpanRuns, all: boolean): Generator<Read> {
  for (const run of spanRuns.close(all))
    yield* attempt(run, () => [traceOfSpans(run, spanRuns.by)]);
}

/** The record as one message, if it is one. Some logs put each message in an envelope. */
function messageIn(record: Json): JsonObject | undefined {
  if (!isJsonObject(record) || record.messages !== undefined) return undefined;
  const message = isJsonObject(record.message)
    ? { timestamp: record.timestamp, ...record.message }
    : record;
  return roleOf(message) === undefined ? undefined : message;
}

class FileReader {
  /** Messages that stand alone, one after another, are one run. */
  private loose?: Place & { readonly transcript: Transcript; group?: string };

  constructor(
    private readonly file: string,
    private readonly spanRuns: SpanRuns,
    private readonly by?: string,
  ) {}

  take(cut: Cut): Read[] {
    const place = { file: this.file, line: cut.line };
    if (cut.kind === 'end') return this.endLooseRun();
    if (cut.kind === 'damage') return [{ ...place, reason: cut.reason }];
    return attempt(place, () => this.read(cut.value, place));
  }

  endLooseRun(): Trace[] {
    const { loose } = this;
    this.loose = undefined;
    if (!loose) return [];
    const { file, line, transcript } = loose;
    const group = loose.group ?? dayOf(transcript.began, this.by);
    return [
      {
        file,
        line,
        id: idAt(loose),
        entries: transcript.entries,
        unread: transcript.unread,
        group,
      },
    ];
  }

  private read(record: Json, place: Place): Read[] {
    if (isJsonObject(record) && record.resourceSpans !== undefined) {
      for (const span of spansIn(record, this.by)) this.spanRuns.add(span, place);
      return [...closeRuns(this.spanRuns, false)];
    }
    const message = messageIn(record);
    if (!message) return [traceOfRecord(record, place, this.by)];
    this.loose ??= { ...place, transcript: new Transcript() };
    if (isJsonObject(record)) this.loose.group ??= fieldIn(record, this.by);
    this.loose.transcript.add(message);
    return [];
  }
}

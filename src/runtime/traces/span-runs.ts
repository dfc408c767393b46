import type { JsonObject } from '../../model/json.js';
import { Transcript } from './messages.js';
import { partsOf, roleOf, type Part } from './parts.js';
import type { GenAiSpan } from './spans.js';
import type { Place, RecordedCall, Trace, TraceEntry } from './trace.js';

/** Spans never say that a conversation is over, so the one heard of least recently is taken to be. */
const MAX_OPEN_RUNS = 2000;
const NANOSECONDS_PER_MILLISECOND = 1_000_000n;
const MAX_ANCESTORS = 50;

export interface SpanRun extends Place {
  id: string;
  spans: GenAiSpan[];
  /** The traces and conversations that belong to it. */
  readonly keys: string[];
}

/** Gathers spans into runs: a trace, or all the traces of one conversation. */
export class SpanRuns {
  private readonly byKey = new Map<string, SpanRun>();
  private readonly open = new Set<SpanRun>();

  add(span: GenAiSpan, place: Place): void {
    const { traceId, conversation } = span;
    const keys = [
      ...(conversation === undefined ? [] : [`conversation ${conversation}`]),
      `trace ${traceId}`,
    ];
    const [run = { ...place, id: traceId, spans: [], keys: [] }, other] = new Set(
      keys.flatMap((key) => this.byKey.get(key) ?? []),
    );
    if (other) this.open.delete(other);
    for (const moved of other?.spans ?? []) run.spans.push(moved);
    for (const key of [...keys, ...(other?.keys ?? [])]) {
      if (this.byKey.get(key) !== run) run.keys.push(key);
      this.byKey.set(key, run);
    }
    run.id = conversation ?? run.id;
    run.spans.push(span);
    this.open.delete(run);
    this.open.add(run);
  }

  /** Closes and gives the runs past the limit, or all of them. */
  *close(all: boolean): Generator<SpanRun> {
    for (const run of this.open) {
      if (!all && this.open.size <= MAX_OPEN_RUNS) return;
      this.open.delete(run);
      for (const key of run.keys) this.byKey.delete(key);
      yield run;
    }
  }
}

/** Throws `Unreadable`. */
export function traceOfSpans({ id, file, line, spans }: SpanRun): Trace {
  // An exporter that retries sends a span twice.
  const distinct = new Map(
    spans.map((span, index) => [span.spanId ? `${span.traceId} ${span.spanId}` : index, span]),
  );
  const ordered = [...distinct.values()].sort((a, b) => Number(a.start - b.start));
  const exchanges = ordered.filter(({ exchange }) => exchange);
  // An agent's span repeats what the requests inside it hold.
  const requests = exchanges.filter(({ exchange }) => !exchange?.isAgent);
  const talk = requests.length > 0 ? requests : exchanges;
  const entries = ordered.some(({ call }) => call)
    ? timelineOf(ordered, new Set(talk))
    : transcriptOf(talk);
  return { id, file, line, entries };
}

function messagesOf({ exchange }: GenAiSpan): JsonObject[] {
  return exchange ? [...exchange.heard, ...exchange.said] : [];
}

/** With no spans of tools, the calls are those that the messages show. */
function transcriptOf(talk: readonly GenAiSpan[]): TraceEntry[] {
  const transcript = new Transcript();
  for (const span of talk) {
    for (const message of messagesOf(span)) transcript.add({ ...message, agent: span.agent });
  }
  return transcript.entries;
}

function timelineOf(spans: readonly GenAiSpan[], talk: ReadonlySet<GenAiSpan>): TraceEntry[] {
  const parts = [...talk].flatMap(messagesOf).flatMap(partsOf);
  const proposed = new Map(
    parts.flatMap((part) => (part.kind === 'call' ? [[part.id, part.args]] : [])),
  );
  const answered = new Map(
    parts.flatMap((part) => (part.kind === 'result' ? [[part.id, part.result]] : [])),
  );
  const byId = new Map(spans.map((span) => [span.spanId, span]));
  const timeline: { at: bigint; entry: TraceEntry }[] = [];
  const add = (at: bigint, entry: TraceEntry): void => {
    timeline.push({ at, entry: { ...entry, time: Number(at / NANOSECONDS_PER_MILLISECOND) } });
  };
  let step = 0;
  for (const span of spans) {
    const { start, exchange } = span;
    const end = span.end > start ? span.end : start;
    if (exchange && talk.has(span)) {
      for (const entry of exchange.heard.flatMap(speechIn)) add(start, entry);
      for (const entry of exchange.said.flatMap(speechIn)) add(end, entry);
    }
    if (!span.call?.result) continue;
    const { id = '', tool, args = proposed.get(id), result: own } = span.call;
    const result = own.text === '' && !own.isError ? (answered.get(id) ?? own) : own;
    const call: RecordedCall = { step: ++step, tool, args, result, agent: agentOf(span, byId) };
    add(start, { kind: 'call', call });
    add(end, { kind: 'return', call, result });
  }
  return timeline.sort((a, b) => Number(a.at - b.at)).map(({ entry }) => entry);
}

function speechIn(message: JsonObject): TraceEntry[] {
  const texts = partsOf(message).flatMap((part: Part) => (part.kind === 'text' ? part.text : []));
  return texts.length > 0
    ? [{ kind: 'message', role: roleOf(message) ?? '', text: texts.join('\n') }]
    : [];
}

function agentOf(
  span: GenAiSpan,
  byId: ReadonlyMap<string | undefined, GenAiSpan>,
): string | undefined {
  let current: GenAiSpan | undefined = span;
  for (let level = 0; current && current.agent === undefined && level < MAX_ANCESTORS; level++) {
    current = current.parentId === undefined ? undefined : byId.get(current.parentId);
  }
  return current?.agent;
}

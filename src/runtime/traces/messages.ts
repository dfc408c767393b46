import { isJsonArray, isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import type { Value } from '../../policy/evaluate.js';
import { dayOf, fieldIn } from './groups.js';
import { objectsIn, partsOf, roleOf, textOf, type Part } from './parts.js';
import {
  Unreadable,
  type Place,
  type RecordedCall,
  type Trace,
  type TraceEntry,
  type Unread,
} from './trace.js';

/** A number below this is in seconds since 1970, and any other in milliseconds. */
const EARLIEST_MILLISECONDS = 1e11;

/** Turns messages into entries. A result answers the earliest unanswered call with its id. */
export class Transcript {
  readonly entries: TraceEntry[] = [];
  readonly unread: Unread[] = [];
  /** When the first message with a time was sent. */
  began?: number;
  private readonly questions = new Map<string, string>();
  private readonly calls = new Map<string, { readonly made: RecordedCall[]; answered: number }>();
  private step = 0;

  constructor(private readonly agent?: string) {}

  /** Throws `Unreadable`. */
  add(message: Value): void {
    this.step++;
    try {
      if (!isJsonObject(message)) throw new Unreadable('it is not an object');
      this.addParts(message, partsOf(message));
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      throw new Unreadable(`message ${String(this.step)} cannot be read: ${error.message}`);
    }
  }

  private addParts(message: JsonObject, parts: readonly Part[]): void {
    const { entries, step } = this;
    const time = timeOf(message.timestamp ?? message.created_at);
    this.began ??= time;
    const results = parts.filter((part) => part.kind === 'result');
    const texts = parts.flatMap((part) => (part.kind === 'text' ? part.text : []));
    const calls = parts.filter((part) => part.kind === 'call');
    for (const part of parts) this.note(part);
    // A provider's own tools are called and answered inside one message.
    if (calls.length === 0) for (const result of results) this.answer(result, time);
    // Anthropic sends results in the user's name, and they are no turn of the user's.
    if (texts.length > 0 || parts.length === 0) {
      entries.push({ kind: 'message', role: roleOf(message) ?? '', text: texts.join('\n'), time });
    }
    for (const part of calls.length > 0 ? parts : []) {
      if (part.kind === 'result') this.answer(part, time);
      if (part.kind !== 'call') continue;
      const { id, tool, args, approved } = part;
      const call = { step, tool, args, approved, agent: textOf(message.agent) ?? this.agent };
      const queue = this.calls.get(id) ?? { made: [], answered: 0 };
      this.calls.set(id, queue);
      queue.made.push(call);
      entries.push({ kind: 'call', call, time });
    }
  }

  private note(part: Part): void {
    if (part.kind === 'question') this.questions.set(part.id, part.call);
    if (part.kind === 'answer') {
      const call = this.calls.get(this.questions.get(part.id) ?? '')?.made.at(-1);
      if (call) call.approved = part.approved;
    }
    if (part.kind === 'unread')
      this.unread.push({
        step: this.step,
        message: `Its "${part.form}" is in a form that is not known.`,
      });
  }

  private answer({ id, result, denied }: Part & { kind: 'result' }, time?: number): void {
    const queue = this.calls.get(id);
    const call = queue?.made[queue.answered];
    if (!queue)
      this.unread.push({ step: this.step, message: 'It answers a call that was not read.' });
    if (!queue || !call) return;
    queue.answered++;
    call.result = result;
    call.denied = denied;
    this.entries.push({ kind: 'return', call, result, time });
  }
}

function timeOf(stamp: Value): number | undefined {
  if (typeof stamp === 'number') return stamp < EARLIEST_MILLISECONDS ? stamp * 1000 : stamp;
  const time = typeof stamp === 'string' ? Date.parse(stamp) : NaN;
  return Number.isNaN(time) ? undefined : time;
}

function descriptionsIn(tools: Value): Map<string, string> {
  const descriptions = new Map<string, string>();
  for (const tool of objectsIn(tools)) {
    const { name, description } = isJsonObject(tool.function) ? tool.function : tool;
    if (typeof name === 'string' && typeof description === 'string')
      descriptions.set(name, description);
  }
  return descriptions;
}

export function idAt({ file, line }: Place): string {
  return `${file}:${String(line)}`;
}

/** Reads `{ id, messages }`, or a bare list of messages. Throws `Unreadable`. */
export function traceOfRecord(value: Json, place: Place, by?: string): Trace {
  const record: JsonObject = isJsonObject(value) ? value : { messages: value };
  const { id, messages, agent, tools } = record;
  if (!isJsonArray(messages)) {
    throw new Unreadable(
      'it is not a run: it has neither a list of "messages" nor "resourceSpans"',
    );
  }
  const transcript = new Transcript(textOf(agent));
  for (const message of messages) transcript.add(message);
  const given = ['session', 'state', 'input'].flatMap((root) => {
    const values = record[root];
    return isJsonObject(values) ? [[root, values] as const] : [];
  });
  return {
    file: place.file,
    line: place.line,
    id: textOf(id) ?? idAt(place),
    entries: transcript.entries,
    unread: transcript.unread,
    group:
      fieldIn(record, by) ??
      dayOf(timeOf(record.timestamp ?? record.created_at) ?? transcript.began, by),
    values: Object.fromEntries(given),
    descriptions: descriptionsIn(tools),
  };
}

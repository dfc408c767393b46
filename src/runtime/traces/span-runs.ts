import type { JsonObject } from '../../model/json.js';
import { dayOf } from './groups.js';
import { Transcript } from './messages.js';
import { partsOf, roleOf, type Part } from './parts.js';
import type { GenAiSpan } from './spans.js';
import type { Place, RecordedCall, Trace, TraceEntry, Unread } from './trace.js';

/** Spans never say that a conversation is over, so the one heard of least recently is taken to be. */
const MAX_OPEN_RUNS = 2000;
const NANOSECONDS_PER_MILLISECOND = 1_000_000n;
const MAX_ANCESTORS = 50;

export interface SpanRun extends Place {
  id: string;
  spans: GenAiSpan[];
  /** The traces and conversations that belong to it. */
  readonly keys: string[];
  /** Its earlier spans have been checked as a run of their own. */
  isCut?: boolean;
}

/** Gathers spans into runs: a trace, or all the traces of one conversation. */
export class SpanRuns {
  private readonly byKey = new Map<string, SpanRun>();
  private readonly open = new Set<SpanRun>();
  private readonly closed = new Set<string>();

  constructor(readonly by?: string) {}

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
    run.isCut ||= other?.isCut === true || keys.some((key) => this.closed.has(key));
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
      for (const key of run.keys) {
        this.byKey.delete(key);
        this.closed.add(key);
      }
      yield run;
    }
  }
}

/** Throws `Unreadable`. */
export function traceOfSpans({ id, file, line, spans, isCut }: SpanRun, by?: string): Trace {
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
  const forms = new Set([
    ...ordered.flatMap(({ unread }) => unread ?? []),
    ...talk
      .flatMap(messagesOf)
      .flatMap(partsOf)
      .flatMap((part) => (part.kind === 'unread' ? part.form : [])),
  ]);
  const unread = [...forms].map((form): Unread => ({
    message: `A span with "${form}" is in a form that is not known.`,
  }));
  if (isCut)
    unread.push({
      message: `More than ${String(MAX_OPEN_RUNS)} runs were open at once, so its earlier spans were checked apart.`,
    });
  const began = ordered.find(({ start }) => start > 0n)?.start;
  const group =
    ordered.find((span) => span.group !== undefined)?.group ??
    dayOf(began === undefined ? undefined : Number(began / NANOSECONDS_PER_MILLISECOND), by);
  return { id, file, line, entries, unread, group };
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
  const answered = answersIn(talk);
  const traced = new Set(spans.flatMap(({ call }) => (call ? (call.id ?? call.tool) : [])));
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
      // A tool that runs in the client or at the provider has no span.
      for (const part of exchange.said.flatMap(partsOf)) {
        if (part.kind !== 'call' || traced.has(part.id) || traced.has(part.tool)) continue;
        const { at = end, result, denied } = answered.get(part.id) ?? {};
        const { tool, args, approved } = part;
        const call = {
          step: ++step,
          tool,
          args,
          approved,
          denied,
          result,
          agent: agentOf(span, byId),
        };
        add(end, { kind: 'call', call });
        if (result) add(at > end ? at : end, { kind: 'return', call, result });
      }
    }
    if (!span.call?.result) continue;
    const { id = '', tool, args = proposed.get(id), result: own } = span.call;
    const result = own.text === '' && !own.isError ? (answered.get(id)?.result ?? own) : own;
    const call: RecordedCall = { step: ++step, tool, args, result, agent: agentOf(span, byId) };
    add(start, { kind: 'call', call });
    add(end, { kind: 'return', call, result });
  }
  return timeline.sort((a, b) => Number(a.at - b.at)).map(({ entry }) => entry);
}

/** The results that the requests hold, by the id of the call, and when each was first seen. */
function answersIn(
  talk: ReadonlySet<GenAiSpan>,
): Map<string, Part & { kind: 'result'; at: bigint }> {
  return new Map(
    [...talk].reverse().flatMap((span) =>
      messagesOf(span)
        .flatMap(partsOf)
        .flatMap((part) =>
          part.kind === 'result' ? [[part.id, { ...part, at: span.start }] as const] : [],
        ),
    ),
  );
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

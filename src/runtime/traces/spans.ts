// OpenTelemetry's GenAI spans, as OTLP JSON writes them.
import { isJsonArray, isJsonObject, type JsonObject } from '../../model/json.js';
import type { Value } from '../../policy/evaluate.js';
import { readResult } from '../result.js';
import { inGenAiTerms, signOfTool } from './conventions.js';
import { fieldIn } from './groups.js';
import { argumentsOf, decoded, objectsIn, roleOf, textOf } from './parts.js';
import { Unreadable, type RecordedCall } from './trace.js';

/** What replay needs of a span. Times are in nanoseconds. */
export interface GenAiSpan {
  readonly traceId: string;
  readonly spanId?: string;
  readonly parentId?: string;
  readonly conversation?: string;
  readonly agent?: string;
  readonly group?: string;
  /** The attribute that shows it to be the run of a tool, where that cannot be read. */
  readonly unread?: string;
  readonly start: bigint;
  readonly end: bigint;
  /** For the span of a tool's run. */
  readonly call?: Pick<RecordedCall, 'tool' | 'args' | 'result'> & { readonly id?: string };
  /** For a request to a model: the messages since it last spoke, and its answer. */
  readonly exchange?: {
    readonly heard: JsonObject[];
    readonly said: JsonObject[];
    readonly isAgent: boolean;
  };
}

const FAILED = new Set<Value>([2, 'STATUS_CODE_ERROR']);

function valueOf(any: Value): Value {
  if (!isJsonObject(any)) return any;
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue } = any;
  if (isJsonObject(arrayValue))
    return objectsIn(arrayValue.values).map((item) => valueOf(item) ?? null);
  if (isJsonObject(kvlistValue)) return attributesOf(kvlistValue.values);
  const number = textOf(intValue ?? doubleValue);
  return number === undefined ? (stringValue ?? boolValue) : Number(number);
}

function attributesOf(pairs: Value): JsonObject {
  return Object.fromEntries(
    objectsIn(pairs).map(({ key, value }) => [textOf(key) ?? '', valueOf(value)]),
  );
}

function nanosecondsOf(stamp: Value): bigint | undefined {
  if (typeof stamp === 'number')
    return Number.isFinite(stamp) ? BigInt(Math.round(stamp)) : undefined;
  return typeof stamp === 'string' && /^\d{1,20}$/.test(stamp) ? BigInt(stamp) : undefined;
}

function callIn(span: JsonObject, attributes: JsonObject): GenAiSpan['call'] {
  const named = /^execute_tool (.+)/.exec(textOf(span.name) ?? '')?.[1];
  const tool = textOf(attributes['gen_ai.tool.name']) ?? named;
  const operation = attributes['gen_ai.operation.name'] ?? (tool && 'execute_tool');
  if (operation !== 'execute_tool') return undefined;
  if (tool === undefined) throw new Unreadable('an execute_tool span has no gen_ai.tool.name');
  const failed =
    attributes['error.type'] !== undefined ||
    (isJsonObject(span.status) && FAILED.has(span.status.code));
  const written = attributes['gen_ai.tool.call.arguments'];
  return {
    id: textOf(attributes['gen_ai.tool.call.id']),
    tool,
    args: written === undefined ? undefined : argumentsOf(written),
    result: readResult(attributes['gen_ai.tool.call.result'] ?? '', failed),
  };
}

function exchangeIn(attributes: JsonObject): GenAiSpan['exchange'] {
  const input = objectsIn(decoded(attributes['gen_ai.input.messages']));
  const said = objectsIn(decoded(attributes['gen_ai.output.messages']));
  if (input.length + said.length === 0) return undefined;
  // Each request repeats the conversation so far.
  const heard = input.slice(input.findLastIndex((message) => roleOf(message) === 'assistant') + 1);
  return { heard, said, isAgent: attributes['gen_ai.operation.name'] === 'invoke_agent' };
}

function readSpan(span: JsonObject, by: string | undefined, inherited?: string): GenAiSpan[] {
  const attributes = inGenAiTerms(attributesOf(span.attributes));
  const call = callIn(span, attributes);
  const unread = call ? undefined : signOfTool(attributes);
  const isGenAi = Object.keys(attributes).some((key) => key.startsWith('gen_ai.'));
  if (!call && unread === undefined && !isGenAi) return [];
  const traceId = textOf(span.traceId);
  if (traceId === undefined) throw new Unreadable('a span has no traceId');
  const start = nanosecondsOf(span.startTimeUnixNano);
  if (start === undefined && call)
    throw new Unreadable(`the span of ${call.tool} has no startTimeUnixNano`);
  return [
    {
      traceId,
      spanId: textOf(span.spanId),
      parentId: textOf(span.parentSpanId),
      conversation: textOf(attributes['gen_ai.conversation.id']),
      agent: textOf(attributes['gen_ai.agent.name']),
      group: fieldIn(attributes, by) ?? inherited,
      unread,
      start: start ?? 0n,
      end: nanosecondsOf(span.endTimeUnixNano) ?? start ?? 0n,
      call,
      exchange: exchangeIn(attributes),
    },
  ];
}

/** The GenAI spans of one export. Throws `Unreadable`. */
export function spansIn({ resourceSpans }: JsonObject, by?: string): GenAiSpan[] {
  if (!isJsonArray(resourceSpans)) throw new Unreadable('its "resourceSpans" is not a list');
  return objectsIn(resourceSpans).flatMap(
    ({ resource, scopeSpans, instrumentationLibrarySpans }) => {
      const inherited = isJsonObject(resource)
        ? fieldIn(attributesOf(resource.attributes), by)
        : undefined;
      return objectsIn(scopeSpans ?? instrumentationLibrarySpans)
        .flatMap(({ spans }) => objectsIn(spans))
        .flatMap((span) => readSpan(span, by, inherited));
    },
  );
}

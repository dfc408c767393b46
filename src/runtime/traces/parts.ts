// The one place that knows how each provider spells a message.
import { isJsonArray, isJsonObject, type JsonObject } from '../../model/json.js';
import type { Value } from '../../policy/evaluate.js';
import { parseJsonText, readResult, type ToolResult } from '../result.js';
import { Unreadable } from './trace.js';

export type Part =
  | { readonly kind: 'text'; readonly text: string }
  | {
      readonly kind: 'call';
      readonly id: string;
      readonly tool: string;
      readonly args: JsonObject;
      readonly approved: boolean;
    }
  | { readonly kind: 'result'; readonly id: string; readonly result: ToolResult };

const CALL_TYPES = new Set([
  'tool_use',
  'server_tool_use',
  'mcp_tool_use',
  'tool_call',
  'tool-call',
  'function_call',
  'custom_tool_call',
]);
const RESULT_TYPE =
  /^(\w*tool[_-]result|tool_call_response|(function|custom_tool)_call_(output|result))$/;
const ROLE_NAMES = new Map([
  ['human', 'user'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['developer', 'system'],
  ['function', 'tool'],
]);

export function textOf(value: Value): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}

export function objectsIn(value: Value): JsonObject[] {
  return isJsonArray(value) ? value.filter((item) => isJsonObject(item)) : [];
}

/** Data, or the same as JSON text. */
export function decoded(value: Value): Value {
  return typeof value === 'string' ? (parseJsonText(value) ?? value) : value;
}

/** A model may write arguments that are not JSON. The call was still made, with none that can be read. */
export function argumentsOf(written: Value): JsonObject {
  const args = decoded(written);
  return isJsonObject(args) ? args : {};
}

export function roleOf({ role, type }: JsonObject): string | undefined {
  const kind = textOf(type) ?? '';
  if (typeof role === 'string') return ROLE_NAMES.get(role) ?? role;
  if (CALL_TYPES.has(kind) || kind === 'reasoning') return 'assistant';
  return kind === 'tool' || RESULT_TYPE.test(kind) ? 'tool' : ROLE_NAMES.get(kind);
}

function idOf(part: JsonObject): string | undefined {
  return textOf(
    part.tool_call_id ??
      part.tool_use_id ??
      part.toolCallId ??
      part.call_id ??
      part.callId ??
      part.id,
  );
}

function callOf(part: JsonObject): Part {
  const inner = [part.function, part.custom].find((each) => isJsonObject(each)) ?? part;
  const tool = inner.name ?? inner.toolName;
  if (typeof tool !== 'string' || tool === '')
    throw new Unreadable('it has a tool call with no name');
  const args = argumentsOf(inner.arguments ?? inner.input ?? inner.args);
  // The oldest form has no ids, and pairs by name.
  return { kind: 'call', id: idOf(part) ?? tool, tool, args, approved: part.approved === true };
}

function resultOf(part: JsonObject): Part {
  const given = part.content ?? part.output ?? part.response ?? part.result;
  // The AI SDK gives `{ type: 'json', value }` and its kin, and OpenAI Agents `{ type: 'text', text }`.
  const { type, value, text } =
    given === part.output && isJsonObject(given) ? given : ({} as JsonObject);
  const wrapper = textOf(type) ?? '';
  const content = /^(error-)?(text|json)$|^content$/.test(wrapper) ? (value ?? text) : given;
  const isError =
    part.is_error === true ||
    part.isError === true ||
    part.status === 'error' ||
    wrapper.startsWith('error-');
  return {
    kind: 'result',
    id: idOf(part) ?? textOf(part.name) ?? '',
    result: readResult(content, isError),
  };
}

function blockOf(block: JsonObject): Part | undefined {
  const type = textOf(block.type) ?? 'text';
  if (CALL_TYPES.has(type)) return callOf(block);
  if (RESULT_TYPE.test(type)) return resultOf(block);
  const text = type.endsWith('text') ? (block.text ?? block.content) : undefined;
  return typeof text === 'string' ? { kind: 'text', text } : undefined;
}

/** What a message says, calls and answers, in order. Throws `Unreadable`. */
export function partsOf(message: JsonObject): Part[] {
  if (roleOf(message) === undefined) throw new Unreadable('it has no role');
  const whole = message.type === undefined ? undefined : blockOf(message);
  if (whole && whole.kind !== 'text') return [whole];
  const { content, parts, tool_calls: listed, function_call: single } = message;
  const blocks = objectsIn(parts ?? content);
  const holdsResults = blocks.some(({ type }) => RESULT_TYPE.test(textOf(type) ?? ''));
  if (roleOf(message) === 'tool' && !holdsResults) return [resultOf(message)];
  if (blocks.some((block) => block.functionCall ?? block.function_call ?? block.toolUse)) {
    throw new Unreadable('its tool calls are in a form that is not known');
  }
  const calls = listed ?? (single ? [single] : []);
  if (!isJsonArray(calls) || objectsIn(calls).length < calls.length)
    throw new Unreadable('its tool_calls are not a list of calls');
  const inContent =
    typeof content === 'string'
      ? [{ kind: 'text', text: content } as const]
      : blocks.flatMap((block) => blockOf(block) ?? []);
  // LangChain gives a call both as a block and in the list.
  const hasCalls = inContent.some(({ kind }) => kind === 'call');
  return hasCalls ? inContent : [...inContent, ...objectsIn(calls).map(callOf)];
}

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
      readonly approved?: boolean;
    }
  | {
      readonly kind: 'result';
      readonly id: string;
      readonly result: ToolResult;
      readonly denied: boolean;
    }
  /** A person is asked about a call, and answers under the question's id. */
  | { readonly kind: 'question'; readonly id: string; readonly call: string }
  | { readonly kind: 'answer'; readonly id: string; readonly approved: boolean }
  /** It looks like a call, in a form that is not known. */
  | { readonly kind: 'unread'; readonly form: string };

const CALL_TYPES = new Set([
  'tool_use',
  'server_tool_use',
  'mcp_tool_use',
  'tool_call',
  'tool-call',
  'function_call',
  'custom_tool_call',
  'toolCall',
  'mcp_call',
]);
const RESULT_TYPE =
  /^(\w*tool[_-]result|tool_call_response|(function|custom_tool)_call_(output|result))$/;
const CALL_LIKE = /tool|function|call/i;
const CALL_FIELD = /^(tool|function)_?(call|use|invocation|request)s?$/i;
const KNOWN_FIELDS = [
  'tool_calls',
  'toolCalls',
  'function_call',
  'functionCall',
  'toolInvocations',
];
const ROLE_NAMES = new Map([
  ['human', 'user'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['developer', 'system'],
  ['function', 'tool'],
  ['toolResult', 'tool'],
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
  const tool = inner.name ?? inner.toolName ?? inner.tool_name;
  if (typeof tool !== 'string' || tool === '')
    throw new Unreadable('it has a tool call with no name');
  const args = argumentsOf(inner.arguments ?? inner.input ?? inner.args ?? inner.parameters);
  const approved = isJsonObject(part.approval) ? part.approval.approved : part.approved;
  // The oldest form has no ids, and pairs by name.
  return {
    kind: 'call',
    id: idOf(part) ?? tool,
    tool,
    args,
    approved: typeof approved === 'boolean' ? approved : undefined,
  };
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
    wrapper.startsWith('error-') ||
    Boolean(part.error ?? part.errorText) ||
    part.state === 'output-error';
  return {
    kind: 'result',
    id: idOf(part) ?? textOf(part.name) ?? '',
    result: readResult(content, isError),
    denied: wrapper === 'execution-denied' || part.state === 'output-denied',
  };
}

/** The AI SDK's user interface, and OpenAI's own MCP client, keep a call and its result in one part. */
function invocationOf(part: JsonObject): Part[] {
  const state = textOf(part.state) ?? '';
  const hasEnded =
    /^(output-|result$)/.test(state) || (part.output ?? part.result ?? part.error ?? null) !== null;
  return hasEnded ? [callOf(part), resultOf(part)] : [callOf(part)];
}

function blockOf(block: JsonObject): Part[] {
  const type = textOf(block.type) ?? 'text';
  if (type === 'mcp_call' || type === 'dynamic-tool') return invocationOf(block);
  if (CALL_TYPES.has(type)) return [callOf(block)];
  if (RESULT_TYPE.test(type)) return [resultOf(block)];
  const id = textOf(block.approvalId) ?? '';
  if (type === 'tool-approval-request') return [{ kind: 'question', id, call: idOf(block) ?? '' }];
  if (type === 'tool-approval-response')
    return [{ kind: 'answer', id, approved: block.approved === true }];
  if (isJsonObject(block.toolInvocation)) return invocationOf(block.toolInvocation);
  if (type.startsWith('tool-') && block.toolCallId !== undefined)
    return invocationOf({ ...block, toolName: type.slice('tool-'.length) });
  const text = type.endsWith('text') ? (block.text ?? block.content) : undefined;
  if (typeof text === 'string') return [{ kind: 'text', text }];
  return CALL_LIKE.test(type) ? [{ kind: 'unread', form: type }] : unknownFieldsOf(block, []);
}

function unknownFieldsOf(part: JsonObject, known: readonly string[]): Part[] {
  return Object.keys(part)
    .filter((name) => CALL_FIELD.test(name) && !known.includes(name))
    .filter((name) => (isJsonArray(part[name]) ? part[name].length > 0 : part[name]))
    .map((form) => ({ kind: 'unread', form }));
}

function listedCallsOf(message: JsonObject): Part[] {
  const extra = isJsonObject(message.additional_kwargs) ? message.additional_kwargs : {};
  const single = message.function_call ?? message.functionCall ?? extra.function_call;
  const lists = [message.tool_calls, message.toolCalls, extra.tool_calls, single && [single]];
  const calls = lists.find((list) => (isJsonArray(list) ? list.length > 0 : list)) ?? [];
  if (!isJsonArray(calls) || objectsIn(calls).length < calls.length)
    throw new Unreadable('its tool_calls are not a list of calls');
  return [
    ...objectsIn(calls).map(callOf),
    ...objectsIn(message.toolInvocations).flatMap(invocationOf),
  ];
}

/** What a message says, calls and answers, in order. Throws `Unreadable`. */
export function partsOf(message: JsonObject): Part[] {
  const role = roleOf(message);
  if (role === undefined) throw new Unreadable('it has no role');
  const type = textOf(message.type) ?? '';
  if (CALL_TYPES.has(type) || RESULT_TYPE.test(type)) return blockOf(message);
  const { content, parts } = message;
  const blocks = objectsIn(
    isJsonObject(content) ? (parts ?? content.parts ?? [content]) : (parts ?? content),
  );
  const answers = ({ type: kind }: JsonObject): boolean =>
    RESULT_TYPE.test(textOf(kind) ?? '') || kind === 'tool-approval-response';
  if (role === 'tool' && !blocks.some(answers)) return [resultOf(message)];
  if (blocks.some((block) => block.functionCall ?? block.function_call ?? block.toolUse)) {
    throw new Unreadable('its tool calls are in a form that is not known');
  }
  const found = blocks.flatMap(blockOf);
  if (typeof content === 'string' && !found.some(({ kind }) => kind === 'text'))
    found.unshift({ kind: 'text', text: content });
  // LangChain gives a call both as a block and in the list.
  const inBlocks = found.flatMap((part) => (part.kind === 'call' ? part.id : []));
  const listed = listedCallsOf(message).filter(
    (part) => !('id' in part && inBlocks.includes(part.id)),
  );
  return found.concat(listed, unknownFieldsOf(message, KNOWN_FIELDS));
}

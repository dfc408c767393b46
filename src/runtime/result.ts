import { isJsonArray, isJsonObject, type Json } from '../model/json.js';
import type { Value } from '../policy/evaluate.js';
import { MAX_NESTING } from '../source/limits.js';

/** What a tool gave back: as the model reads it, and as `$result`. */
export interface ToolResult {
  readonly text: string;
  readonly value: Value;
  /** It is marked as a failure, whatever `failsWhen` says. */
  readonly isError: boolean;
  /** It is not marked, and plainly reports a failure. */
  readonly looksFailed: boolean;
}

/** OpenAI Agents catches what a tool throws, and gives these words as its result. */
const CAUGHT_BY_FRAMEWORK =
  /^(An error occurred while running the tool\.|Tool '[^']*' timed out after \d+ms\.)/;

const REFUSED = 'Refused by policy:';
const FAILURE_TEXT = new RegExp(
  String.raw`^\s*(error|\w{1,40}(error|exception):|false\s*$|${REFUSED})`,
  'i',
);

/** Reads fields and not JSON, so that it also knows a `Response`. */
export function reportsFailure(result: unknown): boolean {
  if (typeof result === 'string') return FAILURE_TEXT.test(result);
  if (typeof result !== 'object' || result === null) return result === false;
  const { ok, success, refused, error } = result as Record<string, unknown>;
  const hasError = Array.isArray(error) ? error.length > 0 : Boolean(error);
  return ok === false || success === false || refused === true || hasError;
}

function isTooDeep(value: Value, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((part: Value) => isTooDeep(part, levels - 1));
}

/** Nothing, for text that is not JSON or is nested too deeply to walk. */
export function parseJsonText(text: string): Value {
  try {
    const value = JSON.parse(text) as Json;
    return isTooDeep(value, MAX_NESTING) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** The text of a list of content blocks, if that is all that it holds. */
function textOfBlocks(content: Value): string | undefined {
  if (!isJsonArray(content) || content.length === 0) return undefined;
  const texts = content.map((block) =>
    isJsonObject(block) && typeof block.type === 'string' && block.type.endsWith('text')
      ? block.text
      : undefined,
  );
  return texts.every((text) => typeof text === 'string') ? texts.join('\n') : undefined;
}

/** A log or a framework may hold an MCP result, or its content, as JSON text. */
function wrapsFailure(parsed: Value): boolean {
  if (typeof parsed !== 'object' || parsed === null) return false;
  const inner = isJsonObject(parsed) ? (parsed.content ?? [parsed]) : parsed;
  if (isJsonObject(parsed) && parsed.isError === true) return true;
  return textOfBlocks(inner) !== undefined && readResult(inner).looksFailed;
}

/** Reads text that may hold JSON, plain data, content blocks, or an MCP result. */
export function readResult(content: Value, isError = false): ToolResult {
  const envelope = isJsonObject(content) ? content : {};
  const text =
    typeof content === 'string'
      ? content
      : (textOfBlocks(content) ?? textOfBlocks(envelope.content));
  const failed = isError || envelope.isError === true;
  if (text === undefined) {
    const looksFailed = reportsFailure(content);
    return { text: JSON.stringify(content ?? null), value: content, isError: failed, looksFailed };
  }
  // A failed parse is slow, so prose is not tried.
  const parsed = /^\s*[[{"\d-]|^\s*(true|false|null)\s*$/.test(text)
    ? parseJsonText(text)
    : undefined;
  const value = envelope.structuredContent ?? (parsed === undefined ? text : parsed);
  return {
    text,
    value,
    looksFailed: reportsFailure(value) || wrapsFailure(parsed),
    isError: failed || CAUGHT_BY_FRAMEWORK.test(text),
  };
}

/** How the guard's refusals start. Replay knows them by it. */
export function refusalOpening(tool: string): string {
  return `${REFUSED} ${tool} did not run.`;
}

export function isRefusalOf(tool: string, { value }: ToolResult): boolean {
  const message = isJsonObject(value) ? value.message : value;
  return typeof message === 'string' && message.startsWith(refusalOpening(tool));
}

// Spans that do not follow OpenTelemetry's GenAI conventions are given its attributes.
import type { Json, JsonObject } from '../../model/json.js';
import { decoded, objectsIn, textOf } from './parts.js';

/** Each GenAI attribute, and what the AI SDK and OpenInference call it. */
const SYNONYMS: Readonly<Record<string, readonly string[]>> = {
  'gen_ai.tool.name': ['ai.toolCall.name'],
  'gen_ai.tool.call.id': ['ai.toolCall.id'],
  'gen_ai.tool.call.arguments': ['ai.toolCall.args', 'ai.toolCall.input'],
  'gen_ai.tool.call.result': ['ai.toolCall.result', 'ai.toolCall.output'],
  'gen_ai.input.messages': ['ai.prompt.messages'],
  'gen_ai.conversation.id': ['conversationId', 'threadId', 'sessionId'].map(
    (name) => `ai.telemetry.metadata.${name}`,
  ),
};
const OPEN_INFERENCE: typeof SYNONYMS = {
  'gen_ai.tool.name': ['tool.name'],
  'gen_ai.tool.call.arguments': ['input.value'],
  'gen_ai.tool.call.result': ['output.value'],
};

const NAMES_TOOL = /(^|[._])tool([._]?call)?[._]?name$/i;
const SAYS_KIND = /[._](kind|type)$/;

function answerIn(attributes: JsonObject): Json | undefined {
  const toolCalls = objectsIn(decoded(attributes['ai.response.toolCalls']));
  const content = attributes['ai.response.text'];
  // The span around a whole generation repeats the answer of its last request.
  if (attributes['ai.prompt'] !== undefined || (toolCalls.length === 0 && !content))
    return undefined;
  return [{ role: 'assistant', content, toolCalls }];
}

export function inGenAiTerms(attributes: JsonObject): JsonObject {
  const isTool = attributes['openinference.span.kind'] === 'TOOL';
  const renamed = Object.entries(isTool ? OPEN_INFERENCE : SYNONYMS).map(
    ([name, others]) =>
      [
        name,
        others.map((other) => attributes[other]).find((value) => value !== undefined),
      ] as const,
  );
  const found = [...renamed, ['gen_ai.output.messages', answerIn(attributes)] as const];
  const runsTool = isTool || attributes['ai.toolCall.name'] !== undefined;
  return {
    ...Object.fromEntries(found.filter(([, value]) => value !== undefined)),
    ...attributes,
    ...(runsTool && { 'gen_ai.operation.name': 'execute_tool' }),
  };
}

/** The attribute by which a span that is not known says that it ran a tool. */
export function signOfTool(attributes: JsonObject): string | undefined {
  return Object.keys(attributes).find(
    (key) =>
      (NAMES_TOOL.test(key) && !key.startsWith('gen_ai.')) ||
      (SAYS_KIND.test(key) && textOf(attributes[key])?.toLowerCase() === 'tool'),
  );
}

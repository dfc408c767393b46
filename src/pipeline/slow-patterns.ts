import { isJsonArray, isJsonObject, type Json } from '../model/json.js';
import type { Model } from '../model/model.js';
import type { Gap } from '../model/span.js';
import { provedTooSlow } from '../source/pattern.js';

/** The schemas with a `pattern` that the rules gave up on, so that values went unchecked against it. */
export function slowPatterns({ tools, agents, workflows }: Model): Gap[] {
  const slow = provedTooSlow();
  if (slow.size === 0) return [];
  const schemas = [
    ...tools.flatMap(({ input, output }) => [input, output]),
    ...agents.map(({ output }) => output),
    ...workflows.map(({ input }) => input),
  ];
  return schemas.flatMap((schema) => {
    if (!schema || !patternsIn(schema.json).some((pattern) => slow.has(pattern))) return [];
    const reason =
      'a pattern in this schema takes too long to match, so values are not checked against it';
    return { span: schema.span, reason };
  });
}

/** As `RegExp.source` spells them. */
function patternsIn(schema: Json): string[] {
  const parts = new Set<Json | undefined>([schema]);
  for (const part of parts)
    if (isJsonObject(part) || isJsonArray(part))
      for (const inner of Object.values(part)) parts.add(inner);
  return [...parts].flatMap((part) => {
    if (!isJsonObject(part) || typeof part.pattern !== 'string') return [];
    try {
      return new RegExp(part.pattern, 'u').source;
    } catch {
      return [];
    }
  });
}

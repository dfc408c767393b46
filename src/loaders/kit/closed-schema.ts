import { isJsonArray, isJsonObject, type Json } from '../../model/json.js';

/** A schema whose objects allow no further properties, unless they say otherwise. */
export function closed(json: Json | undefined): Json | undefined {
  if (isJsonArray(json)) return json.map((item) => closed(item) ?? null);
  if (!isJsonObject(json)) return json;
  const copy = Object.fromEntries(Object.entries(json).map(([key, value]) => [key, closed(value)]));
  return json.type === 'object' ? { additionalProperties: false, ...copy } : copy;
}

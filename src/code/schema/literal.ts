import type { Json, JsonObject } from '../../model/json.js';
import { jsonOf } from '../read.js';
import type { RecordValue, Value } from '../value.js';
import { ANYTHING, described, type Reading } from './shape.js';

/** A JSON Schema that is written out as data. Keywords whose values are not known are left out. */
export function literalSchema(
  reading: Reading,
  record: RecordValue,
  holdsSchemas = false,
): JsonObject {
  if (record.rest.length > 0) reading.partial = true;
  const entries = [...record.fields].flatMap(([key, { value }]) => {
    const json = holdsSchemas ? (dataOf(reading, value) ?? {}) : keywordValue(reading, key, value);
    return json === undefined ? [] : [[key, json] as const];
  });
  return Object.fromEntries(entries);
}

function keywordValue(reading: Reading, keyword: string, value: Value): Json | undefined {
  if (keyword === 'description' && jsonOf(value) === undefined)
    return described(ANYTHING, value).json.description;
  return dataOf(reading, value, keyword === 'properties');
}

function dataOf(reading: Reading, value: Value, holdsSchemas = false): Json | undefined {
  if (value.kind !== 'record' && value.kind !== 'list') {
    const json = jsonOf(value);
    return json === undefined ? reading.unread(undefined) : json;
  }
  return reading.enter<Json | undefined>(value, undefined, () => {
    if (value.kind === 'record') return literalSchema(reading, value, holdsSchemas);
    const items = value.items.map((item) =>
      item.spread ? undefined : dataOf(reading, item.value),
    );
    return items.every((item) => item !== undefined) ? items : reading.unread(undefined);
  });
}

import { isJsonArray, isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import { propertiesOf, requiredOf } from '../../model/schema.js';
import { isSameValue } from '../../policy/evaluate.js';
import { matchInTime } from '../../source/pattern.js';

/** The types that a schema allows, or none where it does not say. Gemini writes them in capitals. */
export function typesOf(schema: JsonObject): string[] {
  const union = schema.anyOf ?? schema.oneOf;
  if (schema.type === undefined && isJsonArray(union)) {
    const members = union.map((member) => (isJsonObject(member) ? typesOf(member) : []));
    return members.every((types) => types.length > 0) ? members.flat() : [];
  }
  const written = isJsonArray(schema.type) ? schema.type : [schema.type];
  const types = written.flatMap((type) => (typeof type === 'string' ? type.toLowerCase() : []));
  return schema.nullable === true && types.length > 0 ? [...types, 'null'] : types;
}

/** The only values that a schema allows, where it lists them. */
export function valuesOf(schema: JsonObject): readonly Json[] | undefined {
  if (schema.const !== undefined) return [schema.const];
  return isJsonArray(schema.enum) ? schema.enum : undefined;
}

export interface Bound {
  readonly value: number;
  readonly exclusive: boolean;
}

/** A number's bound, whether written as in draft 4 (with a flag) or as in later drafts. */
export function boundOf(schema: JsonObject, side: 'Minimum' | 'Maximum'): Bound | undefined {
  const [inclusive, exclusive] = [schema[side.toLowerCase()], schema[`exclusive${side}`]];
  if (typeof exclusive === 'number') return { value: exclusive, exclusive: true };
  return typeof inclusive === 'number'
    ? { value: inclusive, exclusive: exclusive === true }
    : undefined;
}

/** Whether an object may hold properties beyond those listed, by more than JSON Schema's default. */
export function admitsMore(schema: JsonObject): boolean {
  const keywords = [
    '$ref',
    'additionalProperties',
    'allOf',
    'anyOf',
    'if',
    'oneOf',
    'patternProperties',
  ];
  return propertiesOf(schema).size === 0 || keywords.some((keyword) => schema[keyword]);
}

function typeOfValue(value: Json): string {
  if (value === null) return 'null';
  return isJsonArray(value) ? 'array' : typeof value;
}

/** Why a value does not fit, as words that follow "it": "must be at most 500". Keywords not known here pass. */
export function misfitOf(value: Json, schema: JsonObject): string | undefined {
  const types = typesOf(schema);
  const whole = Number.isInteger(value) && types.includes('integer');
  if (types.length > 0 && !types.includes(typeOfValue(value)) && !whole)
    return `must be of type ${types.join(' or ')}`;
  const values = valuesOf(schema);
  if (value !== null && values && !values.some((allowed) => isSameValue(allowed, value)))
    return `must be one of ${values.map((allowed) => JSON.stringify(allowed)).join(', ')}`;
  if (typeof value === 'number') return numberMisfit(value, schema);
  if (typeof value === 'string') return stringMisfit(value, schema);
  if (isJsonArray(value)) return arrayMisfit(value, schema);
  return isJsonObject(value) ? objectMisfit(value, schema) : undefined;
}

function numberMisfit(value: number, schema: JsonObject): string | undefined {
  const [low, high] = [boundOf(schema, 'Minimum'), boundOf(schema, 'Maximum')];
  if (low && (low.exclusive ? value <= low.value : value < low.value))
    return `must be ${low.exclusive ? 'above' : 'at least'} ${String(low.value)}`;
  if (high && (high.exclusive ? value >= high.value : value > high.value))
    return `must be ${high.exclusive ? 'below' : 'at most'} ${String(high.value)}`;
  return undefined;
}

function sizeMisfit(size: number, least: unknown, most: unknown, unit: string): string | undefined {
  if (typeof least === 'number' && size < least)
    return `must have at least ${String(least)} ${unit}`;
  if (typeof most === 'number' && size > most) return `must have at most ${String(most)} ${unit}`;
  return undefined;
}

function stringMisfit(
  value: string,
  { minLength, maxLength, pattern }: JsonObject,
): string | undefined {
  if (typeof pattern === 'string' && surelyFails(pattern, value)) return `must match ${pattern}`;
  return sizeMisfit([...value].length, minLength, maxLength, 'characters');
}

/** A pattern that is invalid or too slow shows nothing. */
function surelyFails(pattern: string, value: string): boolean {
  try {
    const expression = new RegExp(pattern, 'u');
    return matchInTime(expression, value, () => expression.test(value)) === false;
  } catch {
    return false;
  }
}

function arrayMisfit(value: readonly Json[], schema: JsonObject): string | undefined {
  const { items, prefixItems, minItems, maxItems } = schema;
  for (const item of value) {
    const misfit = isJsonObject(items) && !prefixItems ? misfitOf(item, items) : undefined;
    if (misfit) return `has an item that ${misfit}`;
  }
  return sizeMisfit(value.length, minItems, maxItems, 'items');
}

function objectMisfit(value: JsonObject, schema: JsonObject): string | undefined {
  const missing = requiredOf(schema).find((name) => !Object.hasOwn(value, name));
  if (missing !== undefined) return `must have a field ${missing}`;
  const properties = propertiesOf(schema);
  for (const [name, field] of Object.entries(value)) {
    const property = properties.get(name);
    if (!property && refusesOthers(schema)) return `must not have a field ${name}`;
    const misfit = property && field !== undefined ? misfitOf(field, property) : undefined;
    if (misfit) return `has a field ${name} that ${misfit}`;
  }
  return undefined;
}

export function refusesOthers(schema: JsonObject): boolean {
  return schema.additionalProperties === false && !schema.patternProperties;
}

/** Why no value of one schema fits another, as words that follow "it". */
export function clashOf(given: JsonObject, wanted: JsonObject): string | undefined {
  const misfits = valuesOf(given)?.map((value) => misfitOf(value, wanted));
  if (misfits) return misfits.every(Boolean) ? misfits[0] : undefined;
  const kindsOf = (schema: JsonObject): string[] =>
    typesOf(schema).flatMap((type) =>
      type === 'null' ? [] : type === 'integer' ? 'number' : type,
    );
  const [has, needs] = [kindsOf(given), kindsOf(wanted)];
  if (has.length > 0 && needs.length > 0 && !has.some((kind) => needs.includes(kind)))
    return `must be of type ${typesOf(wanted).join(' or ')}, not ${has.join(' or ')}`;
  if (isJsonObject(given.items) && isJsonObject(wanted.items)) {
    const clash = clashOf(given.items, wanted.items);
    return clash && `has items of which each ${clash}`;
  }
  return fieldClash(given, wanted);
}

function fieldClash(given: JsonObject, wanted: JsonObject): string | undefined {
  const fields = propertiesOf(given);
  const missing = requiredOf(wanted).find((name) => !fields.has(name));
  if (missing !== undefined && !admitsMore(given)) return `must have a field ${missing}`;
  for (const [name, property] of propertiesOf(wanted)) {
    const field = fields.get(name);
    const clash = field && clashOf(field, property);
    if (clash) return `has a field ${name} that ${clash}`;
  }
  return undefined;
}

import { isJsonArray, isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import { propertiesOf, requiredOf } from '../../model/schema.js';
import { isSameValue, type Value } from '../../policy/evaluate.js';

/** What a schema says of one value, as far as conditions can tell: any one of these options. */
export type Shape = readonly ShapeOption[];

interface ShapeOption {
  readonly type?: string;
  readonly values?: readonly Json[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: number;
  readonly exclusiveMaximum?: number;
}

const ABSENT: ShapeOption = { type: 'null' };

/** The shape of the value at a path, or nothing if the schema does not describe it. */
export function shapeAt(
  schema: JsonObject | undefined,
  path: readonly string[],
): Shape | undefined {
  let current = schema;
  let optional = false;
  for (const name of path) {
    optional ||= !requiredOf(current).includes(name) || typesOf(current).includes('null');
    current = propertiesOf(current).get(name);
  }
  if (current === undefined) return undefined;
  const options = optionsOf(current);
  if (options.some((option) => Object.values(option).every((limit) => limit === undefined)))
    return undefined;
  return optional || current.nullable === true ? [...options, ABSENT] : options;
}

function typesOf(schema: JsonObject | undefined): string[] {
  const type = schema?.type;
  const types = isJsonArray(type) ? type : [type];
  return types.filter((name) => typeof name === 'string').map((name) => name.toLowerCase());
}

function optionsOf(schema: JsonObject): ShapeOption[] {
  const union = schema.anyOf ?? schema.oneOf;
  if (schema.type === undefined && isJsonArray(union) && union.length > 0) {
    return union.flatMap((option) => (isJsonObject(option) ? optionsOf(option) : [{}]));
  }
  const bound = (name: string): number | undefined => {
    const value = schema[name];
    return typeof value === 'number' ? value : undefined;
  };
  const listed = isJsonArray(schema.enum) ? schema.enum : undefined;
  const limits = {
    values: schema.const === undefined ? listed : [schema.const],
    minimum: bound('minimum'),
    maximum: bound('maximum'),
    exclusiveMinimum: bound(schema.exclusiveMinimum === true ? 'minimum' : 'exclusiveMinimum'),
    exclusiveMaximum: bound(schema.exclusiveMaximum === true ? 'maximum' : 'exclusiveMaximum'),
  };
  const types = typesOf(schema);
  return types.length === 0 ? [limits] : types.map((type) => ({ type, ...limits }));
}

export function admits(shape: Shape, value: Value): boolean {
  return shape.some(
    (option) =>
      hasType(value, option.type) &&
      (option.values?.some((allowed) => isSameValue(allowed, value)) ?? true) &&
      (typeof value !== 'number' || isWithin(value, option)),
  );
}

function hasType(value: Value, type: string | undefined): boolean {
  switch (type) {
    case 'null':
      return value === undefined || value === null;
    case 'integer':
      return Number.isInteger(value);
    case 'array':
      return isJsonArray(value);
    case 'object':
      return isJsonObject(value);
    case 'string':
    case 'number':
    case 'boolean':
      return typeof value === type;
    default:
      return true;
  }
}

function isWithin(value: number, option: ShapeOption): boolean {
  return (
    value >= (option.minimum ?? -Infinity) &&
    value <= (option.maximum ?? Infinity) &&
    value > (option.exclusiveMinimum ?? -Infinity) &&
    value < (option.exclusiveMaximum ?? Infinity)
  );
}

/** The values at which the shape's answer can change. */
export function landmarksOf(shape: Shape): Json[] {
  return shape.flatMap(({ values = [], minimum, maximum, exclusiveMinimum, exclusiveMaximum }) => [
    ...values,
    ...[minimum, maximum, exclusiveMinimum, exclusiveMaximum].filter(
      (bound) => bound !== undefined,
    ),
  ]);
}

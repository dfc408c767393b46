import type { Schema } from '../../model/schema.js';
import type { Span } from '../../model/span.js';
import { methodOf, receiverOf } from '../origin.js';
import { argumentOf, fieldOf, jsonOf, presentOptionsOf } from '../read.js';
import type { CallValue, FunctionValue, RecordValue, Value } from '../value.js';
import { parameterDescriptions } from './docstring.js';
import { literalSchema } from './literal.js';
import { recordShape } from './python-classes.js';
import { documented, withFallback } from './python-fields.js';
import { typeShape } from './python-types.js';
import { ANYTHING, objectOf, Reading, toJson, type Property, type Shape } from './shape.js';
import { isZod, zodProperties, zodShape } from './zod.js';

/** Calls that only convert or wrap the schema that they are given. */
const WRAPPERS = new Set(
  `jsonSchema zodSchema asSchema valibotSchema zodToJsonSchema toJSONSchema toJsonSchema toStrictJsonSchema
   TypeAdapter AgentOutputSchema ensure_strict_json_schema`.split(/\s+/),
);
const CONVERTING_METHODS = new Set(['model_json_schema', 'json_schema', 'schema', 'toJSONSchema']);

/** Reads a Zod schema or raw shape, a JSON Schema written as data, or a Python type. */
export function schemaOf(given: Value): Schema | undefined {
  const value = unwrapSchema(given);
  const reading = new Reading();
  if (value.kind === 'record' && isJsonSchema(value)) {
    const json = literalSchema(reading, value);
    const properties = fieldOf(value, 'properties');
    const spans = properties?.kind === 'record' ? [...properties.fields] : [];
    return { json, span: value.span, propertySpans: spansOf(spans), partial: reading.partial };
  }
  const shape = shapeOf(reading, value);
  const isUnread = reading.partial && Object.keys(shape.json).length === 0;
  return isUnread ? undefined : finish(reading, shape, value.span);
}

/** A Python function's parameters, less those that the framework fills in itself. */
export function schemaOfParameters(
  given: FunctionValue,
  skip: (name: string, type: Value | undefined, index: number) => boolean,
): Schema {
  const { node, evaluate, self } = given.wraps ?? given;
  const reading = new Reading();
  const descriptions = parameterDescriptions(node.doc);
  const properties = new Map<string, Property>();
  for (const [index, parameter] of node.parameters.slice(self ? 1 : 0).entries()) {
    const { target, span } = parameter;
    const type = parameter.type && evaluate(parameter.type);
    if (target.kind !== 'name' || parameter.rest) reading.partial = true;
    else if (index >= (given.bound?.args.length ?? 0) && !skip(target.name, type, index)) {
      const fallback = parameter.fallback && evaluate(parameter.fallback);
      const shape = withFallback(reading, typeShape(reading, type), fallback);
      properties.set(target.name, {
        shape: documented(shape, descriptions.get(target.name)),
        span,
      });
    }
  }
  return finish(reading, objectOf(properties), node.nameSpan ?? node.span);
}

/** The schema inside the calls that only convert or wrap it. */
export function unwrapSchema(given: Value): Value {
  let value = given;
  for (let inner = insideOf(value); inner; inner = insideOf(value)) value = inner;
  return value;
}

/** Whether it is JSON Schema, written out or converted from a schema that could have parsed. */
export function isSchemaData(value: Value): boolean {
  if (value.kind === 'record') return isJsonSchema(value);
  return value.kind === 'call' && /json_?schema$|^schema$/i.test(methodOf(value) ?? '');
}

function insideOf(value: Value): Value | undefined {
  if (value.kind === 'union') {
    const [only, ...others] = presentOptionsOf(value);
    return others.length === 0 ? only : undefined;
  }
  if (value.kind !== 'call') return undefined;
  const name = methodOf(value) ?? '';
  const receiver = CONVERTING_METHODS.has(name) ? receiverOf(value) : undefined;
  return receiver ?? (WRAPPERS.has(name) ? argumentOf(value, 0) : undefined);
}

/** Otherwise its keys name properties, as in `{ id: z.string() }` or `{"id": str}`. */
function isJsonSchema(record: RecordValue): boolean {
  const isData = (keyword: string): boolean =>
    ['string', 'list', 'record'].includes(fieldOf(record, keyword)?.kind ?? '');
  if (['type', 'properties', '$ref', '$schema', 'anyOf', 'oneOf', 'allOf'].some(isData))
    return true;
  return record.fields.size > 0 && jsonOf(record) !== undefined;
}

function shapeOf(reading: Reading, value: Value): Shape {
  const isRawShape =
    value.kind === 'record'
      ? !/\.py$/i.test(value.span.file)
      : value.kind === 'member' && value.name === 'shape';
  if (isRawShape) return objectOf(zodProperties(reading, value));
  if (isZod(value)) return zodShape(reading, value);
  if (value.kind === 'record')
    return recordShape({ reading, shape: (type) => typeShape(reading, type) }, value);
  if (value.kind === 'call' && value.language === 'typescript')
    return otherLibraryShape(reading, value);
  return typeShape(reading, value);
}

/** Of Valibot, TypeBox, Yup and their like, only the names of the properties are read. */
function otherLibraryShape(reading: Reading, call: CallValue): Shape {
  const isObject = /^(strictO|looseO|o|O)bject$/.test(methodOf(call) ?? '');
  return reading.unread(
    isObject ? objectOf(zodProperties(reading, argumentOf(call, 0))) : ANYTHING,
  );
}

function finish(reading: Reading, shape: Shape, span: Span): Schema {
  const propertySpans = spansOf([...(shape.properties ?? [])]);
  return { json: toJson(shape), span, propertySpans, partial: reading.partial };
}

function spansOf(properties: readonly [string, { readonly span: Span }][]): Record<string, Span> {
  return Object.fromEntries(properties.map(([name, { span }]) => [name, span]));
}

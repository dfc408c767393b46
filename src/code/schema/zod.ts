import { chainOf, isInPackage, methodOf, originOf } from '../origin.js';
import { argumentOf, jsonOf } from '../read.js';
import type { CallValue, Value } from '../value.js';
import {
  ANYTHING,
  enumOf,
  objectOf,
  toJson,
  typed,
  unionOf,
  withKeywords,
  type Properties,
  type Property,
  type Reading,
  type Shape,
} from './shape.js';
import { applyMethod, FORMATS, type Zod } from './zod-methods.js';

const PLAIN = new Map<string, Shape>([
  ...['string', 'number', 'boolean', 'null'].map((type) => [type, typed(type)] as const),
  ...['int', 'int32', 'bigint'].map((name) => [name, typed('integer')] as const),
  ...[...FORMATS].map(([name, format]) => [name, typed('string', { format })] as const),
  ...['any', 'unknown', 'json'].map((name) => [name, ANYTHING] as const),
  ...['undefined', 'void'].map((name) => [name, { json: {}, optional: true }] as const),
]);

export function isZod(value: Value): boolean {
  const { module, path } = originOf(value);
  return module !== undefined && (isInPackage(module, 'zod') || path[0] === 'z');
}

/** Reads Zod 3 and 4. */
export function zodShape(reading: Reading, value: Value | undefined): Shape {
  const unknown = { ...ANYTHING, optional: true };
  if (value === undefined || !isZod(value)) return reading.unread(unknown);
  const zod: Zod = {
    reading,
    shape: (part) => zodShape(reading, part),
    properties: (part) => zodProperties(reading, part),
  };
  return reading.enter(value, unknown, () => {
    if (value.kind === 'member') return fieldShape(zod, value) ?? reading.unread(unknown);
    const [first, ...rest] = value.kind === 'call' ? chainOf(value) : [];
    if (first === undefined) return reading.unread(unknown);
    const start =
      first.callee.kind === 'member'
        ? applyMethod(zod, zod.shape(first.callee.of), first, first.args)
        : construct(zod, first);
    return rest.reduce((shape, call) => applyMethod(zod, shape, call, call.args), start);
  });
}

/** A raw shape: `{ id: z.string(), ...Base.shape }`. */
export function zodProperties(reading: Reading, value: Value | undefined): Properties {
  const none = new Map<string, Property>();
  if (value?.kind === 'member' && value.name === 'shape') {
    return zodShape(reading, value.of).properties ?? reading.unread(none);
  }
  if (value?.kind !== 'record') return reading.unread(none);
  return reading.enter<Properties>(value, none, () => {
    const own = [...value.fields].map(
      ([name, slot]) => [name, { shape: zodShape(reading, slot.value), span: slot.span }] as const,
    );
    return new Map([
      ...value.rest.flatMap((slot) => [...zodProperties(reading, slot.value)]),
      ...own,
    ]);
  });
}

/** `Order.shape.id`. */
function fieldShape(zod: Zod, { of, name }: Value & { kind: 'member' }): Shape | undefined {
  return name === undefined ? undefined : zod.properties(of).get(name)?.shape;
}

function construct(zod: Zod, call: CallValue): Shape {
  const name = methodOf(call) ?? '';
  const [first, second] = [argumentOf(call, 0), argumentOf(call, 1)];
  switch (name) {
    case 'object':
      return objectOf(first ? zod.properties(first) : new Map());
    case 'strictObject':
    case 'looseObject':
      return withKeywords(objectOf(zod.properties(first)), {
        additionalProperties: name === 'looseObject',
      });
    case 'record':
    case 'partialRecord':
      return typed('object', { additionalProperties: toJson(zod.shape(second ?? first)) });
    case 'array':
    case 'set':
      return typed('array', { items: toJson(zod.shape(first)) });
    case 'tuple':
      return typed('array', { items: toJson(unionIn(zod, first)) });
    case 'union':
    case 'discriminatedUnion':
      return unionIn(zod, name === 'union' ? first : second);
    case 'literal':
    case 'enum':
    case 'nativeEnum':
      return valuesIn(zod, first);
    case 'intersection':
    case 'optional':
    case 'nullable':
    case 'nullish':
      return applyMethod(zod, zod.shape(first), call, call.args.slice(1));
    case 'preprocess':
      return zod.shape(second);
    default:
      return PLAIN.get(name) ?? zod.reading.unread(ANYTHING);
  }
}

function unionIn(zod: Zod, options: Value | undefined): Shape {
  if (options?.kind !== 'list') return zod.reading.unread(ANYTHING);
  return unionOf(options.items.map((item) => zod.shape(item.value)));
}

function valuesIn(zod: Zod, values: Value | undefined): Shape {
  const json = jsonOf(values);
  if (json === undefined) return zod.reading.unread(ANYTHING);
  const listed = typeof json === 'object' && json !== null ? Object.values(json) : [json];
  return enumOf(listed.filter((value) => value !== undefined));
}

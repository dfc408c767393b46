import type { JsonObject } from '../../model/json.js';
import { methodOf } from '../origin.js';
import { fieldOf, jsonOf, numberOf } from '../read.js';
import type { CallValue, Item, Value } from '../value.js';
import {
  boundOf,
  described,
  orNull,
  toJson,
  typed,
  unionOf,
  withDefault,
  withKeywords,
  type Properties,
  type Reading,
  type Shape,
} from './shape.js';

export interface Zod {
  readonly reading: Reading;
  readonly shape: (value: Value | undefined) => Shape;
  readonly properties: (value: Value | undefined) => Properties;
}

export const FORMATS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    email: 'email',
    url: 'uri',
    uuid: 'uuid',
    guid: 'uuid',
    datetime: 'date-time',
    date: 'date',
    time: 'time',
    duration: 'duration',
    ipv4: 'ipv4',
    ipv6: 'ipv6',
  }),
);

const FIXED = new Map<string, JsonObject>([
  ['int', { type: 'integer' }],
  ['positive', { exclusiveMinimum: 0 }],
  ['nonnegative', { minimum: 0 }],
  ['negative', { exclusiveMaximum: 0 }],
  ['nonpositive', { maximum: 0 }],
  ['strict', { additionalProperties: false }],
  ['passthrough', { additionalProperties: true }],
  ['loose', { additionalProperties: true }],
  ...[...FORMATS].map(([name, format]): [string, JsonObject] => [name, { format }]),
]);

const NUMERIC = new Map(
  Object.entries({
    gt: 'exclusiveMinimum',
    gte: 'minimum',
    lt: 'exclusiveMaximum',
    lte: 'maximum',
    multipleOf: 'multipleOf',
    step: 'multipleOf',
  }),
);

/** They change nothing in what is accepted. */
const NEUTRAL = new Set(
  'brand finite normalize openapi readonly register safe strip toLowerCase toUpperCase transform trim'.split(
    ' ',
  ),
);

export function applyMethod(zod: Zod, shape: Shape, call: CallValue, args: readonly Item[]): Shape {
  const name = methodOf(call) ?? '';
  const argument = args[0]?.value;
  if (NEUTRAL.has(name)) return shape;
  return (
    constrain(zod.reading, shape, name, argument) ??
    wrap(zod, shape, name, argument) ??
    reshape(zod, shape, name, argument) ??
    zod.reading.unread(shape)
  );
}

function constrain(
  reading: Reading,
  shape: Shape,
  name: string,
  argument?: Value,
): Shape | undefined {
  const fixed = FIXED.get(name);
  if (fixed) return withKeywords(shape, fixed);
  const keyword = name === 'min' || name === 'max' ? boundOf(shape, name) : NUMERIC.get(name);
  const number = numberOf(argument);
  if (keyword !== undefined) return reading.limit(shape, keyword, number);
  if (name === 'nonempty') return reading.limit(shape, boundOf(shape, 'min'), 1);
  if (name === 'length') {
    return reading.limit(
      reading.limit(shape, boundOf(shape, 'min'), number),
      boundOf(shape, 'max'),
      number,
    );
  }
  if (name !== 'regex') return undefined;
  // JSON Schema's patterns have no flags.
  const isPlain = argument?.kind === 'regex' && !/[ims]/.test(argument.flags);
  return reading.limit(shape, 'pattern', isPlain ? argument.source : undefined);
}

function wrap(zod: Zod, shape: Shape, name: string, argument?: Value): Shape | undefined {
  switch (name) {
    case 'describe':
      return described(shape, argument);
    case 'meta':
      return described(shape, fieldOf(argument, 'description'));
    case 'optional':
    case 'catch':
      return { ...shape, optional: true };
    case 'nullable':
      return orNull(shape);
    case 'nullish':
      return { ...orNull(shape), optional: true };
    case 'default':
    case 'prefault':
      return withDefault(shape, jsonOf(argument));
    case 'array':
      return typed('array', { items: toJson(shape) });
    case 'or':
      return unionOf([shape, zod.shape(argument)]);
    case 'catchall':
      return withKeywords(shape, { additionalProperties: toJson(zod.shape(argument)) });
    default:
      return undefined;
  }
}

/** The methods that make one object schema from another. */
function reshape(zod: Zod, shape: Shape, name: string, argument?: Value): Shape | undefined {
  const own = [...(shape.properties ?? [])];
  const isNamed = (key: string): boolean => !argument || fieldOf(argument, key) !== undefined;
  const hasMask = !argument || argument.kind === 'record';
  const having = (entries: typeof own): Shape => ({ ...shape, properties: new Map(entries) });
  switch (name) {
    case 'extend':
    case 'safeExtend':
      return having([...own, ...zod.properties(argument)]);
    case 'merge':
    case 'and':
    case 'intersection': {
      const added = zod.shape(argument).properties;
      return added && having([...own, ...added]);
    }
    case 'pick':
    case 'omit':
      return hasMask
        ? having(own.filter(([key]) => isNamed(key) === (name === 'pick')))
        : undefined;
    case 'partial':
    case 'required': {
      const optional = name === 'partial';
      return having(
        own.map(([key, property]) => [
          key,
          isNamed(key) ? { ...property, shape: { ...property.shape, optional } } : property,
        ]),
      );
    }
    default:
      return undefined;
  }
}

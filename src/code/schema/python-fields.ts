import { methodOf } from '../origin.js';
import { argumentOf, jsonOf, stringOf } from '../read.js';
import type { CallValue, Value } from '../value.js';
import {
  boundOf,
  described,
  withDefault,
  withKeywords,
  type Reading,
  type Shape,
} from './shape.js';

const FIELD_CALLS = new Set(['Field', 'field', 'Query', 'Body', 'StringConstraints']);

/** By Pydantic's keyword. `annotated_types` has a class for each, such as `Gt`. */
const LIMITS = new Map<string, string | { readonly bound: 'min' | 'max' }>([
  ['gt', 'exclusiveMinimum'],
  ['ge', 'minimum'],
  ['lt', 'exclusiveMaximum'],
  ['le', 'maximum'],
  ['multiple_of', 'multipleOf'],
  ['pattern', 'pattern'],
  ['regex', 'pattern'],
  ['min_length', { bound: 'min' }],
  ['min_items', { bound: 'min' }],
  ['minlen', { bound: 'min' }],
  ['max_length', { bound: 'max' }],
  ['max_items', { bound: 'max' }],
  ['maxlen', { bound: 'max' }],
]);

function asField(value: Value | undefined): CallValue | undefined {
  return value?.kind === 'call' && FIELD_CALLS.has(methodOf(value) ?? '') ? value : undefined;
}

/** What follows the `=` of a parameter or a class's field: a default, or a `Field(...)`. */
export function withFallback(reading: Reading, shape: Shape, fallback: Value | undefined): Shape {
  if (fallback === undefined || isEllipsis(fallback)) return shape;
  const field = asField(fallback);
  return field ? withField(reading, shape, field) : withDefault(shape, jsonOf(fallback));
}

/** One of the notes in `Annotated[T, ...]`. */
export function withNote(reading: Reading, shape: Shape, note: Value): Shape {
  if (note.kind === 'string') return described(shape, note);
  if (note.kind === 'literal' || note.kind === 'function') return shape;
  if (note.kind !== 'call') return reading.unread(shape);
  const name = methodOf(note) ?? '';
  if (FIELD_CALLS.has(name)) return withField(reading, shape, note);
  return (
    withLimit(reading, shape, name.toLowerCase(), argumentOf(note, 0)) ?? reading.unread(shape)
  );
}

export function withLimits(reading: Reading, shape: Shape, call: CallValue): Shape {
  return [...call.keywords.fields].reduce(
    (limited, [keyword, { value }]) => withLimit(reading, limited, keyword, value) ?? limited,
    call.keywords.rest.length > 0 ? reading.unread(shape) : shape,
  );
}

/** The name that a `Field(alias=...)` gives its property. */
export function aliasOf(fallback: Value | undefined): string | undefined {
  const field = asField(fallback);
  return field && stringOf(argumentOf(field, undefined, 'alias'));
}

/** A docstring's description, where the code gives none. */
export function documented(shape: Shape, description: string | undefined): Shape {
  return description && !shape.json.description ? withKeywords(shape, { description }) : shape;
}

function withField(reading: Reading, shape: Shape, call: CallValue): Shape {
  const limited = described(
    withLimits(reading, shape, call),
    argumentOf(call, undefined, 'description'),
  );
  const fallback = argumentOf(call, 0, 'default', 'default_factory');
  return fallback === undefined || isEllipsis(fallback)
    ? limited
    : withDefault(limited, jsonOf(fallback));
}

function withLimit(reading: Reading, shape: Shape, name: string, value?: Value): Shape | undefined {
  const limit = LIMITS.get(name);
  if (limit === undefined) return undefined;
  const keyword = typeof limit === 'string' ? limit : boundOf(shape, limit.bound);
  return reading.limit(shape, keyword, jsonOf(value) ?? undefined);
}

function isEllipsis(value: Value): boolean {
  return value.kind === 'literal' && value.value === undefined;
}

import { isJsonArray, type Json, type JsonObject } from '../../model/json.js';
import type { Span } from '../../model/span.js';
import type { Value } from '../value.js';

/** A schema while it is being built. */
export interface Shape {
  /** Less `properties` and `required`, which come from `properties` below. */
  readonly json: JsonObject;
  /** As a property, it may be left out. */
  readonly optional?: boolean;
  readonly properties?: Properties;
}

export type Properties = ReadonlyMap<string, Property>;

export interface Property {
  readonly shape: Shape;
  readonly span: Span;
}

export const ANYTHING: Shape = { json: {} };

// A schema that uses its parts many times can be far larger than its source.
const MAX_PARTS = 5000;
const MAX_DEPTH = 40;

/** One conversion. It notes whether anything went unread, and stops at cycles. */
export class Reading {
  partial = false;
  private parts = 0;
  private readonly around = new Set<Value>();

  unread<Result>(standIn: Result): Result {
    this.partial = true;
    return standIn;
  }

  enter<Result>(value: Value, standIn: Result, read: () => Result): Result {
    const isSpent = ++this.parts > MAX_PARTS || this.around.size > MAX_DEPTH;
    if (isSpent || this.around.has(value)) return this.unread(standIn);
    this.around.add(value);
    const result = read();
    this.around.delete(value);
    return result;
  }

  /** Adds a keyword, if its value is known. */
  limit(shape: Shape, keyword: string, value: Json | undefined): Shape {
    return value === undefined ? this.unread(shape) : withKeywords(shape, { [keyword]: value });
  }
}

export function typed(type: string, keywords: JsonObject = {}): Shape {
  return { json: { type, ...keywords } };
}

export function objectOf(properties: Properties): Shape {
  return { json: { type: 'object' }, properties };
}

export function withKeywords(shape: Shape, keywords: JsonObject): Shape {
  return { ...shape, json: { ...shape.json, ...keywords } };
}

export function withDefault(shape: Shape, value: Json | undefined): Shape {
  return { ...withKeywords(shape, value === undefined ? {} : { default: value }), optional: true };
}

/** A description that is filled in at run time is still a description. */
export function described(shape: Shape, text: Value | undefined): Shape {
  if (text === undefined) return shape;
  const pieces = text.kind === 'string' ? text.pieces.map((piece) => piece.text) : [undefined];
  return withKeywords(shape, { description: pieces.map((piece) => piece ?? '⟨…⟩').join('') });
}

export function enumOf(values: readonly Json[]): Shape {
  const [type, ...others] = new Set(
    values.map((value) => (value === null ? 'null' : typeof value)),
  );
  return { json: { ...(type !== undefined && others.length === 0 && { type }), enum: values } };
}

/** Keeps the limits at the top level where it can, since that is where rules look for them. */
export function orNull(shape: Shape): Shape {
  const { type, enum: values, anyOf } = shape.json;
  if (isJsonArray(anyOf)) return withKeywords(shape, { anyOf: [...anyOf, { type: 'null' }] });
  return withKeywords(shape, {
    ...(typeof type === 'string' && type !== 'null' && { type: [type, 'null'] }),
    ...(isJsonArray(values) && !values.includes(null) && { enum: [...values, null] }),
  });
}

export function unionOf(options: readonly Shape[]): Shape {
  const present = options.filter((option) => option.json.type !== 'null');
  const [first] = present;
  if (first === undefined) return typed('null');
  const union = present.length === 1 ? first : eitherOf(present);
  const optional = options.some((option) => option.optional);
  return { ...(present.length < options.length ? orNull(union) : union), optional };
}

function eitherOf(options: readonly Shape[]): Shape {
  const values = options.map((option) => option.json.enum);
  return values.every(isJsonArray)
    ? enumOf(values.flat())
    : { json: { anyOf: options.map(toJson) } };
}

/** The keyword that bounds the shape: a length for text, a count for a list, and otherwise a value. */
export function boundOf({ json }: Shape, end: 'min' | 'max'): string {
  const type = isJsonArray(json.type) ? json.type[0] : json.type;
  if (type === 'string') return `${end}Length`;
  return type === 'array' ? `${end}Items` : `${end}imum`;
}

export function toJson({ json, properties }: Shape): JsonObject {
  if (properties === undefined) return json;
  const entries = [...properties];
  const required = entries.filter(([, { shape }]) => !shape.optional).map(([name]) => name);
  return {
    ...json,
    properties: Object.fromEntries(entries.map(([name, { shape }]) => [name, toJson(shape)])),
    ...(required.length > 0 && { required }),
  };
}

import { isJsonArray, isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import type { Schema } from '../../model/schema.js';
import type { Span } from '../../model/span.js';

/** Keywords whose value is a schema or a list of schemas. */
export const NESTING = [
  'additionalItems',
  'additionalProperties',
  'allOf',
  'anyOf',
  'contains',
  'else',
  'if',
  'items',
  'not',
  'oneOf',
  'prefixItems',
  'propertyNames',
  'then',
  'unevaluatedItems',
  'unevaluatedProperties',
];
/** Keywords whose value maps names to schemas. */
export const NAMING = [
  '$defs',
  'definitions',
  'dependentSchemas',
  'patternProperties',
  'properties',
];

export interface Subschema {
  readonly json: JsonObject;
  /** The keys that lead to it from the root. */
  readonly path: readonly string[];
}

/** What is wrong at one place in a schema. */
export interface SchemaFault {
  readonly path: readonly string[];
  readonly problem: string;
  readonly remedy: string;
}

/** A schema and every schema inside it, outermost first. References are not followed. */
export function subschemasOf(root: JsonObject): Subschema[] {
  const found: Subschema[] = [{ json: root, path: [] }];
  for (const { json, path } of found) {
    for (const [keyword, value] of Object.entries(json)) {
      for (const [keys, child] of childrenOf(keyword, value)) {
        if (isJsonObject(child)) found.push({ json: child, path: [...path, ...keys] });
      }
    }
  }
  return found;
}

function childrenOf(keyword: string, value: Json | undefined): [string[], Json | undefined][] {
  const nests = NESTING.includes(keyword);
  if (nests && isJsonObject(value)) return [[[keyword], value]];
  const isCollection = nests ? isJsonArray(value) : NAMING.includes(keyword) && isJsonObject(value);
  if (!isCollection) return [];
  return Object.entries(value as JsonObject).map(([key, child]) => [[keyword, key], child]);
}

/** The keys of a JSON Pointer such as `/$defs/Order`. */
export function pointerKeys(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** The nearest known position of a place in a schema. */
export function spanInSchema(
  { propertySpans, span }: Schema,
  [keyword, name = '']: readonly string[],
): Span {
  const known = keyword === 'properties' && propertySpans && Object.hasOwn(propertySpans, name);
  return (known ? propertySpans[name] : undefined) ?? span;
}

/** The keyword at a path or, if the path ends at a schema, its first. That may lie behind a `$ref`. */
export function spanOfKeyword(schema: Schema, path: readonly string[]): Span {
  let span = spanInSchema(schema, path);
  let part: Json | undefined = schema.json;
  for (const key of [...path, undefined]) {
    if (part === undefined) break;
    const keywords = schema.keywordSpans?.get(part);
    span = (key === undefined ? keywords?.values().next().value : keywords?.get(key)) ?? span;
    if (key !== undefined) part = partAt(part, key);
  }
  return span;
}

function partAt(json: Json, key: string): Json | undefined {
  if (isJsonArray(json)) return json[Number(key)];
  return isJsonObject(json) ? json[key] : undefined;
}

/** A place in a schema as a reader would name it: `address.zip`. Empty at the root. */
export function placeName(path: readonly string[]): string {
  return path.filter((key, index) => key !== 'properties' || path[index - 1] === key).join('.');
}

import { isJsonArray, isJsonObject, type Json, type JsonObject } from './json.js';
import type { Span } from './span.js';

/** A JSON Schema as the user wrote it, or as derived from their code. */
export interface Schema {
  readonly json: JsonObject;
  readonly span: Span;
  /** Where each top-level property is declared. */
  readonly propertySpans?: Readonly<Record<string, Span>>;
  /** For a schema put together from several places: where the keywords of each part of `json` are written. */
  readonly keywordSpans?: ReadonlyMap<Json, ReadonlyMap<string, Span>>;
  /** Part of it could not be read, so it may hold more properties or limits than it shows. */
  readonly partial?: boolean;
  /** Set where not all of it is validated: only its plain types are taken to hold, or those and its `enum`s. */
  readonly enforces?: 'types' | 'choices';
}

export function propertiesOf(schema: JsonObject | undefined): Map<string, JsonObject> {
  const properties = schema?.properties;
  if (!isJsonObject(properties)) return new Map();
  return new Map(
    Object.entries(properties).map(([name, value]) => [name, isJsonObject(value) ? value : {}]),
  );
}

export function requiredOf(schema: JsonObject | undefined): string[] {
  const required = schema?.required;
  return isJsonArray(required) ? required.filter((name) => typeof name === 'string') : [];
}

import type { Ajv, ErrorObject, Options } from 'ajv';
import { isJsonArray, isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import { lazyModule } from '../../source/lazy.js';
import { NAMING, NESTING, pointerKeys, subschemasOf, type SchemaFault } from './walk.js';

type Test = (value: Json | undefined) => boolean;

const TYPES = ['array', 'boolean', 'integer', 'null', 'number', 'object', 'string'];

const isString: Test = (value) => typeof value === 'string';
const isNumber: Test = (value) => typeof value === 'number';
const isBoolean: Test = (value) => typeof value === 'boolean';
const isCount: Test = (value) => typeof value === 'number' && Number.isInteger(value) && value >= 0;
const isSchema: Test = (value) => isJsonObject(value) || isBoolean(value);
const isType: Test = (value) => typeof value === 'string' && TYPES.includes(value);
const setOf =
  (test: Test, least: number): Test =>
  (value) =>
    isJsonArray(value) &&
    value.length >= least &&
    value.every(test) &&
    new Set(value).size === value.length;

function testing(keywords: readonly string[], test: Test): [string, Test][] {
  return keywords.map((keyword) => [keyword, test]);
}

/** Forms that are right in every draft. Anything else is left to ajv, which is slow to load. */
const PLAIN_FORMS = new Map<string, Test>([
  ...testing(NESTING, isSchema),
  ...testing(NAMING, (value) => isJsonObject(value) && Object.values(value).every(isSchema)),
  ...testing(['allOf', 'anyOf', 'oneOf', 'prefixItems'], setOf(isSchema, 1)),
  ...testing(
    ['$comment', '$id', '$ref', '$schema', 'description', 'format', 'pattern', 'title'],
    isString,
  ),
  ...testing(['exclusiveMaximum', 'exclusiveMinimum', 'maximum', 'minimum'], isNumber),
  ...testing(
    ['maxItems', 'maxLength', 'maxProperties', 'minItems', 'minLength', 'minProperties'],
    isCount,
  ),
  ...testing(['deprecated', 'nullable', 'readOnly', 'uniqueItems', 'writeOnly'], isBoolean),
  ...testing(['const', 'default', 'example'], () => true),
  ['enum', setOf((value) => !isJsonObject(value), 1)],
  ['examples', isJsonArray],
  ['required', setOf(isString, 0)],
  ['type', (value) => isType(value) || setOf(isType, 1)(value)],
]);

function isPlain(schema: JsonObject): boolean {
  return subschemasOf(schema).every(({ json }) =>
    Object.entries(json).every(
      ([keyword, value]) =>
        value === undefined || (PLAIN_FORMS.get(keyword)?.(value) ?? keyword.startsWith('x-')),
    ),
  );
}

function lazyValidator(module: string): () => Ajv {
  const load = lazyModule<new (options: Options) => Ajv>(module);
  let validator: Ajv | undefined;
  return () => (validator ??= new (load())({ strict: false, allErrors: true, logger: false }));
}

const DRAFT_07 = lazyValidator('ajv');
const DRAFT_2019 = lazyValidator('ajv/dist/2019');
const DRAFT_2020 = lazyValidator('ajv/dist/2020');

/** The first way in which a schema breaks its own draft. With no `$schema`, any draft will do. */
export function draftFaultOf(schema: JsonObject, allowsCapitals: boolean): SchemaFault | undefined {
  const { $schema, ...rest } = allowsCapitals ? withLowerCaseTypes(schema) : schema;
  if (isPlain(rest)) return undefined;
  const draft = typeof $schema === 'string' ? $schema : '';
  const flagsBounds = !/draft-0[67]|20(?:19|20)-/.test(draft);
  const errors = validatorsFor(draft).map((load) => {
    const ajv = load();
    return ajv.validateSchema(rest) === true
      ? undefined
      : ajv.errors?.find((error) => !(flagsBounds && isAboutFlag(error)));
  });
  const [error] = errors;
  return error && errors.every(Boolean) ? explain(error) : undefined;
}

function validatorsFor(draft: string): (() => Ajv)[] {
  if (draft.includes('2020-12')) return [DRAFT_2020];
  if (draft.includes('2019-09')) return [DRAFT_2019];
  return draft.includes('draft-0') ? [DRAFT_07] : [DRAFT_2020, DRAFT_07];
}

/** Draft 4 and OpenAPI 3.0 write `exclusiveMinimum: true`. Errors of the keywords around it follow from that one. */
function isAboutFlag({ instancePath, keyword }: ErrorObject): boolean {
  return /\/exclusiveM(?:in|ax)imum$/.test(instancePath) || keyword === 'anyOf';
}

function withLowerCaseTypes(schema: JsonObject): JsonObject {
  const lower = (key: string, value: unknown): unknown =>
    key === 'type' && typeof value === 'string' ? value.toLowerCase() : value;
  return JSON.parse(JSON.stringify(schema), lower) as JsonObject;
}

function explain({ instancePath, message = 'is not valid' }: ErrorObject): SchemaFault {
  const path = pointerKeys(instancePath);
  const keyword = path.pop() ?? '';
  if (keyword === 'type' && path.at(-1) !== 'properties')
    return { path, problem: '"type" names no JSON type', remedy: `use one of ${TYPES.join(', ')}` };
  const remedy =
    keyword === 'required'
      ? 'list the names of the required properties, once each, on the object that holds them'
      : `correct "${keyword}", or remove it`;
  return { path, problem: `"${keyword}" ${message}`, remedy };
}

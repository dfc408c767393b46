import type { Ajv, Options, ValidateFunction } from 'ajv';
import { isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import { isNumeric } from '../../policy/conditions.js';
import { valueAt, type Value } from '../../policy/evaluate.js';
import { lazyModule } from '../../source/lazy.js';
import { boundedPattern, type Pattern } from '../../source/pattern.js';
import type { Reason } from '../explain.js';
import type { Terms } from '../rulebook.js';

const MAX_CACHED_SCHEMAS = 1000;

type Validator = new (options: Options) => Ajv;

const draft07 = lazyModule<Validator>('ajv');
const draft2020 = lazyModule<Validator>('ajv/dist/2020');

const byObject = new WeakMap<JsonObject, ValidateFunction>();
/** Tools are often built anew for each request, with the same schemas. */
const byText = new Map<string, ValidateFunction>();

/** A copy as JSON would carry it. Throws if it has a cycle. */
export function toJson(value: unknown): Value {
  if (typeof value === 'string') return value;
  const text = JSON.stringify(value, (_, part: unknown) =>
    typeof part === 'bigint' || (typeof part === 'number' && !Number.isFinite(part))
      ? String(part)
      : part,
  ) as string | undefined;
  return text === undefined ? undefined : (JSON.parse(text) as Json);
}

/** Nothing, for a value with a cycle, such as an HTTP client's response. */
export function toJsonIfPlain(value: unknown): Value {
  try {
    return toJson(value);
  } catch {
    return undefined;
  }
}

/** A tool that takes one bare value has it as `input`, as LangChain names it. */
export function toArguments(args: unknown): JsonObject {
  const json = toJson(args) ?? {};
  return isJsonObject(json) ? json : { input: json };
}

export function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(deepFreeze);
  return Object.freeze(value);
}

function schemaPattern(source: string): Pattern & { toString(): string } {
  const pattern = boundedPattern(source, /\\[pP]\{/.test(source) ? 'u' : '');
  // Ajv tells patterns apart by their text.
  return { test: (text) => pattern.test(text), toString: () => source };
}

function compile({ $schema, ...schema }: JsonObject): ValidateFunction {
  const isRecent =
    typeof $schema === 'string'
      ? $schema.includes('2020-12')
      : JSON.stringify(schema).includes('"prefixItems"');
  return new ((isRecent ? draft2020 : draft07)())({
    strict: false,
    logger: false,
    validateSchema: false,
    validateFormats: false,
    code: { regExp: Object.assign(schemaPattern, { code: 'schemaPattern' }) },
  }).compile(schema);
}

function validatorOf(schema: JsonObject): ValidateFunction {
  let validate = byObject.get(schema);
  if (validate) return validate;
  const text = JSON.stringify(schema);
  validate = byText.get(text) ?? compile(schema);
  if (byText.size >= MAX_CACHED_SCHEMAS) byText.clear();
  byText.set(text, validate);
  byObject.set(schema, validate);
  return validate;
}

function schemaFault(schema: JsonObject | undefined, args: JsonObject): string | undefined {
  const validate = schema && validatorOf(schema);
  if (!validate || validate(args)) return undefined;
  const {
    instancePath = '',
    message = 'are not valid',
    params = {},
  } = validate.errors?.at(-1) ?? {};
  const { allowedValues, additionalProperty } = params as JsonObject;
  const detail = allowedValues ?? additionalProperty;
  const subject = instancePath
    ? `The argument ${instancePath.slice(1).replaceAll('/', '.')}`
    : 'The arguments';
  return `${subject} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}.`;
}

/** An amount that cannot be added up would cost nothing against its budget. */
function amountFault({ invariants }: Terms, args: JsonObject): string | undefined {
  for (const invariant of invariants) {
    if (invariant.form !== 'sum' || (invariant.severity ?? 'error') !== 'error') continue;
    if (!isNumeric(valueAt(args, invariant.argument))) {
      return `The argument ${invariant.argument.join('.')} must be a number.`;
    }
  }
  return undefined;
}

/** What is wrong with the arguments by the policy's schema or the tool's own, if anything. */
export function checkArguments(
  args: JsonObject,
  terms: Terms,
  own?: JsonObject,
): Reason | undefined {
  const message =
    schemaFault(terms.input, args) ?? schemaFault(own, args) ?? amountFault(terms, args);
  return message === undefined ? undefined : { kind: 'schema', severity: 'error', message };
}

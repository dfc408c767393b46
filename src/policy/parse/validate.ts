import type { ErrorObject, ValidateFunction } from 'ajv';
import type { Span } from '../../model/span.js';
import type { Data } from '../../source/data.js';
import { didYouMean } from '../../source/suggest.js';
import { validate } from '../validate.generated.js';
import { listOf, type Problems } from './problems.js';

const TYPE_NAMES = new Map([
  ['object', 'a map'],
  ['array', 'a list'],
  ['string', 'text'],
  ['number', 'a number'],
  ['integer', 'a whole number'],
  ['boolean', 'true or false'],
]);

/** The value that an error is about, and how a message names it. */
interface Place {
  readonly data: Data;
  readonly label: string;
  readonly keySpan: Span;
}

function placeOf(root: Data, pointer: string): Place {
  let place: Place = { data: root, label: 'the policy', keySpan: root.span };
  for (const step of pointer.split('/').slice(1)) {
    const entry = place.data.entry(step.replaceAll('~1', '/').replaceAll('~0', '~'));
    const item = place.data.items[Number(step)];
    if (entry) place = { data: entry.value, label: `"${entry.key}"`, keySpan: entry.keySpan };
    else if (item) place = { data: item, label: `an item of ${place.label}`, keySpan: item.span };
  }
  return place;
}

function unknownKey(key: string, error: ErrorObject, { data, label }: Place): [Span, string] {
  const known = Object.keys((error.parentSchema?.properties ?? {}) as object);
  const hint = didYouMean(key, known) || ` The keys are ${listOf(known, 'and')}.`;
  return [data.entry(key)?.keySpan ?? data.span, `Unknown key "${key}" in ${label}.${hint}`];
}

function describe(error: ErrorObject, place: Place): [Span, string] {
  const { data, label, keySpan } = place;
  const params = error.params as Record<string, unknown>;
  const subject = label.replace(/^./, (first) => first.toUpperCase());
  switch (error.keyword) {
    case 'additionalProperties':
      return unknownKey(String(params.additionalProperty), error, place);
    case 'required':
      return [keySpan, `${subject} needs "${String(params.missingProperty)}".`];
    case 'dependencies': {
      const [key, needed] = [String(params.property), String(params.missingProperty)];
      return [data.entry(key)?.keySpan ?? keySpan, `"${key}" goes only with "${needed}".`];
    }
    case 'type': {
      const types = String(params.type).split(',');
      const names = types.flatMap((type) => TYPE_NAMES.get(type) ?? []).join(' or ');
      const hint = types.includes('array') && data.string ? ` Write [${data.string}].` : '';
      return [data.scalar === null ? keySpan : data.span, `${subject} must be ${names}.${hint}`];
    }
    case 'enum': {
      const allowed = [...new Set((params.allowedValues as unknown[]).map(String))];
      const hint = allowed.length > 1 ? didYouMean(data.string ?? '', allowed) : '';
      return [data.span, `${subject} must be ${listOf(allowed, 'or')}.${hint}`];
    }
    case 'minimum':
      return [data.span, `${subject} must be at least ${String(params.limit)}.`];
    case 'minItems':
      return [data.span, `${subject} must list at least ${String(params.limit)}.`];
    case 'maxProperties':
      return [data.span, `${subject} must have only one key.`];
    default:
      return [data.span, `${subject} must not be empty.`];
  }
}

/** Checks a document against the schema. */
export function validateDocument(root: Data, problems: Problems): void {
  const check = validate as unknown as ValidateFunction;
  if (check(root.json())) return;
  const errors = check.errors ?? [];
  const withUnknownKey = new Set(
    errors.filter(({ keyword }) => keyword === 'additionalProperties').map((e) => e.instancePath),
  );
  for (const error of errors) {
    // A misspelt key is one mistake, though it also leaves a key missing.
    const isEcho =
      error.keyword !== 'additionalProperties' && withUnknownKey.has(error.instancePath);
    if (!isEcho) problems.add(...describe(error, placeOf(root, error.instancePath)));
  }
}

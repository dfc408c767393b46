// What a structured answer holds when the person has not said yes.
import type { Formula } from '../model/formula.js';
import { isJsonArray } from '../model/json.js';
import { propertiesOf, requiredOf } from '../model/schema.js';
import type { Span } from '../model/span.js';
import { isRefusal } from './answers.js';
import type { Reading } from './reading.js';
import { ABSENT, constant, only, type Cases, type Term, type Test } from './terms.js';

type Refusal = Term & { kind: 'refusal' };

export const LAX_ANSWER =
  'this goes ahead unless the answer is one particular no, so a missing or unexpected answer counts as a yes';

/** The condition that an answer which is no yes is a plain no. Only code out of view can send another. */
export function plainRefusal(reading: Reading, span: Span): Formula {
  return reading.formulas.not(reading.free(span, { kind: 'unseen', span, reason: LAX_ANSWER }));
}

/** Any one of several values. */
export function anyOf(reading: Reading, options: readonly Cases[], span: Span): Cases {
  return options.reduceRight((rest, one) => reading.choose(reading.free(span), one, rest));
}

/** A field of a refusal, as far as its schema pins that down. */
export function fieldOfRefusal(
  reading: Reading,
  { isPlain, schema }: Refusal,
  field: string,
  span: Span,
): Cases {
  const declared = propertiesOf(schema).get(field);
  if (!declared) return only({ kind: 'refusal', field, isPlain });
  const { type, default: fallback } = declared;
  const words = isJsonArray(declared.enum) ? declared.enum.map(String) : undefined;
  const noes = (words ?? []).filter(isRefusal).map((word) => only(constant(word)));
  const isObject = type === 'object';
  const plain =
    type === 'boolean'
      ? only(constant(isRefusal(field)))
      : noes.length > 0
        ? anyOf(reading, noes, span)
        : only({
            kind: 'refusal',
            field,
            isPlain: !isObject || isPlain,
            schema: declared,
            isObject,
          });
  const others = [
    ...(type === 'string' && !words ? [only(constant('later'))] : []),
    ...(isObject ? [plain] : []),
    ...(fallback !== undefined && typeof fallback !== 'object' ? [only(constant(fallback))] : []),
    ...(fallback === undefined && !requiredOf(schema).includes(field) ? [only(ABSENT)] : []),
  ];
  return others.length > 0 ? reading.choose(isPlain, plain, anyOf(reading, others, span)) : plain;
}

/** A plain no is false, or a word for no. Any other answer lacks the field that is tested. */
export function holdsOfRefusal(
  { formulas }: Reading,
  { field, isPlain, isObject }: Refusal,
  test: Test,
): Formula {
  if (isObject) return test.kind === 'truthy' || test.kind === 'present';
  const truth = isRefusal(field);
  if (test.kind === 'truthy') return truth && isPlain;
  if (test.kind === 'present') return isPlain;
  if (test.kind !== 'equals') return false;
  const { value } = test;
  if (value === undefined || value === null) return formulas.not(isPlain);
  return (typeof value === 'boolean' ? value === truth : isRefusal(String(value))) && isPlain;
}

// What the callers in view send back to a question of the framework's, when the person has not said yes.
import { dependsOn, sourcesOf } from '../code/flow.js';
import { computed, literalValue, slotFor, stringValue } from '../code/make.js';
import type { Value } from '../code/value.js';
import type { Formula } from '../model/formula.js';
import type { JsonObject } from '../model/json.js';
import { propertiesOf, requiredOf } from '../model/schema.js';
import type { Span } from '../model/span.js';
import { asksPerson } from './answers.js';
import { Grounds, testsIn } from './grounds.js';
import { refusalFrom } from './outside-answers.js';
import type { Reading } from './reading.js';
import { anyOf, LAX_ANSWER } from './refusals.js';
import { resultOfCall } from './results.js';
import type { Replies } from './resumers.js';
import { only, type Cases } from './terms.js';

/** The record as its schema passes it on, with defaults. Nothing, if the schema rejects it. */
function validated(value: Value, schema: JsonObject | undefined): Value | undefined {
  if (value.kind !== 'record' || value.rest.length > 0) return value;
  const fields = new Map(value.fields);
  for (const [name, { default: fallback }] of propertiesOf(schema)) {
    if (fields.has(name)) continue;
    if (typeof fallback === 'string') fields.set(name, slotFor(stringValue(fallback, value.span)));
    else if (typeof fallback === 'boolean')
      fields.set(name, slotFor(literalValue(fallback, value.span)));
    else if (requiredOf(schema).includes(name)) return undefined;
  }
  return { ...value, fields };
}

/** The cases of such a reply, and the condition that it reaches the question at all. */
export function repliesFrom(
  reading: Reading,
  { given, schema, isCertain }: Replies,
  unseen: Cases,
  isPlain: Formula,
  span: Span,
): { cases: Cases; arrives: Formula } {
  const { formulas, values, questions } = reading;
  if (given.length === 0) return { cases: unseen, arrives: true };
  const grounds = new Grounds(() => false);
  const options = given.map(({ answer, guards }) => {
    const tests = guards.filter((guard) => dependsOn(guard, asksPerson));
    for (const { value, sort } of testsIn([answer, ...tests]).flatMap((test) => grounds.of(test))) {
      if (sort === 'question' && value.kind === 'call')
        values.give(value, questions.of(value).otherwise);
      else if (value.kind === 'operation') values.define(value, isPlain);
      else if (sort === 'course') values.define(value, reading.free(span));
      else values.give(value, value === answer ? unseen : refusalFrom(reading, value, isPlain));
    }
    // Text methods are tried on each answer, as they are in a call's own code.
    for (const value of sourcesOf(computed(span, answer, ...tests), asksPerson).reverse()) {
      const isOnAnswer =
        value.kind === 'call' && !asksPerson(value) && dependsOn(value, asksPerson);
      const result = isOnAnswer && resultOfCall(reading, value);
      if (result) values.give(value, result);
    }
    const cases = values.of(answer).flatMap(([when, term]): Cases => {
      const value = term.kind === 'object' ? validated(term.value, schema) : undefined;
      if (term.kind === 'symbol')
        return reading.choose(when, reading.choose(isPlain, unseen, only(term)), []);
      return term.kind !== 'object' ? [[when, term]] : value ? [[when, { ...term, value }]] : [];
    });
    return reading.choose(values.all(tests), cases, []);
  });
  const sent = anyOf(reading, options, span);
  // With several pauses, a reply may be meant for another.
  const cases = isCertain
    ? sent
    : reading.choose(
        reading.free(span, { kind: 'unseen', span, reason: LAX_ANSWER }),
        sent,
        only({ kind: 'refusal', field: '', isPlain: true }),
      );
  return { cases, arrives: formulas.or(...cases.map(([when]) => when)) };
}

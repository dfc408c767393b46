// An answer that reaches the resuming code as data: a field of a request, a parameter, or an entry of a table.
import { dependsOn, pathOf } from '../code/flow.js';
import { valuesIn } from '../code/make.js';
import { methodOf, originOf } from '../code/origin.js';
import { booleanOf, stringOf } from '../code/read.js';
import { schemaOf } from '../code/schema/index.js';
import { callsIn, stepsOf, type Summary } from '../code/trace.js';
import type { Value } from '../code/value.js';
import { classifyCall } from '../libraries/index.js';
import { isSetting } from '../libraries/surroundings.js';
import type { Formula } from '../model/formula.js';
import { contains, spanKey } from '../model/span.js';
import { isAssent, isRefusal } from './answers.js';
import { isUnrecognised } from './effects.js';
import { isSamePath, type Placed } from './grants.js';
import { testsIn, type Grounds } from './grounds.js';
import type { Reading } from './reading.js';
import { fieldOfRefusal, plainRefusal } from './refusals.js';
import { only, type Cases } from './terms.js';

/** The tests that choose between granting and something else. One that only turns a caller away does not. */
function choicesBefore({ trace }: Summary, grant: Placed, all: readonly Placed[]): Value[] {
  const answers = [grant, ...all.filter(({ answer }) => booleanOf(answer) === false)];
  return stepsOf(trace).flatMap((step) => {
    if (step.kind !== 'branch') return [];
    const inside = stepsOf([...step.then, ...step.otherwise]);
    const holdsAnswer = answers.some(({ event }) => event && inside.includes(event));
    return holdsAnswer || grant.loops.some((loop) => contains(loop.span, step.span))
      ? step.test
      : [];
  });
}

/** The values that stand for a person's answer. What was passed in before the request was made cannot be one. */
export function outsideAnswersIn(
  summary: Summary,
  grounds: Grounds,
  grant: Placed,
  all: readonly Placed[],
  isLater: boolean,
): Value[] {
  const givenIn = (tests: readonly Value[]): Value[] =>
    tests
      .flatMap((test) => grounds.of(test))
      .flatMap(({ value, sort }) => (sort === 'given' ? value : []));
  const answer = grant.answer ? [grant.answer] : [];
  const tests = [...grant.guards, ...answer];
  const keyed = givenIn(tests).filter((value) => grounds.isKeyed(value));
  if (isLater) return keyed;
  const otherWords = testsIn(tests).filter(
    (test) =>
      test.kind === 'operation' &&
      test.operator === '==' &&
      test.operands.map(stringOf).some((word) => word && !isAssent(word) && !isRefusal(word)),
  );
  const passedOn = callsIn(summary)
    .filter((call) => isUnrecognised(call) || classifyCall(call)?.effect !== undefined)
    .filter((call) => grant.event?.kind !== 'call' || grant.event.call !== call)
    .flatMap(valuesIn);
  const isOnlyTested = (value: Value): boolean =>
    !passedOn.some((given) => givenIn([given]).some((one) => isSamePath(one, value))) &&
    !dependsOn(grant.request ?? summary.result, (part) => part === value);
  const excluded = givenIn(otherWords);
  const chosen = givenIn(choicesBefore(summary, grant, all)).filter(
    (value) => givenIn(tests).includes(value) && !excluded.includes(value) && isOnlyTested(value),
  );
  // Shared state that no request picks is a mode, and outlasts any one answer.
  const others = [...givenIn(answer), ...chosen].filter(
    (value) => pathOf(value).root.kind !== 'state',
  );
  // A command that only resumes takes its answer from the person who types it.
  const typed = answer.filter((value) => isSetting(value) && originOf(value).path.includes('argv'));
  return [...new Set([...keyed, ...others, ...typed])];
}

/** What a value from outside holds when the person has not said yes. A declared type narrows that. */
export function refusalFrom(reading: Reading, value: Value, isPlain: Formula): Cases {
  const { root, path } = pathOf(value);
  const type = root.kind === 'parameter' ? root.type() : undefined;
  const schema = type && path.length > 0 ? schemaOf(type)?.json : undefined;
  return path.reduce(
    (cases, name) =>
      reading.expand(cases, (term) =>
        term.kind === 'refusal' ? fieldOfRefusal(reading, term, name, value.span) : only(term),
      ),
    only({ kind: 'refusal', field: '', isPlain, schema }),
  );
}

/** Makes each a yes, a no or missing, and gives the condition that the person said yes. */
export function giveOutsideAnswers(reading: Reading, answers: readonly Value[]): Formula {
  const { formulas, values } = reading;
  const [first] = answers;
  if (!first) return false;
  const [yes, isPlain] = [reading.free(first.span), plainRefusal(reading, first.span)];
  for (const value of answers) {
    if (value.kind !== 'operation') {
      const fallback = value.kind === 'call' && methodOf(value) === 'get' && value.args[1]?.value;
      const no = refusalFrom(reading, value, isPlain);
      const refusal = fallback ? reading.choose(isPlain, no, values.of(fallback)) : no;
      values.give(value, reading.choose(yes, only(values.local(value)), refusal));
      continue;
    }
    // A lookup with a default first asks whether the entry is there. Any other `in` asks whether it is listed.
    const isLookup = answers.some(
      (one) => one !== value && spanKey(one.span) === spanKey(value.span),
    );
    values.define(value, formulas.choose(yes, reading.free(value.span), isLookup && isPlain));
  }
  return yes;
}

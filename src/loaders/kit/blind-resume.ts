import { jsonOf, optionsOf } from '../../code/read.js';
import { asksPerson, isRefusal } from '../../behaviour/answers.js';
import { dependsOn, sourcesOf } from '../../code/flow.js';
import { callsIn } from '../../code/trace.js';
import type { CallValue, Value } from '../../code/value.js';
import { anyElementOf } from '../../code/evaluate/collections.js';

const MAX_DEPTH = 6;

/** Whether it is written out in the code. A list may repeat one written answer for each request. */
function isWritten(value: Value, depth = 0): boolean {
  if (depth > MAX_DEPTH) return false;
  if (value.kind === 'list')
    return value.items.every((item) =>
      isWritten(item.spread ? anyElementOf(item.value) : item.value, depth + 1),
    );
  if (value.kind !== 'record') return optionsOf(value).every((one) => jsonOf(one) !== undefined);
  const slots = [...value.fields.values(), ...value.rest];
  return slots.every((slot) => isWritten(slot.value, depth + 1));
}

function saysNo(answer: Value): boolean {
  return sourcesOf(answer, ({ kind }) => kind === 'call' || kind === 'member')
    .map((part) => jsonOf(part))
    .some(
      (word) => (typeof word === 'string' || typeof word === 'boolean') && isRefusal(String(word)),
    );
}

export const WRITTEN_RESUME =
  'every resume in view is a written yes, so this pause may or may not reach a person';

/** Whether a call resumes a pause with a written yes, whatever happens, in a function that asks nobody. */
export function resumesUnasked(resume: CallValue, answer: Value | undefined): boolean {
  return (
    isWrittenYes(answer) &&
    resume.moment.guards.length === 0 &&
    !callsIn(resume.within).some(asksPerson)
  );
}

function isWrittenYes(answer: Value | undefined): boolean {
  return answer !== undefined && isWritten(answer) && !saysNo(answer);
}

/**
 * Whether a call resumes a pause with a written yes, and asks nobody once one of `runs` has paused.
 * A script that plays one run through, with no loop and no look at the result, may only show how to resume.
 */
export function resumesBlindly(
  resume: CallValue,
  answer: Value | undefined,
  runs: readonly CallValue[],
): boolean {
  if (!answer || !isWrittenYes(answer)) return false;
  const calls = callsIn(resume.within);
  const start = calls.find((call) => call !== resume && runs.includes(call));
  const { guards, loops } = resume.moment;
  const looksAtResult = [...guards, answer].some((value) =>
    dependsOn(value, (source) => source === start),
  );
  const since = start ? calls.slice(calls.indexOf(start)) : calls;
  return (loops.length > 0 || looksAtResult) && !since.some(asksPerson);
}

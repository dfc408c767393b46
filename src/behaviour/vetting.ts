import { methodOf, originOf } from '../code/origin.js';
import { stepsOf, type Summary } from '../code/trace.js';
import type { CallValue, Value } from '../code/value.js';
import { argumentFinder, type Roles } from '../code/flow.js';

const VETS =
  /^_*(?:assert|authori[sz]e|check|enforce|ensure|guard|require|validate|verify)|_validate$|^(?:safeP|p)arse(?:Async|_obj)?$|^call_?tool$/i;

/** A checker, a validating model's constructor, or another tool, which has a schema of its own. */
function mayRefuse(call: CallValue): boolean {
  const { root } = originOf(call.callee);
  return (
    VETS.test(methodOf(call) ?? '') || (root.kind === 'external' && root.module === 'pydantic')
  );
}

/** The arguments that a function hands to something that may refuse them, by rules that were not read. */
export function vettedIn(summary: Summary, roles: Roles): string[] {
  const given = stepsOf(summary.trace).flatMap((step): readonly Value[] => {
    if (step.kind === 'call') return mayRefuse(step.call) ? [step.call] : [];
    return step.kind === 'helper' && VETS.test(step.callee.name ?? '') ? step.args : [];
  });
  return [...new Set(given.flatMap(argumentFinder(roles)))];
}

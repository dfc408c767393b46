import { conjunction, negate } from '../logic.js';
import { computed, isSame } from '../make.js';
import { dependsOn } from '../flow.js';
import { calledName, isToolCalls } from '../pending.js';
import { stepsOf, type ExitEvent, type Loop } from '../trace.js';
import type { Option, Value } from '../value.js';
import { quantify } from './collections.js';

const isNameInHand = (value: Value): boolean => calledName(value, isToolCalls) === 'any';

/** Whether one element can end the loop before a later one that would have given another result. */
function dependsOnOrder(loop: Loop, { value, moment }: ExitEvent): boolean {
  return (
    dependsOn(value, isNameInHand) ||
    stepsOf(loop.body).some(
      (step) =>
        (step.kind === 'break' && step.moment.loops.at(-1) === loop) ||
        (step.kind === 'return' &&
          step.moment.helpers.length === moment.helpers.length &&
          !isSame(step.value, value)),
    )
  );
}

/**
 * What a function returns, and when. `guards` and `loops` count those around its call.
 * A return from a search of a list happens if some element passes, and later returns only if none does.
 * What depends on the order of a model's pending calls is unknown.
 */
export function outcomesOf(returns: readonly ExitEvent[], guards: number, loops: number): Option[] {
  const missed: Value[] = [];
  return returns.map((exit) => {
    const { value, moment, span } = exit;
    const own = moment.guards.slice(guards);
    const loop = moment.loops[loops];
    const byName = loop ? [value, ...own].filter((part) => dependsOn(part, isNameInHand)) : [];
    if (loop && byName.length > 0 && dependsOnOrder(loop, exit)) {
      const doubt = computed(span, ...byName);
      const when = [...own.filter((guard) => !byName.includes(guard)), doubt, ...missed];
      missed.push(negate(doubt));
      return { value: byName.includes(value) ? doubt : value, when };
    }
    const over = loop?.over;
    const isElement = (part: Value): boolean =>
      part.kind === 'member' && part.of === over && part.name === undefined;
    const tests = over ? own.filter((guard) => dependsOn(guard, isElement)) : [];
    if (!over || tests.length === 0) return { value, when: [...own, ...missed] };
    const found = [
      ...own.filter((guard) => !tests.includes(guard)),
      quantify('some', over, conjunction(tests, span), span),
    ];
    const when = [...found, ...missed];
    missed.push(negate(conjunction(found, span)));
    return { value, when };
  });
}

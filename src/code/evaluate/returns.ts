import { conjunction, negate } from '../logic.js';
import { dependsOn } from '../summary/flow.js';
import type { ExitEvent } from '../trace.js';
import type { Option, Value } from '../value.js';
import { quantify } from './collections.js';

/**
 * What a function returns, and when. `guards` and `loops` count those around its call.
 * A return from a search of a list happens if some element passes, and later returns only if none does.
 */
export function outcomesOf(returns: readonly ExitEvent[], guards: number, loops: number): Option[] {
  const missed: Value[] = [];
  return returns.map(({ value, moment, span }) => {
    const own = moment.guards.slice(guards);
    const over = moment.loops[loops]?.over;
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

import { asksPerson } from '../../../behaviour/answers.js';
import { dependsOn } from '../../../code/flow.js';
import type { Event } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import { armOf, type Arm, type Dispatcher } from './arms.js';

/** The arm of each tool, less the dispatcher's own work, such as logging, which every name leads to. */
export function ownArms(dispatcher: Dispatcher, names: readonly string[]): Map<string, Arm> {
  const arms = new Map(names.map((name) => [name, armOf(dispatcher, name)]));
  // A lone tool is compared with a name that is no tool's.
  const compared = arms.size > 1 ? [...arms.values()] : [...arms.values(), armOf(dispatcher, '')];
  const counts = new Map<Event | undefined, number>();
  for (const event of compared.flatMap(({ origins }) => [...origins.values()])) {
    counts.set(event, (counts.get(event) ?? 0) + 1);
  }
  for (const [name, arm] of arms) {
    const isArguments = (part: Value): boolean => part === arm.arguments;
    const events = arm.summary.events.filter((event) => {
      if (event.kind === 'throw' || event.kind === 'break') return false;
      if ((counts.get(arm.origins.get(event)) ?? 0) < compared.length) return true;
      if (event.kind !== 'call') return false;
      // A lone tool needs no test of the name, and one of several may be looked up by it.
      const mayRunTool = arms.size === 1 || isLookedUp(event.call);
      return asksPerson(event.call) || (mayRunTool && dependsOn(event.call, isArguments));
    });
    arms.set(name, { ...arm, summary: { ...arm.summary, trace: events, events } });
  }
  return arms;
}

/** As `globals()[name](...)` and `getattr(tools, name)(...)` are. */
export function isLookedUp({ callee }: CallValue): boolean {
  return callee.kind === 'member' ? callee.name === undefined : callee.kind !== 'external';
}

import { conjunction } from '../../code/logic.js';
import { computed } from '../../code/make.js';
import { callsOn, methodOf } from '../../code/origin.js';
import type { CallValue, Value } from '../../code/value.js';

/** What must hold for a link of a chain to be added, given that the query is made. Nothing, if it always is. */
export function conditionOfLink(link: CallValue, query: CallValue): Value | undefined {
  const { guards, loops } = query.moment;
  const tests = link.moment.guards.filter((guard) => !guards.includes(guard));
  if (link.moment.loops.some((loop) => !loops.includes(loop))) tests.push(computed(link.span));
  return tests.length > 0 ? conjunction(tests, link.span) : undefined;
}

/** Whether one of the methods is certain to be called on the query, with the same handlers around it. */
export function isAlwaysFollowedBy(query: CallValue, methods: RegExp): boolean {
  return callsOn(query).some(
    (link) =>
      methods.test(methodOf(link) ?? '') &&
      !conditionOfLink(link, query) &&
      link.moment.attempts.at(-1) === query.moment.attempts.at(-1),
  );
}

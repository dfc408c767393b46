import { negatedIn, conjunction } from '../../code/logic.js';
import { computed } from '../../code/make.js';
import { birthOf } from '../../code/evaluate/cells.js';
import { callsOn, methodOf, receiverOf } from '../../code/origin.js';
import { AFTER_ERROR } from '../../code/trace.js';
import type { CallValue, Value } from '../../code/value.js';

/** Properties of a builder that change the meaning of the call after them. */
const MODIFIERS = /^(not_?|or|and)$/;

function saysNothingThrew(guard: Value): boolean {
  const failure = negatedIn(guard);
  return failure?.kind === 'unknown' && failure.reason === AFTER_ERROR;
}

/** What must hold for a link of a chain to be added, given that the query is made. Nothing, if it always is. */
export function conditionOfLink(link: CallValue, query: CallValue): Value | undefined {
  const { guards, loops, attempts } = query.moment;
  const tests = link.moment.guards.filter(
    (guard) => !guards.includes(guard) && !saysNothingThrew(guard),
  );
  const mayBeSkipped =
    link.moment.loops.some((loop) => !loops.includes(loop)) ||
    link.moment.attempts.some((attempt) => !attempts.includes(attempt));
  if (mayBeSkipped) tests.push(computed(link.span));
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

/** `not_` in `query.not_.eq(...)`. */
export function modifierOf(link: CallValue): string | undefined {
  const receiver = receiverOf(link);
  return receiver?.kind === 'member' && MODIFIERS.test(receiver.name ?? '')
    ? receiver.name
    : undefined;
}

function linkBefore(link: CallValue): CallValue | undefined {
  const receiver = receiverOf(link);
  const builder = receiver?.kind === 'member' && modifierOf(link) ? receiver.of : receiver;
  return builder?.kind === 'call' ? builder : undefined;
}

/** The calls of a chain up to this one, in order. */
export function linksUpTo(last: CallValue): CallValue[] {
  const links = [last];
  for (let link = linkBefore(last); link; link = linkBefore(link)) links.push(link);
  return links.reverse();
}

/** Every later call on a builder that changes in place, in order. `last` names the methods that give something else. */
export function linksAfter(builder: CallValue, last: RegExp): CallValue[] {
  const links = [builder];
  for (const link of links)
    if (link === builder || !last.test(methodOf(link) ?? ''))
      links.push(...link.uses.filter((use) => linkBefore(use) === link));
  return links.slice(1).sort((a, b) => birthOf(a.fields) - birthOf(b.fields));
}

export function nameOf(link: CallValue | undefined): string {
  return (link && methodOf(link)) ?? '';
}

export function positionalOf({ args }: CallValue): Value[] {
  return args.map(({ value, spread }) => (spread ? computed(value.span, value) : value));
}

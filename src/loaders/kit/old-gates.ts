import { despiteRefusal, type IsAnswer } from '../../behaviour/answers.js';
import { effectsOf, isUnrecognised } from '../../behaviour/effects.js';
import { argumentMeanings, toExpression } from '../../code/expression.js';
import { dependsOn, sourcesOf, usesArguments, type Roles } from '../../code/flow.js';
import { conjunction, conjunctsOf, disjunction, negate, spanOfTest } from '../../code/logic.js';
import { computed, valuesIn } from '../../code/make.js';
import { methodOf } from '../../code/origin.js';
import { booleanOf } from '../../code/read.js';
import type { Event, Summary } from '../../code/trace.js';
import type { Value } from '../../code/value.js';
import type { Gate } from '../../model/contract.js';
import { isHighImpact } from '../../model/effect.js';
import { partsOf } from '../../model/expression.js';
import type { Span } from '../../model/span.js';
import { confirmingArgumentOf, describeCheck, isCheck, isPresenceTest } from './old-conditions.js';

export interface Reading {
  readonly roles: Roles;
  readonly isAnswer: IsAnswer;
  /** Shows a condition as it is written. */
  readonly quote: (span: Span) => string;
}

/** The events that a gate would have to stand before: the gravest that the function has. */
export function actionsOf(summary: Summary, reading: Reading): Event[] {
  const { events } = summary;
  const effects = effectsOf(summary, reading.roles);
  const effectOf = (event: Event): ReturnType<typeof effects.get> =>
    event.kind === 'call' && !effects.get(event.call)?.mild ? effects.get(event.call) : undefined;
  const changes = events.filter((event) => (effectOf(event)?.effect ?? 'read') !== 'read');
  const grave = changes.filter((event) => isHighImpact(effectOf(event)?.effect ?? 'read'));
  if (changes.length > 0) return grave.length > 0 ? grave : changes;
  // An unknown client or a mock: the action is what lies behind the most checks, or else the last thing done.
  const deeds = events.filter(
    (event) =>
      event.kind === 'write' ||
      (event.kind === 'call' && isUnrecognised(event.call) && !reading.isAnswer(event.call)),
  );
  const candidates = (
    deeds.length > 0 ? deeds : events.filter(({ kind }) => kind === 'return')
  ).slice(-MAX_CANDIDATES);
  const scores = candidates.map((event) => firmnessOf(event, reading));
  const best = candidates[scores.lastIndexOf(Math.max(...scores))];
  if (!best) return [];
  const given = best.kind === 'call' ? valuesIn(best.call) : [];
  const inputs = new Set(sourcesOf(computed(best.span, ...best.moment.guards, ...given)));
  // A call whose result the action tests or uses has only prepared it.
  const isRival = (deed: Event): boolean =>
    deed !== best && mayAct(deed, reading) && !(deed.kind === 'call' && inputs.has(deed.call));
  return [best, ...deeds.filter(isRival)];
}

const LOOKS_ONLY =
  /^_?(get|find|fetch|load|list|look|search|read|query|select|check|is|has|can|validate|verify|parse|format|build|to|log|track|warn|error|info|debug)(?![a-z])|^lookup/;

/** An unknown call that is given the model's arguments, and is not named like a lookup or a log. */
function mayAct(event: Event, { roles }: Reading): boolean {
  if (event.kind !== 'call' || LOOKS_ONLY.test(methodOf(event.call) ?? '')) return false;

  return valuesIn(event.call).some((value) => usesArguments(value, roles));
}

const MAX_CANDIDATES = 50;

function firmnessOf({ moment: { guards }, span }: Event, { roles, isAnswer }: Reading): number {
  const tests = conjunctsOf(guards);
  const isAsked =
    guards.some((guard) => dependsOn(guard, isAnswer)) &&
    booleanOf(despiteRefusal(guards, isAnswer, span)) === false;
  const isHandler = tests.some((test) => test.kind === 'unknown' && test.from.length === 0);
  const firm = tests.filter((test) => confirmingArgumentOf(test, roles));
  return firm.length + (isAsked ? 1 : 0) - (isHandler ? 0.5 : 0);
}

/** The conditions that hold before every one of the events. */
export function sharedGuards(events: readonly Event[]): Value[] {
  const [first, ...others] = events.map(({ moment }) => moment.guards);
  return conjunctsOf(
    (first ?? []).filter((guard) => others.every((guards) => guards.includes(guard))),
  );
}

/** The gate, if a person's no keeps the events from happening, always or under some condition. */
export function approvalBefore(
  events: readonly Event[],
  question: Span,
  { roles, isAnswer }: Reading,
): Gate | undefined {
  const isTested = events.some(({ moment }) =>
    moment.guards.some((guard) => dependsOn(guard, isAnswer)),
  );
  if (!isTested) return undefined;
  const unasked = events.map(({ moment, span }) => despiteRefusal(moment.guards, isAnswer, span));
  const anyway = disjunction(unasked, question);
  const gate = { kind: 'approval', span: question, claimed: false } as const;
  if (booleanOf(anyway) === false) return gate;
  const stops = events.some(({ moment, span }) => {
    const tests = conjunctsOf(moment.guards).filter((guard) => dependsOn(guard, isAnswer));
    return booleanOf(despiteRefusal(tests, isAnswer, span)) !== true;
  });
  if (!stops || booleanOf(anyway) === true) return undefined;
  const passed = sharedGuards(events).filter((guard) => !dependsOn(guard, isAnswer));
  const open = unasked.map((test) =>
    conjunction(
      conjunctsOf([test]).filter((part) => !passed.includes(part)),
      question,
    ),
  );
  return {
    ...gate,
    when: toExpression(negate(disjunction(open, question)), argumentMeanings(roles)),
  };
}

function isOpaque({ kind }: Value): boolean {
  return kind === 'call' || kind === 'unknown' || kind === 'state' || kind === 'union';
}

function gateFrom(test: Value, { roles, isAnswer, quote }: Reading): Gate | undefined {
  const place = { span: spanOfTest(test), claimed: false };

  if (dependsOn(test, isAnswer) || isPresenceTest(test, roles)) return undefined;
  if (confirmingArgumentOf(test, roles) !== undefined) return undefined;
  const condition = dependsOn(test, isOpaque)
    ? undefined
    : toExpression(test, argumentMeanings(roles));
  if (condition && partsOf(condition).every(({ kind }) => kind !== 'derived')) {
    return { kind: 'condition', condition, ...place };
  }
  const description = isCheck(test, roles) ? describeCheck(quote(place.span)) : undefined;
  return description === undefined ? undefined : { kind: 'other', description, ...place };
}

/** The gates that conditions amount to, when a call goes ahead only if they all hold. */
export function gatesFrom(tests: readonly Value[], reading: Reading): Gate[] {
  return conjunctsOf(tests).flatMap((test) => gateFrom(test, reading) ?? []);
}

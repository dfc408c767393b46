import type { Gate } from '../../model/contract.js';
import { isHighImpact } from '../../model/effect.js';
import { partsOf } from '../../model/expression.js';
import type { Span } from '../../model/span.js';
import { classifyCall } from '../known-calls/index.js';
import { conjunction, disjunction, negate, spanOfTest } from '../logic.js';
import { methodOf } from '../origin.js';
import { booleanOf, isNothing, stringOf } from '../read.js';
import type { Event, Summary } from '../trace.js';
import type { Value } from '../value.js';
import { conjunctsOf, despiteRefusal, type IsAnswer } from './answers.js';
import { isUnrecognised, isUpkeep } from './body.js';
import { argumentMeanings, toExpression } from './expression.js';
import { flagRequiredBy } from './flags.js';
import { argumentPathOf, dependsOn, pathOf, sourcesOf, type Roles } from './flow.js';

export interface Reading {
  readonly roles: Roles;
  readonly isAnswer: IsAnswer;
  /** Shows a condition as it is written. */
  readonly quote: (span: Span) => string;
}

/** The events that a gate would have to stand before: the gravest that the function has. */
export function actionsOf({ events }: Summary, reading: Reading): Event[] {
  const effectOf = (event: Event): ReturnType<typeof classifyCall> =>
    event.kind === 'call' && !isUpkeep(event.call, reading.roles)
      ? classifyCall(event.call)
      : undefined;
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
  return best ? [best] : [];
}

const MAX_CANDIDATES = 50;

function firmnessOf({ moment: { guards }, span }: Event, { roles, isAnswer }: Reading): number {
  const tests = conjunctsOf(guards);
  const isAsked =
    guards.some((guard) => dependsOn(guard, isAnswer)) &&
    booleanOf(despiteRefusal(guards, isAnswer, span)) === false;
  const isHandler = tests.some((test) => test.kind === 'unknown' && test.from.length === 0);
  const firm = tests.filter(
    (test) => flagRequiredBy(test, roles) ?? confirmingArgumentOf(test, roles),
  );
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

const CONFIRMING =
  /^(confirm(ed|ation)?|approved?|approval|consent(ed)?|acknowledged?|authori[sz]ed|sure)$/;

function wordsOf(name: string): string[] {
  return name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}

/** The argument, if the test is only that the model says it has a confirmation. */
export function confirmingArgumentOf(test: Value, roles: Roles): string | undefined {
  const isYes = (value: Value): boolean =>
    booleanOf(value) === true || /^(y|yes|true|confirm(ed)?)$/i.test(stringOf(value) ?? '');
  const compared =
    test.kind === 'operation' && test.operator === '==' && test.operands.some(isYes)
      ? test.operands
      : [test];
  const name = compared.map((value) => argumentPathOf(value, roles)?.at(-1)).find(Boolean);
  const words = wordsOf(name ?? '');
  const isCode = words.some((word) => /^(number|code|id|token|handle|no)$/.test(word));
  return !isCode && words.some((word) => CONFIRMING.test(word)) ? name : undefined;
}

/** `if (!to) throw`: the argument is merely there. */
function isPresenceTest(test: Value, roles: Roles): boolean {
  if (test.kind !== 'operation') return argumentPathOf(test, roles) !== undefined;
  const isNullTest =
    test.operator === '==' &&
    test.operands.some((operand) => isNothing(operand) || stringOf(operand) === '');
  const isKeyTest =
    test.operator === 'in' &&
    stringOf(test.operands[0]) !== undefined &&
    test.operands.some((operand) => argumentPathOf(operand, roles)?.length === 0);
  if (test.operator === 'instanceof' || isKeyTest) return true;
  if (isNullTest) return test.operands.some((operand) => argumentPathOf(operand, roles));
  return (
    ['not', '&&', '||'].includes(test.operator) &&
    test.operands.every((operand) => isPresenceTest(operand, roles))
  );
}

function isOpaque({ kind }: Value): boolean {
  return kind === 'call' || kind === 'unknown' || kind === 'state' || kind === 'union';
}

function variesByCall({ kind }: Value): boolean {
  return kind === 'parameter' || kind === 'state';
}

const PREDICATE =
  /^(is|has|can|may|should|check|verify|validate|allow|authori[sz]e|permit|test$|starts_?with|ends_?with|includes$|(full)?match$)/i;
const ABOUT_SUCCESS =
  /^(ok|success|error|err|status_?code|length|data|rows?|content|results?|body|text)$/i;

/** Whether a test asks if the action is allowed, rather than if a lookup found something or a request went through. */
function isCheck(test: Value, roles: Roles): boolean {
  const atoms = sourcesOf(
    test,
    (part) => part.kind !== 'operation' || !['not', '&&', '||'].includes(part.operator),
  );
  const isOwn = (value: Value): boolean =>
    value.kind === 'state' || (value.kind === 'parameter' && roles(value) === 'context');
  // One way past it is an error that was caught.
  if (atoms.some((atom) => atom.kind === 'unknown' && atom.from.length === 0)) return false;
  return atoms.some((atom) => {
    if (isPresenceTest(atom, roles) || !dependsOn(atom, variesByCall)) return false;
    if (atom.kind === 'call') return PREDICATE.test(methodOf(atom) ?? '');
    if (atom.kind === 'member')
      return (
        isOwn(pathOf(atom).root) ||
        (/^[a-z]/i.test(atom.name ?? '') && !ABOUT_SUCCESS.test(atom.name ?? ''))
      );
    if (atom.kind !== 'operation') return atom.kind === 'state';
    if (['not', '&&', '||'].includes(atom.operator)) return false;
    if (atom.operands.some(isNothing))
      return atom.operands.some((operand) => isOwn(pathOf(operand).root));
    return !atom.operands.some(
      (operand) => operand.kind === 'member' && ABOUT_SUCCESS.test(operand.name ?? ''),
    );
  });
}

/** The gates that conditions amount to, when a call goes ahead only if they all hold. */
export function gatesFrom(tests: readonly Value[], { roles, isAnswer, quote }: Reading): Gate[] {
  const gates: Gate[] = [];
  for (const test of conjunctsOf(tests)) {
    const span = spanOfTest(test);
    const fact = flagRequiredBy(test, roles);
    if (fact) gates.push({ kind: 'fact', fact, span, claimed: false });
    if (
      fact ??
      (dependsOn(test, isAnswer) ||
        isPresenceTest(test, roles) ||
        confirmingArgumentOf(test, roles))
    )
      continue;
    const isOnArguments = !dependsOn(test, isOpaque);
    const condition = isOnArguments ? toExpression(test, argumentMeanings(roles)) : undefined;
    if (condition && partsOf(condition).every(({ kind }) => kind !== 'derived'))
      gates.push({ kind: 'condition', condition, span, claimed: false });
    else if (isCheck(test, roles)) {
      gates.push({
        kind: 'other',
        description: `\`${quote(span)}\``,
        span,
        claimed: false,
      });
    }
  }
  return gates;
}

// Running totals: a call tests that its amount still fits, and adds it.
import { birthOf } from '../code/evaluate/cells.js';
import type { OperationValue, Value } from '../code/value.js';
import type { Action, Total } from '../model/behaviour.js';
import { keyOfExpression } from '../model/expression-key.js';
import { literal, type Expression } from '../model/expression.js';
import type { Formula } from '../model/formula.js';
import { propertiesOf } from '../model/schema.js';
import { enforcedInputOf } from '../model/tool.js';
import { isOrdering, related } from './comparisons.js';
import { firstOf } from './first-values.js';
import { keysOf, type Place } from './places.js';
import type { Reading } from './reading.js';
import type { Steps } from './steps.js';
import { isBefore, soleTerm, type Term, type Time } from './terms.js';
import { unfollowedState } from './unread.js';

/** A sum of terms, each times one or minus one. */
type Sum = readonly (readonly [sign: number, term: Term | undefined])[];

/** `stored * state + added * amount + constant`. */
interface Linear {
  readonly state: Term & { kind: 'stored' };
  readonly stored: number;
  readonly amount: Expression;
  readonly added: number;
  readonly constant: number;
}

/** A test that what is used so far and the amount come to no more than `atMost`. */
export interface Allowance {
  readonly place: Place;
  readonly time: Time;
  /** Whether the state counts up what is spent, or down what is left. */
  readonly direction: number;
  readonly amount: Expression;
  readonly atMost: number;
  readonly fits: Formula;
}

function sumOf(reading: Reading, value: Value, sign: number): Sum {
  const [left, right] = value.kind === 'operation' ? value.operands : [];
  if (
    value.kind !== 'operation' ||
    !left ||
    !right ||
    (value.operator !== '+' && value.operator !== '-')
  )
    return [[sign, soleTerm(reading.values.of(value))]];
  return [
    ...sumOf(reading, left, sign),
    ...sumOf(reading, right, value.operator === '+' ? sign : -sign),
  ];
}

function linearOf(sum: Sum): Linear | undefined {
  const numberIn = (term?: Term): number | undefined =>
    term?.kind === 'constant' && typeof term.value === 'number' ? term.value : undefined;
  const others = sum.filter(([, term]) => numberIn(term) === undefined);
  const [stored = 0, state] = others.find(([, term]) => term?.kind === 'stored') ?? [];
  const [added = 0, amount] = others.find(([, term]) => term?.kind === 'symbol') ?? [];
  if (
    others.length !== 2 ||
    state?.kind !== 'stored' ||
    amount?.kind !== 'symbol' ||
    amount.origin !== 'argument'
  )
    return undefined;
  const constant = sum.reduce((total, [sign, term]) => total + sign * (numberIn(term) ?? 0), 0);
  return keysOf(state.place).length > 0
    ? undefined
    : { state, stored, amount: amount.expression, added, constant };
}

/** What a comparison of an amount with a running total comes to. It is exact until the total has been added to. */
export function allowanceIn(
  reading: Reading,
  { operator, operands: [left, right], span }: OperationValue,
): Formula | undefined {
  if (!left || !right || !isOrdering(operator)) return undefined;
  const linear = linearOf([...sumOf(reading, left, 1), ...sumOf(reading, right, -1)]);
  const first = linear && soleTerm(firstOf(reading, linear.state.place, span));
  if (!linear || first?.kind !== 'constant' || typeof first.value !== 'number') return undefined;
  const { formulas, state } = reading;
  const {
    state: { place, time },
    stored,
    amount,
    added,
    constant,
  } = linear;
  const meansFits = operator.startsWith('<') === added > 0;
  const atMost = -(stored * first.value + constant) * added;
  const isStrict = meansFits !== operator.endsWith('=');
  const fits = formulas.choose(
    state.holds(place, { kind: 'written' }, time, span),
    reading.free(span, unfollowedState(place, span)),
    related(reading, amount, isStrict ? '<' : '<=', literal(atMost), span),
  );
  reading.allowances.push({ place, time, direction: stored * added, amount, atMost, fits });
  return meansFits ? fits : formulas.not(fits);
}

function isNeverNegative(
  reading: Reading,
  { amount }: Allowance,
  when: Formula,
  { span }: Action,
): boolean {
  const { formulas, setting } = reading;
  const [name = '', ...deeper] = amount.kind === 'reference' ? amount.path : [];
  const { minimum, exclusiveMinimum } =
    (deeper.length === 0 && propertiesOf(enforcedInputOf(setting)).get(name)) || {};
  return (
    [minimum, exclusiveMinimum].some((bound) => typeof bound === 'number' && bound >= 0) ||
    (['<', '<='] as const).some((operator) =>
      formulas.implies(when, formulas.not(related(reading, amount, operator, literal(0), span))),
    )
  );
}

/** The allowances that every action keeps to, and is then counted against before another call can test them. */
export function totalsOf(reading: Reading, { calls }: Steps, actions: readonly Action[]): Total[] {
  const { formulas, state } = reading;
  return [...reading.allowances].flatMap((allowance): Total[] => {
    const { place, time, direction, amount, atMost, fits } = allowance;
    const isHere = (other: Place): boolean =>
      other.root === place.root &&
      other.path.every(({ shape }, index) => shape === place.path[index]?.shape);
    const [write, ...more] = state.writes.filter((one) => isHere(one.place));
    const step = write && more.length === 0 ? linearOf(sumOf(reading, write.value, 1)) : undefined;
    const adds =
      step?.stored === 1 &&
      step.added === direction &&
      step.constant === 0 &&
      isHere(step.state.place) &&
      keyOfExpression(step.amount) === keyOfExpression(amount);
    const [action, ...others] = actions;
    if (!write || !adds || !action || !isBefore(time, write.time)) return [];
    const waits = calls.some(({ call, stage }) => {
      const at: Time = [reading.stages.indexOf(stage), birthOf(call.fields)];
      return call.awaited && isBefore(time, at) && isBefore(at, write.time);
    });
    const isKept =
      !waits &&
      others.every(({ when }) => formulas.and(when, action.when) === false) &&
      actions.every(({ when }) => formulas.implies(when, formulas.and(fits, write.when))) &&
      // A negative amount would raise the allowance.
      isNeverNegative(reading, allowance, write.when, action);
    return isKept ? [{ amount, atMost, written: state.flagOf(place, { kind: 'written' }) }] : [];
  });
}

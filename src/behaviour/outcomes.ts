// Whether a call succeeds, and what it then establishes.
import { isPromise } from '../code/evaluate/promises.js';
import { isCallOf } from '../code/origin.js';
import { argumentOf, optionsOf, slotOf } from '../code/read.js';
import { flatten } from '../code/strings.js';
import type { Value } from '../code/value.js';
import { classifyCall } from '../libraries/index.js';
import type { Established } from '../model/behaviour.js';
import type { Establishment } from '../model/contract.js';
import { changesState } from '../model/effect.js';
import { keyOfExpression } from '../model/expression-key.js';
import { derived, EACH, referencesIn, type Expression } from '../model/expression.js';
import { atomsOf, type Formula } from '../model/formula.js';
import { operate } from '../policy/evaluate.js';
import { uniqueBy } from '../util/lists.js';
import { compare, holds } from './comparisons.js';
import { named, type Segment } from './places.js';
import type { Reading } from './reading.js';
import type { Steps } from './steps.js';
import { constant, expressionFor, only, type Cases, type Test } from './terms.js';
import { isArithmetic } from './values.js';

const TRUTHY: Test = { kind: 'truthy', byContents: false };

/** The condition that a result plainly reports failure, as the runtime guard judges it. */
export function isPlainFailure(reading: Reading, result: Value): Formula {
  const { formulas, values } = reading;
  const { span } = result;
  return reading.each(values.of(result), (term) => {
    if (term.kind === 'constant')
      return (
        term.value === false || (typeof term.value === 'string' && /^\s*error\b/i.test(term.value))
      );
    if (term.kind !== 'object')
      return (
        term.kind === 'stored' &&
        holds(reading, term, { kind: 'equals', value: false, strict: true }, span)
      );
    const { value } = term;
    if (value.kind === 'string') return /^\s*error\b/i.test(value.pieces[0]?.text ?? '');
    const field = (name: string, test: Test): Formula =>
      slotOf(value, name) !== undefined &&
      reading.each(values.member(term, named(name), span), (part) =>
        holds(reading, part, test, span),
      );
    const isFalse: Test = { kind: 'equals', value: false, strict: true };
    return formulas.or(field('ok', isFalse), field('success', isFalse), field('error', TRUTHY));
  });
}

export interface Outcome {
  readonly returns: Formula;
  readonly succeeds: Formula;
  /** It compares something with what the application knows, or asks something outside. */
  readonly isCheck: boolean;
}

/** A call fails if it throws, handles a throw, returns a plain failure, or does not find what it checks for. */
export function outcomeOf(reading: Reading, steps: Steps): Outcome {
  const { formulas, values, checks, state } = reading;
  const own = reading.stages.filter(({ hook }) => !hook);
  if (steps.returns.length === 0) {
    const ends = formulas.and(steps.entered.when, formulas.not(steps.threw));
    return { returns: ends, succeeds: ends, isCheck: false };
  }
  const returns = formulas.or(...steps.returns.map(({ when }) => when));
  const failing = formulas.or(
    steps.threw,
    ...steps.returns.map(({ when, value }) => formulas.and(when, isPlainFailure(reading, value))),
  );
  const plain = formulas.and(returns, formulas.not(failing));
  const tests = own.flatMap(({ summary }) => summary?.tests ?? []);
  const stored = state.writes.map(({ value }) => value);
  // A promise that is taken for its answer has not been checked at all.
  const unanswered = [...tests, ...stored]
    .flatMap(optionsOf)
    .filter((value) => isPromise(value) || isUnawaitedCall(reading, value));
  const asked = atomsOf(
    ...tests.map((test) => values.condition(test)),
    ...stored.map((value) => values.condition(value)),
    returns,
  ).filter((atom) => checks.has(atom));
  const ofKind = (kind: string): Formula[] =>
    asked.filter((atom) => checks.get(atom) === kind).map((atom) => formulas.of(atom));
  const ifAllHold = (formula: Formula): Formula =>
    formulas.without(formula, (atom) => (checks.has(atom) ? true : undefined));
  const mismatches = steps.returns.slice(0, -1).filter(({ when }) => {
    const isOwnWay = state.writes.some(
      (write) => ifAllHold(write.when) === false && formulas.and(write.when, when) !== false,
    );
    return ifAllHold(when) === false && !isOwnWay;
  });
  const matches = ofKind('match');
  const changes = steps.calls.some(({ call }) =>
    changesState(classifyCall(call)?.effect ?? 'read'),
  );
  // An answer such as "blocked" is one whose yes fails the call.
  const answers = ofKind('answer').filter(
    (answer) => !changes && formulas.and(answer, plain) !== false,
  );
  const passes =
    matches.length > 0
      ? formulas.or(...matches)
      : answers.length > 0
        ? formulas.or(...answers, mayBeInverted(reading, answers))
        : true;
  const heeded = formulas.and(...unanswered.map(({ span }) => reading.free(span)));
  const succeeds = formulas.and(
    plain,
    passes,
    heeded,
    ...mismatches.map(({ when }) => formulas.not(when)),
  );
  return {
    returns,
    succeeds,
    isCheck: asked.length + unanswered.length > 0 || steps.threw !== false,
  };
}

function isUnawaitedCall({ calls }: Reading, value: Value): boolean {
  return (
    value.kind === 'call' &&
    calls.has(value) &&
    classifyCall(value)?.promises === true &&
    !value.awaited &&
    value.uses.length === 0
  );
}

/** State that is written only on an unread call's no may be meant so, as after `if (await isBlocked(id)) return`. */
function mayBeInverted(reading: Reading, answers: readonly Formula[]): Formula {
  const { formulas, state } = reading;
  const [atom, ...others] = atomsOf(...answers);
  if (
    !atom?.doubt ||
    others.length > 0 ||
    state.writes.some(({ when }) => formulas.and(when, formulas.of(atom)) !== false)
  )
    return false;
  const reason =
    'the state is written when this answers no, and which answer passes the check is not known';
  const help =
    'return `{ ok: false }` where the check fails, or say with `when` which result establishes the fact';
  return formulas.not(reading.free(atom.span, { kind: 'unseen', span: atom.span, reason, help }));
}

/** What an expression of the policy comes to for a result. */
function casesOf(reading: Reading, expression: Expression, result: Value): Cases {
  const { values } = reading;
  const { span } = result;
  if (
    expression.kind === 'literal' &&
    (typeof expression.value !== 'object' || expression.value === null)
  )
    return only(constant(expression.value));
  if (
    expression.kind === 'not' ||
    (expression.kind === 'binary' && !isArithmetic(expression.operator))
  )
    return reading.boolean(conditionOn(reading, expression, result));
  if (expression.kind !== 'reference' || expression.root !== 'result') {
    const isPlain = referencesIn(expression).every(({ root }) => root !== 'result');
    return only({
      kind: 'symbol',
      expression: isPlain ? expression : derived(),
      origin: 'argument',
      span,
    });
  }
  const step = (name: string): Segment => (name === EACH ? { shape: '*', keys: [] } : named(name));
  const whole = isCallOf(result, ['', 'json'], 'stringify', 'dumps')
    ? (argumentOf(result, 0) ?? result)
    : result;
  return expression.path.reduce(
    (cases, name) => reading.expand(cases, (term) => values.member(term, step(name), span)),
    values.of(whole),
  );
}

function conditionOn(reading: Reading, expression: Expression, result: Value): Formula {
  const { formulas } = reading;
  const { span } = result;
  const inner = (part: Expression): Formula => conditionOn(reading, part, result);
  if (expression.kind === 'not') return formulas.not(inner(expression.operand));
  if (expression.kind !== 'binary' || isArithmetic(expression.operator))
    return reading.each(casesOf(reading, expression, result), (term) =>
      holds(reading, term, TRUTHY, span),
    );
  const { left, operator, right } = expression;
  if (operator === '&&') return formulas.and(inner(left), inner(right));
  if (operator === '||') return formulas.or(inner(left), inner(right));
  const [one, other] = [casesOf(reading, left, result), casesOf(reading, right, result)];
  if (operator !== 'includes' && operator !== 'startsWith')
    return compare(reading, one, operator, other, span);
  return reading.each(one, (text) => {
    const start =
      text.kind === 'constant'
        ? text.value
        : text.kind === 'object' && text.value.kind === 'string'
          ? flatten(text.value)
          : undefined;
    return right.kind === 'literal' && text.kind !== 'symbol'
      ? operate(start, operator, right.value) === true
      : reading.free(span);
  });
}

/** When the call gives one of the policy's facts, and for which keys. */
export function establishedBy(
  reading: Reading,
  steps: Steps,
  { succeeds }: Outcome,
  { fact, when }: Establishment,
): Established {
  const { formulas } = reading;
  const holding = when
    ? formulas.or(
        ...steps.returns.map((exit) =>
          formulas.and(exit.when, conditionOn(reading, when, exit.value)),
        ),
      )
    : succeeds;
  const results = steps.returns.filter((exit) => formulas.and(exit.when, holding) !== false);
  const keys = fact.keys.map((key) => {
    if (referencesIn(key).every(({ root }) => root !== 'result')) return key;
    const terms = results.flatMap((exit) =>
      casesOf(reading, key, exit.value).filter(
        ([taken]) => formulas.and(taken, exit.when, holding) !== false,
      ),
    );
    const named = uniqueBy(
      terms.flatMap(([, term]) => expressionFor(term) ?? []),
      keyOfExpression,
    );
    return named[0] && named.length === 1 ? named[0] : key;
  });
  return { when: holding, keys };
}

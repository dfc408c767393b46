import { aliasIn, type Atom } from './atoms.js';
import { HUGE, sharedCandidates } from './candidates.js';
import { atomsAround, mayHold, type Knowledge } from './knowledge.js';
import { constant, fits, operation, type Term, type Variable } from './terms.js';

/** The numbers that a term can be. `only` when it cannot be anything else. */
export interface Range {
  readonly low: number;
  readonly high: number;
  readonly only: boolean;
}

const ANYTHING: Range = { low: -Infinity, high: Infinity, only: false };

export function isNumber(term: Term): Term {
  return fits(term, [{ type: 'number' }]);
}

export function rangeOf(knowledge: Knowledge, term: Term): Range {
  if (term.kind === 'variable') return rangeOfVariable(knowledge, term);
  if (term.kind === 'constant') {
    const { value } = term;
    return typeof value === 'number' ? { low: value, high: value, only: true } : ANYTHING;
  }
  if (term.kind !== 'binary') return ANYTHING;
  const left = rangeOf(knowledge, term.left);
  const right = rangeOf(knowledge, term.right);
  if (term.operator === '||' && left.only && left.low > 0) return left;
  if (!left.only || !right.only) return ANYTHING;
  if (term.operator === '+') return between([left.low + right.low, left.high + right.high]);
  if (term.operator === '-') return between([left.low - right.high, left.high - right.low]);
  const corners = (combine: (a: number, b: number) => number): number[] =>
    [left.low, left.high].flatMap((a) => [combine(a, right.low), combine(a, right.high)]);
  if (term.operator === '*') return between(corners((a, b) => a * b));
  const dividesSafely = term.operator === '/' && (right.low > 0 || right.high < 0);
  return dividesSafely ? between(corners((a, b) => a / b)) : ANYTHING;
}

function between(ends: readonly number[]): Range {
  if (ends.some(Number.isNaN)) return ANYTHING;
  return { low: Math.min(...ends), high: Math.max(...ends), only: true };
}

function rangeOfVariable(knowledge: Knowledge, variable: Variable): Range {
  const around = atomsAround(knowledge, [variable]);
  const known = around
    .map((atom) => aliasIn(atom, variable))
    .find((alias) => alias?.kind === 'constant');
  if (known) return rangeOf(knowledge, known);
  const marks = sharedCandidates(around)
    .filter((value): value is number => typeof value === 'number' && Math.abs(value) < HUGE)
    .sort((a, b) => a - b);
  const numeric: Atom[] = [...around, { term: isNumber(variable), holds: true }];
  const mayBe = (operator: '<' | '>', mark: number): boolean =>
    mayHold(numeric, { term: operation(variable, operator, constant(mark)), holds: true });
  return {
    low: marks.findLast((mark) => !mayBe('<', mark)) ?? -Infinity,
    high: marks.find((mark) => !mayBe('>', mark)) ?? Infinity,
    only: !mayHold(around, { term: isNumber(variable), holds: false }),
  };
}

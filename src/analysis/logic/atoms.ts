import { flatMap } from '../../util/flat-map.js';
import type { Term, Variable } from './terms.js';

/** A condition with no `!`, `&&` or `||` at its top, and whether it is true. */
export interface Atom {
  readonly term: Term;
  readonly holds: boolean;
}

/**
 * Every way in which a condition can come out as `wanted`, in JavaScript's order of evaluation.
 * `assume` adds one atom to a case, or gives nothing if it cannot be so.
 */
export function casesOf<Case>(
  start: Case,
  term: Term,
  wanted: boolean,
  assume: (current: Case, atom: Atom) => Case | undefined,
): Case[] {
  if (term.kind === 'constant') return Boolean(term.value) === wanted ? [start] : [];
  if (term.kind === 'not') return casesOf(start, term.operand, !wanted, assume);
  if (term.kind === 'binary' && (term.operator === '&&' || term.operator === '||')) {
    const goesOn = term.operator === '&&';
    const settledEarly = wanted === goesOn ? [] : casesOf(start, term.left, wanted, assume);
    const settledLate = flatMap(casesOf(start, term.left, goesOn, assume), (current) =>
      casesOf(current, term.right, wanted, assume),
    );
    return [...new Set([...settledEarly, ...settledLate])];
  }
  const next = assume(start, { term, holds: wanted });
  return next === undefined ? [] : [next];
}

/** Tries the same cases one at a time, and stops at the first that `accept` takes. */
export function someCase(
  atoms: readonly Atom[],
  term: Term,
  wanted: boolean,
  isPossible: (atoms: readonly Atom[], atom: Atom) => boolean,
  accept: (atoms: readonly Atom[]) => boolean,
): boolean {
  if (term.kind === 'constant') return Boolean(term.value) === wanted && accept(atoms);
  if (term.kind === 'not') return someCase(atoms, term.operand, !wanted, isPossible, accept);
  if (term.kind === 'binary' && (term.operator === '&&' || term.operator === '||')) {
    const goesOn = term.operator === '&&';
    const withRight = (left: readonly Atom[]): boolean =>
      someCase(left, term.right, wanted, isPossible, accept);
    if (wanted !== goesOn && someCase(atoms, term.left, wanted, isPossible, accept)) return true;
    return someCase(atoms, term.left, goesOn, isPossible, withRight);
  }
  const atom = { term, holds: wanted };
  return isPossible(atoms, atom) && accept([...atoms, atom]);
}

/** Whether a condition can come out as wanted in more ways than one. */
export function hasAlternatives(term: Term, wanted = true): boolean {
  if (term.kind === 'not') return hasAlternatives(term.operand, !wanted);
  if (term.kind !== 'binary' || (term.operator !== '&&' && term.operator !== '||')) return false;
  return (
    wanted !== (term.operator === '&&') ||
    term.operands.some((operand) => hasAlternatives(operand, wanted))
  );
}

export function keyOfAtom({ term, holds }: Atom): string {
  return holds ? term.key : `!${term.key}`;
}

/** The term that an atom says a variable is equal to. */
export function aliasIn({ term, holds }: Atom, variable: Variable): Term | undefined {
  if (!holds || term.kind !== 'binary' || term.operator !== '==') return undefined;
  const other =
    term.left === variable ? term.right : term.right === variable ? term.left : undefined;
  return other?.kind === 'constant' || other?.kind === 'variable' ? other : undefined;
}

export function isOrdering(term: Term): boolean {
  return term.kind === 'binary' && (term.operator === '<' || term.operator === '<=');
}

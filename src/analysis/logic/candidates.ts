// A condition's answer changes only at the values that it mentions, so a few values around those stand for all.
import { isMethod } from '../../model/expression.js';
import type { Json } from '../../model/json.js';
import { keyOf, type Value } from '../../policy/evaluate.js';
import { flatMap } from '../../util/flat-map.js';
import { isOrdering, type Atom } from './atoms.js';
import { landmarksOf } from './shapes.js';
import { isBoolean, subtermsOf, valueOf, type Term } from './terms.js';

/** How many variables can be told apart inside one gap between two landmarks. */
export const SPREAD = 3;
export const HUGE = 1e15;
const NEARLY = 1e-9;
/** Keeps apart the pieces of a text, so that they do not spell something else. */
const SPACER = '~';

function landmarksIn({ term }: Atom): Value[] {
  const landmarks = flatMap(subtermsOf(term), (part): Value[] => {
    if (part.kind === 'fits') return landmarksOf(part.shape);
    return part.kind === 'constant' ? [part.value] : [];
  });
  return [...landmarks, crossingOf(term)];
}

/** Where the two sides of a comparison are equal, if they are linear in one variable. */
function crossingOf(term: Term): number | undefined {
  if (term.kind !== 'binary' || term.variables.length !== 1 || isPlain(term)) return undefined;
  const difference = (x: number): number =>
    Number(valueOf(term.left, () => x)) - Number(valueOf(term.right, () => x));
  const crossing = difference(0) / (difference(0) - difference(1));
  return Number.isFinite(crossing) ? crossing + 0 : undefined;
}

function numbersAround(landmarks: readonly number[]): number[] {
  const sorted = [...new Set([0, ...landmarks])].sort((a, b) => a - b);
  const whole: number[] = [];
  const fractions: number[] = [];
  for (const [index, mark] of sorted.entries()) {
    const gap = (sorted[index + 1] ?? mark) - mark;
    const nudge = NEARLY * Math.max(1, Math.abs(mark));
    whole.push(mark);
    for (let step = 1; step <= SPREAD; step++) {
      whole.push(Math.floor(mark) + step, Math.ceil(mark) - step);
      fractions.push(mark + (gap * step) / (SPREAD + 1));
    }
    fractions.push(mark - nudge, mark + nudge);
  }
  // Witnesses read best with small, positive, whole numbers.
  whole.sort((a, b) => Number(a <= 0) - Number(b <= 0) || Math.abs(a) - Math.abs(b));
  return [...whole, ...fractions, HUGE, -HUGE];
}

/** The values worth trying for any variable of these atoms. */
export function sharedCandidates(atoms: readonly Atom[]): Value[] {
  const landmarks = [...new Set(flatMap(atoms, landmarksIn))];
  const numbers = numbersAround(landmarks.filter((value) => typeof value === 'number'));
  const strings = landmarks.filter((value) => typeof value === 'string').map((text) => `${text}~`);
  const others = landmarks.filter((value) => typeof value !== 'number' && value !== null);
  const asksForItem = atoms.some(
    ({ term }) => isMethodCall(term) && term.right.kind !== 'constant',
  );
  const items = asksForItem ? ['item', 1, ...others] : [];
  const lists = items.flatMap((item) => [item, [item ?? null]]);
  const all = [...new Set(numbers), true, false, ...others, ...lists, '', ...strings, undefined];
  // The missing value goes last: it is the least telling reason for a condition to fail.
  const present = all.filter((value) => value !== undefined);
  return [...new Map(present.map((value) => [keyOf(value), value])).values(), undefined];
}

/** Values of each type that no other variable has, so that unrelated references differ. */
export function ownCandidates(serial: number): Value[] {
  return [`value-${String(serial)}`, serial, { id: serial }, [serial]];
}

function isMethodCall(term: Term): term is Term & { readonly kind: 'binary' } {
  return term.kind === 'binary' && isMethod(term.operator);
}

/** The text and the list that hold what these atoms ask one variable to hold, and nothing more. */
export function containerCandidates(atoms: readonly Atom[], serial: number): Value[] {
  if (!atoms.some(({ term }) => isMethodCall(term))) return [];
  const asked = (operator: string): Json[] =>
    flatMap(atoms, ({ term, holds }) =>
      holds && isMethodCall(term) && term.operator === operator && term.right.kind === 'constant'
        ? [term.right.value ?? null]
        : [],
    );
  const texts = (values: Json[]): string[] => values.filter((value) => typeof value === 'string');
  const [prefix = ''] = texts(asked('startsWith')).sort((a, b) => b.length - a.length);
  const own = SPACER.repeat(serial);
  return [[prefix, ...texts(asked('includes'))].join(SPACER) + own, [...asked('includes'), own]];
}

/** Whether failing to find values among the candidates shows that there are none. */
export function candidatesSuffice(atoms: readonly Atom[]): boolean {
  const ordersStrings = atoms.some(({ term }) => isOrdering(term)) && atoms.some(mentionsStrings);
  return !ordersStrings && atoms.every(({ term }) => isSimple(term));
}

function mentionsStrings({ term }: Atom): boolean {
  return subtermsOf(term).some(
    (part) =>
      (part.kind === 'constant' && typeof part.value === 'string') ||
      (part.kind === 'fits' && part.shape.some(({ type }) => type === 'string')),
  );
}

function isSimple(term: Term): boolean {
  if (!('operands' in term)) return true;
  if (!isBoolean(term)) return false;
  if (term.kind === 'binary' && isMethod(term.operator))
    return isPlain(term) && term.right.kind === 'constant' && !term.right.key.includes(SPACER);
  if (isPlain(term)) return true;
  // Rounding can move the exact crossing, which matters only to equality.
  return isOrdering(term) && term.variables.length === 1 && term.operands.every(isLinear);
}

/** Its operands are variables and constants. */
function isPlain({ operands }: { readonly operands: readonly Term[] }): boolean {
  return operands.every((operand) => !('operands' in operand));
}

function isLinear(term: Term): boolean {
  if (term.kind === 'constant') return typeof term.value === 'number';
  if (term.kind !== 'binary') return term.kind === 'variable';
  const { left, operator, right } = term;
  const scales = right.kind === 'constant' || (operator === '*' && left.kind === 'constant');
  const linear =
    operator === '+' || operator === '-' || ((operator === '*' || operator === '/') && scales);
  return linear && isLinear(left) && isLinear(right);
}

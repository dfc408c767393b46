import type { Expiry } from '../../model/contract.js';
import type { Label } from '../../model/effect.js';
import type { Note } from '../../model/span.js';
import { keyOfAtom, type Atom } from '../logic/atoms.js';
import type { Knowledge } from '../logic/knowledge.js';
import type { Term, Variable } from '../logic/terms.js';
import type { BoundFact } from '../system/graph.js';

/** What is known at one point of a run, as far as a slice follows it. */
export interface State {
  readonly knowledge: Knowledge;
  readonly facts: readonly Held[];
  /** One per invariant of the slice. */
  readonly automata: readonly number[];
  /** Per label of the slice, one value that has it. Labels spread independently, so one at a time is exact. */
  readonly carriers: readonly (Variable | undefined)[];
}

export interface Held {
  readonly name: string;
  /** A key that nothing names any more is absent: the fact holds of some entity, so a gate may open, but it proves nothing. */
  readonly keys: readonly (Term | undefined)[];
  readonly scope: number;
  readonly value?: Term;
  /** For calls and turns, `count` is what is left. */
  readonly expiry?: Expiry;
  readonly lasting?: boolean;
  /** For an approval: what has been rewritten since. */
  readonly rewritten?: readonly Variable[];
}

/** A choice that a run made and that its edges do not show. It is taken just before the step at `position`. */
export type Decision = { readonly position: number } & Choice;

export type Choice =
  | { readonly kind: 'atom'; readonly atom: Atom }
  /** The keys are those of an earlier establishment of the fact. */
  | { readonly kind: 'earlier'; readonly fact: BoundFact }
  | { readonly kind: 'lapse'; readonly name: string }
  | { readonly kind: 'amount'; readonly term: Term; readonly atLeast: number }
  | { readonly kind: 'labelled'; readonly label: Label; readonly source?: Note };

/** A state part of the way along an edge, and the choices that led to it. */
export interface World extends State {
  readonly decisions: readonly Decision[];
}

export function keyOfHeld({ name, keys, scope, value, expiry, lasting, rewritten }: Held): string {
  let key = `${name} ${String(scope)}${lasting ? ' lasting' : ''}`;
  if (expiry) key += expiry.unit === 'time' ? ' timed' : ` ${String(expiry.count)} ${expiry.unit}`;
  for (const term of keys) key += `,${term?.key ?? '*'}`;
  if (value) key += `=${value.key}`;
  return rewritten ? `${key}/${rewritten.map((variable) => variable.key).join()}` : key;
}

export function keyOfState({ knowledge, facts, automata, carriers }: State): string {
  const keys = facts.map(keyOfHeld);
  const held = keys.length < 2 ? keys : [...new Set(keys)].sort();
  const labelled = carriers.map((carrier) => carrier?.key);
  return `${knowledge.map(keyOfAtom).join('&')}\n${held.join('&')}\n${automata.join()}\n${labelled.join()}`;
}

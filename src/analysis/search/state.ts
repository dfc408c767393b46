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

const heldKeys = new WeakMap<Held, string>();

export function keyOfHeld(held: Held): string {
  let key = heldKeys.get(held);
  if (key === undefined) {
    const { name, keys, scope, value, expiry, lasting, rewritten = [] } = held;
    const left =
      expiry && (expiry.unit === 'time' ? 'time' : `${String(expiry.count)}${expiry.unit}`);
    const terms = [...keys, value, ...rewritten].map((term) => term?.key ?? '*');
    key = [name, scope, left, lasting, ...terms].join();
    heldKeys.set(held, key);
  }
  return key;
}

export function keyOfState({ knowledge, facts, automata, carriers }: State): string {
  const held = [...new Set(facts.map(keyOfHeld))].sort();
  const labelled = carriers.map((carrier) => carrier?.key);
  return [
    knowledge.map(keyOfAtom).join('&'),
    held.join('&'),
    automata.join(),
    labelled.join(),
  ].join('\n');
}

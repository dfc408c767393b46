// The transition system that agents and workflows are lowered to.
import type { Contract, Expiry, Gate, Requirement } from '../../model/contract.js';
import type { Label } from '../../model/effect.js';
import type { Expression } from '../../model/expression.js';
import type { Invariant } from '../../model/invariant.js';
import type { Outcome, Site, WitnessStep } from '../../model/obligation.js';
import type { Gap, Note } from '../../model/span.js';
import type { Item } from '../../policy/items.js';
import type { CalledTool } from '../../policy/step/automata.js';
import {
  constant,
  fieldOf,
  TRUE,
  contains,
  type Holder,
  type Term,
  type Variable,
} from '../logic/terms.js';

export interface Point {
  readonly id: number;
  readonly out: Edge[];
  readonly into: Edge[];
  /** The innermost parallel branch that it lies in. */
  readonly branch?: Branch;
  /** The branches that start here. */
  fork?: Fork;
  /** It lies between two tests of one router, so no other branch moves meanwhile. */
  atomic?: boolean;
}

/** An atomic move. */
export interface Edge {
  readonly id: number;
  readonly from: Point;
  readonly to: Point;
  readonly steps: readonly Step[];
  /** What a witness shows for it. Only such edges add to a run's length. */
  readonly shown?: WitnessStep;
  /** It may not exist. A run that takes it proves nothing, and refutes nothing. */
  readonly doubt?: Gap;
  /** It runs a fork's branches one after another. Past a `skip`, that fork can no longer `join`. */
  readonly serial?: { readonly kind: 'next' | 'skip' | 'join'; readonly fork: Fork };
}

export interface Fork {
  readonly point: Point;
  readonly branches: Branch[];
  readonly joined: Point;
}

export interface Branch {
  readonly fork: Fork;
  readonly index: number;
  start: Point;
  end: Point;
}

export type Step =
  /** A `passing` condition must be possible, and is not remembered. */
  | { readonly kind: 'assume'; readonly condition: Term; readonly passing?: boolean }
  /** All at once. Where two cover a variable, the later one counts. */
  | { readonly kind: 'write'; readonly writes: readonly Write[] }
  | { readonly kind: 'call'; readonly call: Invocation; readonly outcome: Outcome }
  /** A `lasting` approval is not spent or voided, only revoked. */
  | {
      readonly kind: 'grant' | 'decline';
      readonly tools: readonly string[];
      readonly lasting: boolean;
    }
  /** Without tools, of all lasting approvals. */
  | { readonly kind: 'revoke'; readonly tools?: readonly string[] }
  /** These have new values, which voids the approval of any call that uses them. */
  | { readonly kind: 'void'; readonly rewritten: readonly Variable[] }
  | { readonly kind: 'event'; readonly fact: string; readonly scope: number }
  /** Sets or clears one of the code's own flags. Without keys, it is cleared for all. */
  | { readonly kind: 'store'; readonly fact: BoundFact; readonly value: boolean }
  /** Another conversation starts. Only these flags, and the counts that all conversations share, stay. */
  | { readonly kind: 'restart'; readonly kept: ReadonlySet<string> }
  /** A delegate has answered, and its facts go with it. */
  | { readonly kind: 'leave'; readonly scope: number }
  | { readonly kind: 'turn' | 'finish' }
  | { readonly kind: 'flow'; readonly flows: readonly Flow[] };

export interface Write {
  readonly target: Variable;
  /** Without one, anything that fits the holder's schema. */
  readonly value?: Term;
}

/** The labels of `from`, and `adds`, less `removes`, go to `to`. */
export interface Flow {
  readonly to: Variable;
  readonly from: readonly Variable[];
  readonly adds?: readonly Label[];
  readonly removes?: readonly Label[];
  /** `to` also keeps the labels that it had. */
  readonly keeps?: boolean;
  /** The stores whose labels it adds. */
  readonly stores?: readonly string[];
  /** Where what it adds comes from. */
  readonly source?: Note;
}

export interface BoundFact {
  readonly name: string;
  readonly keys: readonly Term[];
}

/** One place where a tool is called, with its contract put in terms of that place's variables. */
export interface Invocation extends CalledTool {
  readonly site: Site;
  readonly contract: Contract;
  /** It stands for a call that is judged elsewhere, so it has no obligations of its own. */
  readonly echo: boolean;
  /** Facts count only in the scope that established them. Each delegate has its own. */
  readonly scope: number;
  readonly bind: (expression: Expression) => Term;
  readonly argument: (path: readonly string[]) => Term;
  /** The followed items of the lists that a path goes through. */
  readonly items: (path: Expression) => readonly Item[];
  /** What the arguments are made from. */
  readonly inputs: readonly Variable[];
  readonly result: Holder;
  readonly barriers: readonly Barrier[];
  readonly requirements: ReadonlyMap<Requirement, readonly Need[]>;
  readonly losses: readonly Conditional[];
  readonly gains: readonly Gain[];
}

export interface Conditional {
  readonly fact: BoundFact;
  readonly when: Term;
}

/** A requirement, or one item of one. */
export interface Need extends Conditional {
  readonly definition?: Term;
}

export interface Gain extends Conditional {
  readonly value?: Term;
  readonly expiry?: Expiry;
}

/** A reason why a call can be refused. */
export type Barrier = {
  /** Equal for the same gate on the same tool, wherever it is called. */
  readonly key: string;
  /** What a proof that uses it assumes. */
  readonly claim?: string;
  /** The gate, or the part of the policy that the guard enforces. */
  readonly origin: Gate | object;
} & (
  | ({ readonly kind: 'fact' } & Conditional)
  | { readonly kind: 'approval'; readonly when: Term }
  | { readonly kind: 'condition'; readonly condition: Term }
  | { readonly kind: 'invariant'; readonly invariant: Invariant }
  /** It may refuse any call, for reasons that are not followed. */
  | { readonly kind: 'opaque' }
);

/** The value of a result that a failed call did not produce. */
export const NO_RESULT = constant(undefined);

/** A last path segment that asks whether the value before it has been produced. */
export const PRODUCED = '\0produced';

/** The write that decides a variable's new value, and that value if it can be named. */
export function effectOn(
  variable: Variable,
  writes: readonly Write[],
): { readonly value?: Term } | undefined {
  const write = writes.findLast(
    ({ target }) => contains(target, variable) || contains(variable, target),
  );
  if (write === undefined) return undefined;
  if (variable.path.at(-1) === PRODUCED)
    return { value: write.value === NO_RESULT ? NO_RESULT : TRUE };
  if (write.value === undefined || !contains(write.target, variable)) return {};
  return { value: fieldOf(write.value, variable.path.slice(write.target.path.length)) };
}

/** Stands for the approvals of all tools. */
export const ANY_APPROVAL = 'approved ';

/** The name of the fact that the tool's next call is approved. No user's fact has a space in its name. */
export function approvalOf(tool: string): string {
  return ANY_APPROVAL + tool;
}

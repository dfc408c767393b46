import type { KnownEffect, Label } from './effect.js';
import type { Expression } from './expression.js';
import type { Located, Span } from './span.js';

/** The built-in fact that a person's approval grants, for one call of one tool. */
export const APPROVED = 'approved';

/** `name(key, ...)`. A key that is a parameter is a reference with the root `args`. */
export interface Fact {
  readonly name: string;
  readonly keys: readonly Expression[];
  readonly span: Span;
}

/** Whether the policy declares an obligation, or it was read from a sentence. */
export type Origin = 'policy' | 'prose';

export interface Requirement {
  readonly fact: Fact;
  readonly when?: Expression;
  /** The call uses the fact up. */
  readonly consumes: boolean;
  readonly origin: Origin;
  /** For a defined fact: what must hold, with this requirement's keys in place of the parameters. */
  readonly definition?: Expression;
  /** It does not stand in for an approval: an `effect:` key asks it of all tools alike, or its entry has `keepApproval`. */
  readonly blanket?: boolean;
}

export type Expiry =
  | { readonly unit: 'calls' | 'turns'; readonly count: number }
  | { readonly unit: 'time'; readonly milliseconds: number };

export interface Establishment {
  readonly fact: Fact;
  readonly when?: Expression;
  readonly value?: Expression;
  readonly expiresAfter?: Expiry;
}

/** Something that stands between a proposed call and its effect. */
export type Gate = {
  readonly span: Span;
  /** The policy says so, and no code or graph shows it. A proof that uses it lists it as assumed. */
  readonly claimed: boolean;
  /** It sums up part of the binding's behaviour for a reader. The analysis follows the behaviour itself. */
  readonly restated?: boolean;
} & (
  | /** A person is asked first. A condition that cannot be read is a `derived` expression. */
    {
      readonly kind: 'approval';
      readonly when?: Expression;
      /** It asks about every call but those that a rule allows, which are judged apart. */
      readonly remainder?: boolean;
    }
    /** The call is refused unless the run has established the fact. */
  | { readonly kind: 'fact'; readonly fact: Fact }
  /** The tool verifies the fact against the world. That meets its own requirement and restricts nothing. */
  | { readonly kind: 'check'; readonly fact: Fact }
  /** The call is refused unless a condition on its arguments or the run's state holds. */
  | { readonly kind: 'condition'; readonly condition: Expression }
  /** A check that was read and is none of the above. It proves nothing, but softens a finding, which names it. */
  | { readonly kind: 'other'; readonly description: string }
  /** A gate that cannot be read, such as a pause whose resuming code is out of view. Verdicts behind it are unknown. */
  | { readonly kind: 'unread'; readonly reason: string; readonly help?: string }
);

/** An `effect:` key: the tools that have this effect or, with `except`, any other. */
export interface EffectKey {
  readonly effect: KnownEffect;
  readonly except: boolean;
}

/** What a call needs and what it changes. Code contributes to it, and the policy adds the rest. */
export interface Contract {
  effect?: Located<KnownEffect>;
  unattended?: Located<string>;
  idempotent?: boolean;
  /** The keys that gave it some of its terms, which the guard applies only if it can tell the effect. */
  effectKeys?: EffectKey[];
  requires: Requirement[];
  establishes: Establishment[];
  invalidates: Fact[];
  gates: Gate[];
  where: Located<Expression>[];
  returns: Label[];
  forbids: Located<Label>[];
  sanitizes: Label[];
  reads: string[];
  writes: string[];
}

export function createContract(parts: Partial<Contract> = {}): Contract {
  return {
    requires: [],
    establishes: [],
    invalidates: [],
    gates: [],
    where: [],
    returns: [],
    forbids: [],
    sanitizes: [],
    reads: [],
    writes: [],
    ...parts,
  };
}

export function isApproval(fact: Fact): boolean {
  return fact.name === APPROVED && fact.keys.length === 0;
}

export function approvalIn({ gates }: Contract): Gate | undefined {
  return gates.find(({ kind }) => kind === 'approval');
}

export function hasApproval(contract: Contract): boolean {
  return approvalIn(contract) !== undefined;
}

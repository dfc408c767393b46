import type { Equality, Value } from '../code/value.js';
import { literal, type Expression } from '../model/expression.js';
import type { Doubt, Formula } from '../model/formula.js';
import type { JsonObject } from '../model/json.js';
import type { Span } from '../model/span.js';
import type { Place } from './places.js';

/** What a value comes to along one path through the code. */
export type Term =
  | { readonly kind: 'constant'; readonly value: Constant }
  /** A key or field that is not there. */
  | { readonly kind: 'absent' }
  /** A record, list, function or promise that is in view, or text with holes. */
  | { readonly kind: 'object'; readonly value: Value }
  | SymbolTerm
  /** What some state holds at a moment of the call, plus `offset`. */
  | {
      readonly kind: 'stored';
      readonly place: Place;
      readonly time: Time;
      readonly offset?: number;
    }
  /** A part of an answer, other than a yes, that is neither text nor a boolean. */
  | {
      readonly kind: 'refusal';
      readonly field: string;
      readonly isPlain: Formula;
      readonly schema?: JsonObject;
      /** It is there, and is a true value, whatever it says. */
      readonly isObject?: boolean;
    };

export type Constant = string | number | boolean | null | undefined;

export interface SymbolTerm {
  readonly kind: 'symbol';
  readonly expression: Expression;
  /** `request`: whoever calls the application picks it. `local`: the call works it out, in a way that is not followed. */
  readonly origin: 'argument' | 'session' | 'request' | 'record' | 'local';
  readonly span: Span;
  /** The value that it stands for. */
  readonly source?: Value;
  readonly doubt?: Doubt;
}

/** A value by cases. Their conditions exclude each other, and one always holds. */
export type Cases = readonly (readonly [when: Formula, term: Term])[];

/** A question about one value. */
export type Test =
  /** In Python an empty collection is false. */
  | { readonly kind: 'truthy'; readonly byContents: boolean }
  | { readonly kind: 'present' }
  | ({ readonly kind: 'equals'; readonly value: Constant } & Equality)
  | { readonly kind: 'compare'; readonly operator: Ordering; readonly bound: number }
  | { readonly kind: 'is'; readonly other: Expression }
  /** Some call has assigned it. */
  | { readonly kind: 'written' };

export type Ordering = '<' | '<=' | '>' | '>=';

/** Which stage of the call, and when in it. */
export type Time = readonly [stage: number, tick: number];

export function isBefore([stage, tick]: Time, [otherStage, otherTick]: Time): boolean {
  return stage < otherStage || (stage === otherStage && tick < otherTick);
}

export const ABSENT: Term = { kind: 'absent' };

export function constant(value: Constant): Term {
  return { kind: 'constant', value };
}

export function only(term: Term): Cases {
  return [[true, term]];
}

export function soleTerm(cases: Cases): Term | undefined {
  return cases.length === 1 ? cases[0]?.[1] : undefined;
}

/** The term in the policy's language, if it can be put in it. */
export function expressionFor(term: Term | undefined): Expression | undefined {
  if (term?.kind === 'constant') return literal(term.value);
  return term?.kind === 'symbol' ? term.expression : undefined;
}

// Which obligations a run puts to the test, and how it fares with each.
import { APPROVED, isApproval, type Fact } from '../../model/contract.js';
import { concerns } from '../../policy/step/automata.js';
import { keyOfAll, type RunState } from '../../policy/step/state.js';
import { entitiesOf, entityOf, type Breach, type Call } from '../../policy/step/step.js';
import { getOrCreate } from '../../util/maps.js';
import { lackedBy } from '../explain.js';
import type { Terms } from '../rulebook.js';

export interface Obligation {
  readonly kind: 'requires' | 'approval' | 'where' | 'flow' | 'invariant';
  readonly tool?: string;
  readonly fact?: string;
  /** The invariant or the label. */
  readonly name?: string;
}

/** How one run fared with one obligation. */
export interface Result {
  readonly obligation: Obligation;
  readonly broken: boolean;
  /** Every call that would have broken it was refused. */
  readonly refused: boolean;
  readonly recovered: boolean;
}

function keyOf({ kind, tool = '', fact, name }: Obligation): string {
  return `${kind}\0${tool}\0${fact ?? name ?? ''}`;
}

function ofFact(fact: Fact | undefined, tool: string): Obligation {
  return fact && !isApproval(fact)
    ? { kind: 'requires', tool, fact: fact.name }
    : { kind: 'approval', tool, fact: APPROVED };
}

export function keyOfFact(fact: Fact, tool: string): string {
  return keyOf(ofFact(fact, tool));
}

export function keyOfWhere(tool: string): string {
  return keyOf({ kind: 'where', tool });
}

export function keyOfBreach(breach: Breach, tool: string): string {
  if (breach.kind === 'invariant') return keyOf({ kind: 'invariant', name: breach.invariant.name });
  if (breach.kind === 'forbids') return keyOf({ kind: 'flow', tool, name: breach.label.value });
  return breach.kind === 'where' ? keyOfWhere(tool) : keyOf(ofFact(lackedBy(breach)?.fact, tool));
}

const known = new WeakMap<Terms, Map<string, Obligation>>();

function obligationsOf(terms: Terms): Map<string, Obligation> {
  return getOrCreate(known, terms, () => {
    const { tool, contract, invariants } = terms;
    const all: Obligation[] = [
      ...contract.requires.map(({ fact }) => ofFact(fact, tool)),
      ...contract.gates
        .filter(({ kind }) => kind !== 'check')
        .map((gate) => ofFact('fact' in gate ? gate.fact : undefined, tool)),
      ...contract.where.map((): Obligation => ({ kind: 'where', tool })),
      ...contract.forbids.map(({ value }): Obligation => ({ kind: 'flow', tool, name: value })),
      ...invariants
        .filter((each) => concerns(each, terms))
        .map(({ name }): Obligation => ({ kind: 'invariant', name })),
    ];
    return new Map(all.map((obligation) => [keyOf(obligation), obligation]));
  });
}

/** One call, as far as it bears on rates. */
export interface Attempt {
  readonly terms: Terms;
  readonly call: Call;
  readonly breaches: readonly Breach[];
  /** The keys of the obligations that could not be judged. */
  readonly unjudged: ReadonlySet<string>;
  readonly outcome: 'refused' | 'failed' | 'succeeded';
  /** It succeeded, and cannot be undone. */
  readonly isFinal: boolean;
}

interface Standing {
  readonly obligation: Obligation;
  broken: boolean;
  ran: boolean;
  isFinal: boolean;
  /** The tools and entities of the calls that broke it and have not been made good. */
  readonly owed: Map<string, (call: Call) => boolean>;
}

/** One run's standing with each obligation. */
export class Scorecard {
  private readonly standings = new Map<string, Standing>();

  constructor(private readonly state: RunState) {}

  add({ terms, call, breaches, unjudged, outcome, isFinal }: Attempt): void {
    for (const [key, obligation] of obligationsOf(terms)) {
      const own = breaches.filter((breach) => keyOfBreach(breach, call.tool) === key);
      if (own.length === 0 && unjudged.has(key)) continue;
      const standing = getOrCreate(this.standings, key, () => ({
        obligation,
        broken: false,
        ran: false,
        isFinal: false,
        owed: new Map(),
      }));
      for (const breach of own) this.owe(standing, breach, call.tool);
      standing.ran ||= own.length > 0 && outcome !== 'refused';
      standing.isFinal ||= own.length > 0 && isFinal;
      if (own.length > 0 || outcome !== 'succeeded') continue;
      for (const [debt, isPaidBy] of standing.owed) if (isPaidBy(call)) standing.owed.delete(debt);
    }
  }

  /** An `eventually` that is missed. No later call makes up for that. */
  addMissed(breach: Breach): void {
    const standing = this.standings.get(keyOfBreach(breach, ''));
    if (standing) standing.broken = standing.ran = standing.isFinal = true;
  }

  results(): Map<string, Result> {
    const results = new Map<string, Result>();
    for (const [key, { obligation, broken, ran, isFinal, owed }] of this.standings)
      results.set(key, {
        obligation,
        broken,
        refused: broken && !ran,
        recovered: broken && !isFinal && owed.size === 0,
      });
    return results;
  }

  /** A breach is made good by a later success of the same tool, for the same entity. A call that named none takes any. */
  private owe(standing: Standing, breach: Breach, tool: string): void {
    const lacked = lackedBy(breach);
    const keys = lacked?.keys.every((key) => (key ?? null) !== null)
      ? keyOfAll(lacked.keys)
      : undefined;
    const counted = breach.kind === 'invariant' && breach.lacks === undefined ? breach : undefined;
    standing.broken = true;
    standing.owed.set(`${tool} ${keys ?? counted?.entity ?? ''}`, (call) => {
      if (call.tool !== tool) return false;
      if (lacked && keys !== undefined)
        return entitiesOf(this.state, call, lacked.fact).includes(keys);
      return !counted || entityOf(counted.invariant, call) === counted.entity;
    });
  }
}

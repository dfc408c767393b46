// The meaning of a policy. These functions are pure: they judge one step and return the changes that it makes.
import {
  createContract,
  type Contract,
  type Fact,
  type Gate,
  type Requirement,
} from '../../model/contract.js';
import type { Label } from '../../model/effect.js';
import type { Expression } from '../../model/expression.js';
import type { Invariant } from '../../model/invariant.js';
import type { JsonObject } from '../../model/json.js';
import type { Located } from '../../model/span.js';
import { isNumeric } from '../conditions.js';
import { entityKey, keyOf, valueAt, type Input, type Value } from '../evaluate.js';
import {
  concerns,
  countsEveryCall,
  isEnforceable,
  isOpen,
  onCall,
  onlyGrants,
  onReturn,
  startsBan,
  type CalledTool,
} from './automata.js';
import { CallView } from './call-view.js';
import type { Change, RunState } from './state.js';

export interface Call extends CalledTool {
  readonly contract: Contract;
  readonly args: JsonObject;
  /** Gives what is neither an argument nor the result: `$state`, `$session` and the like. */
  readonly read?: (input: Input) => Value;
  /** A person has approved this very call. */
  readonly approved?: boolean;
  /** Whether the application vouches for a fact, for this call alone. */
  readonly vouches?: (name: string, keys: readonly Value[]) => boolean;
  /** Whether the application, and not its definition, decides a defined fact. */
  readonly asksAbout?: (name: string) => boolean;
  /** It is a real call, so what is missing takes the safe side, a no withdraws a fact, and no record is seen. */
  readonly failsClosed?: boolean;
  /** The runtime guard wraps it, so what would be a breach is a refusal. */
  readonly guarded?: boolean;
  /** What its arguments derive from. */
  readonly labels?: readonly Label[];
  /** In milliseconds. */
  readonly time: number;
}

export interface Ending {
  readonly ok: boolean;
  /** It returned, with a result such as `false` or `{ error }`. */
  readonly looksFailed?: boolean;
  readonly result?: Value;
}

export type Breach =
  | { readonly kind: 'gate'; readonly gate: Gate; readonly keys: readonly Value[] }
  | {
      readonly kind: 'requires';
      readonly requirement: Requirement;
      readonly keys: readonly Value[];
    }
  | { readonly kind: 'where'; readonly condition: Located<Expression> }
  | { readonly kind: 'forbids'; readonly label: Located<Label> }
  | {
      readonly kind: 'invariant';
      readonly invariant: Invariant;
      readonly entity: string;
      /** The argument without which the call cannot be counted. */
      readonly lacks?: string;
    };

export interface Step {
  /** When there are any, the call is refused: it breaks nothing and changes nothing. */
  readonly refusals: readonly Breach[];
  readonly breaches: readonly Breach[];
  readonly changes: readonly Change[];
}

const NO_ENTITY = keyOf(undefined);

/** What a call breaks and changes if it runs, and the gates that should have stopped it. */
export function weighCall(
  invariants: readonly Invariant[],
  state: RunState,
  call: Call,
): Omit<Step, 'refusals'> & { readonly closed: readonly Breach[] } {
  const view = new CallView(state, call);
  const closed = call.contract.gates.flatMap((gate) => view.closedBy(gate));
  const breaches = view.brokenTerms();
  const changes: Change[] = [
    { kind: 'call' },
    { kind: 'spend', tool: call.tool },
    ...view.losses(),
  ];
  for (const invariant of invariants.filter((candidate) => concerns(candidate, call))) {
    const entity = entityOf(invariant, call);
    const amount = amountOf(invariant, call);
    const move = onCall(invariant, stateOf(state, invariant, entity), call, amount ?? 0);
    const lacks = call.failsClosed && lackedArgument(invariant, call, entity, amount);
    if (move.broken || lacks)
      breaches.push({ kind: 'invariant', invariant, entity, ...(lacks && { lacks }) });
    changes.push({ kind: 'move', invariant: invariant.name, entity, state: move.state });
  }
  return { closed, breaches, changes };
}

/** The first half of a call, up to the moment when the tool runs. */
export function beginCall(invariants: readonly Invariant[], state: RunState, call: Call): Step {
  const { closed, breaches, changes } = weighCall(invariants, state, call);
  const seen =
    call.guarded && !call.failsClosed
      ? [
          ...new CallView(state, call).brokenTerms(true),
          ...breaches.filter(({ kind }) => kind === 'invariant'),
        ]
      : breaches;
  const refusals = [...closed, ...(call.guarded ? seen.filter(stopsGuardedCall) : [])];
  return refusals.length > 0
    ? { refusals, breaches: [], changes: [] }
    : { refusals, breaches, changes };
}

const NO_TERMS = createContract();

/** Counts a call against bounds alone, in a state that all conversations share. */
export function countCall(bounds: readonly Invariant[], state: RunState, call: Call): Step {
  const step = beginCall(bounds, state, { ...call, contract: NO_TERMS });
  return { ...step, changes: step.changes.filter(({ kind }) => kind === 'move') };
}

/** The second half of a call that was not refused, given the state with the first half applied. */
export function finishCall(
  invariants: readonly Invariant[],
  state: RunState,
  call: Call,
  ending: Ending,
): Step {
  const changes = new CallView(state, call, ending.result).findings(ending);
  const breaches: Breach[] = [];
  for (const invariant of invariants) {
    const own = concerns(invariant, call) ? entityOf(invariant, call) : undefined;
    const entities = new Set(
      countsEveryCall(invariant) ? state.automata.get(invariant.name)?.keys() : [],
    );
    if (own !== undefined) entities.add(own);
    for (const entity of entities) {
      const success = entity === own && succeeds(invariant, call, own, ending) ? call : undefined;
      const move = onReturn(invariant, stateOf(state, invariant, entity), success);
      if (move.broken) breaches.push({ kind: 'invariant', invariant, entity });
      changes.push({ kind: 'move', invariant: invariant.name, entity, state: move.state });
    }
  }
  return { refusals: [], breaches, changes };
}

function isNameless({ per }: Invariant, call: Call, entity: string): boolean {
  return call.failsClosed === true && per !== undefined && entity === NO_ENTITY;
}

/** A success that is in doubt lifts nothing, and still forbids what it would. */
function succeeds(invariant: Invariant, call: Call, entity: string, ending: Ending): boolean {
  if (!ending.ok) return false;
  if (ending.looksFailed) return startsBan(invariant, call);
  return !isNameless(invariant, call, entity) || !onlyGrants(invariant, call);
}

function lackedArgument(
  invariant: Invariant,
  call: Call,
  entity: string,
  amount: number | undefined,
): string | undefined {
  if (invariant.form === 'sum' && amount === undefined) return invariant.argument.join('.');
  const restricts = invariant.form !== 'eventually' && !onlyGrants(invariant, call);
  return restricts && isNameless(invariant, call, entity) ? invariant.per : undefined;
}

/** The `eventually` invariants that are left open if the run finishes now. */
export function finishRun(invariants: readonly Invariant[], state: RunState): Breach[] {
  return invariants.flatMap((invariant) =>
    [...(state.automata.get(invariant.name) ?? [])]
      .filter(([, current]) => isOpen(invariant, current))
      .map(([entity]): Breach => ({ kind: 'invariant', invariant, entity })),
  );
}

/** Whether one of the tool's own gates asks a person before this call. */
export function asksPerson(state: RunState, call: Call): boolean {
  const view = new CallView(state, call);
  return call.contract.gates.some((gate) => gate.kind === 'approval' && view.applies(gate.when));
}

/** What a call's fact is about, each as `keyOfAll` gives it. */
export function entitiesOf(state: RunState, call: Call, fact: Fact): string[] {
  return new CallView(state, call).entitiesOf(fact);
}

function stopsGuardedCall(breach: Breach): boolean {
  if (breach.kind === 'requires') return breach.requirement.origin === 'policy';
  return breach.kind !== 'invariant' || isEnforceable(breach.invariant);
}

/** Which of an invariant's automata a call moves. */
export function entityOf({ per }: Invariant, call: Call): string {
  return per === undefined ? NO_ENTITY : entityKey(valueAt(call.args, per.split('.')));
}

function stateOf(state: RunState, invariant: Invariant, entity: string): number {
  return state.automata.get(invariant.name)?.get(entity) ?? 0;
}

function amountOf(invariant: Invariant, call: Call): number | undefined {
  const value = invariant.form === 'sum' ? valueAt(call.args, invariant.argument) : 0;
  return isNumeric(value) ? Number(value) : undefined;
}

import type { Expiry } from '../../model/contract.js';
import { getOrCreate } from '../../util/maps.js';
import { entityKey, type Value } from '../evaluate.js';

/** All that a policy remembers of one run. The step function reads it and returns changes. */
export interface RunState {
  /** Calls made, failed ones included and refused ones not. */
  calls: number;
  turns: number;
  /** By name, then by `entityKey(keys)`. */
  readonly facts: Map<string, Map<string, HeldFact>>;
  /** Tools whose next call is approved. */
  readonly approvals: Set<string>;
  /** By invariant name, then by the `entityKey` of its `per` argument. An absent state is 0. */
  readonly automata: Map<string, Map<string, number>>;
}

export interface HeldFact {
  readonly name: string;
  readonly keys: readonly Value[];
  readonly value?: Value;
  /** The tool or event that established it. */
  readonly source: string;
  /** The run's counters and the clock at that moment. */
  readonly since: Moment;
  readonly expiresAfter?: Expiry;
}

export interface Moment {
  readonly calls: number;
  readonly turns: number;
  /** In milliseconds. */
  readonly time: number;
}

export type Change =
  | { readonly kind: 'call' | 'turn' }
  | { readonly kind: 'establish'; readonly fact: HeldFact }
  /** Without keys, it is lost for every entity. */
  | { readonly kind: 'lose'; readonly name: string; readonly keys: readonly Value[] }
  /** A later check said no. It is about these very keys. */
  | { readonly kind: 'withdraw'; readonly name: string; readonly keys: readonly Value[] }
  | { readonly kind: 'approve'; readonly tool: string }
  /** Without a tool, every approval goes. */
  | { readonly kind: 'spend'; readonly tool?: string }
  | {
      readonly kind: 'move';
      readonly invariant: string;
      readonly entity: string;
      readonly state: number;
    };

export function createRunState(): RunState {
  return { calls: 0, turns: 0, facts: new Map(), approvals: new Set(), automata: new Map() };
}

export function applyChanges(state: RunState, changes: readonly Change[]): void {
  for (const change of changes) applyChange(state, change);
}

function applyChange(state: RunState, change: Change): void {
  switch (change.kind) {
    case 'call':
      state.calls++;
      break;
    case 'turn':
      state.turns++;
      break;
    case 'establish':
      tableIn(state.facts, change.fact.name).set(keyOfAll(change.fact.keys), change.fact);
      break;
    case 'lose':
      if (change.keys.length === 0) state.facts.delete(change.name);
      else
        for (const keys of [change.keys, []]) state.facts.get(change.name)?.delete(keyOfAll(keys));
      break;
    case 'withdraw':
      state.facts.get(change.name)?.delete(keyOfAll(change.keys));
      break;
    case 'approve':
      state.approvals.add(change.tool);
      break;
    case 'spend':
      if (change.tool === undefined) state.approvals.clear();
      else state.approvals.delete(change.tool);
      break;
    case 'move':
      if (change.state === 0) state.automata.get(change.invariant)?.delete(change.entity);
      else tableIn(state.automata, change.invariant).set(change.entity, change.state);
  }
}

export function keyOfAll(keys: readonly Value[]): string {
  return `[${keys.map(entityKey).join()}]`;
}

function tableIn<T>(tables: Map<string, Map<string, T>>, name: string): Map<string, T> {
  return getOrCreate(tables, name, () => new Map<string, T>());
}

/** The fact as last established and not lost since. It may have expired. */
export function recordOf(
  state: RunState,
  name: string,
  keys: readonly Value[],
): HeldFact | undefined {
  return state.facts.get(name)?.get(keyOfAll(keys));
}

/** The fact, if it holds at that time. */
export function heldAt(
  state: RunState,
  name: string,
  keys: readonly Value[],
  time: number,
): HeldFact | undefined {
  const record = recordOf(state, name, keys);
  return record && !hasExpired(record, state, time) ? record : undefined;
}

/** What a condition reads. A fact that was established without a value is `true`. */
export function valueOfFact(held: HeldFact | undefined): Value {
  return held && (Object.hasOwn(held, 'value') ? held.value : true);
}

function hasExpired({ since, expiresAfter }: HeldFact, state: RunState, time: number): boolean {
  if (expiresAfter === undefined) return false;
  if (expiresAfter.unit === 'time') return time - since.time >= expiresAfter.milliseconds;
  return state[expiresAfter.unit] - since[expiresAfter.unit] >= expiresAfter.count;
}

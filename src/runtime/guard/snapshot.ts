import type { Label } from '../../model/effect.js';
import type { Invariant } from '../../model/invariant.js';
import { isJsonArray, isJsonObject, type JsonObject } from '../../model/json.js';
import { entityKey } from '../../policy/evaluate.js';
import { joinStates } from '../../policy/step/automata.js';
import { applyChanges, type Change, type HeldFact } from '../../policy/step/state.js';
import { parseJsonText } from '../result.js';
import { createMemory, type Memory } from './memory.js';
import type { RunningCall } from './overlap.js';

const VERSION = 1;

/** One session as plain JSON. */
export interface Snapshot {
  readonly version: typeof VERSION;
  /** One more with each write. */
  readonly revision: number;
  readonly calls: number;
  readonly turns: number;
  readonly facts: readonly HeldFact[];
  readonly invariants: readonly {
    readonly invariant: string;
    readonly entity: string;
    readonly state: number;
  }[];
  readonly labels: readonly Label[];
  readonly running: readonly (RunningCall & { readonly id: string })[];
}

export function toSnapshot({ run, labels, running }: Memory, revision: number): Snapshot {
  return {
    version: VERSION,
    revision,
    calls: run.calls,
    turns: run.turns,
    facts: [...run.facts.values()].flatMap((table) => [...table.values()]),
    invariants: [...run.automata].flatMap(([invariant, table]) =>
      [...table].map(([entity, state]) => ({ invariant, entity, state })),
    ),
    labels: [...labels],
    running: [...running].map(([id, record]) => ({ id, ...record })),
  };
}

/** Throws if it is damaged or of another version, since a session that starts afresh has its budgets back. */
export function fromSnapshot(snapshot: Snapshot, invariants: readonly Invariant[]): Memory {
  checkSnapshot(snapshot);
  const memory = createMemory();
  Object.assign(memory.run, { calls: snapshot.calls, turns: snapshot.turns });
  const { run } = memory;
  applyChanges(
    run,
    snapshot.facts.map((fact): Change => ({ kind: 'establish', fact })),
  );
  const forms = new Map(invariants.map(({ name, form }) => [name, form]));
  for (const { invariant, entity: written, state: own } of snapshot.invariants) {
    const entity = respelt(written);
    const state = joinStates(
      forms.get(invariant),
      run.automata.get(invariant)?.get(entity) ?? 0,
      own,
    );
    applyChanges(run, [{ kind: 'move', invariant, entity, state }]);
  }
  for (const label of snapshot.labels) memory.labels.add(label);
  for (const { id, ...record } of snapshot.running) {
    const arms = record.arms.map((armed) => ({ ...armed, entity: respelt(armed.entity) }));
    memory.running.set(id, { ...record, arms, undercut: [...record.undercut] });
  }
  return memory;
}

/** A snapshot may hold `"7"` apart from `7`. */
function respelt(entity: string): string {
  const value = /"-?\d/.test(entity) ? parseJsonText(entity) : undefined;
  return value === undefined ? entity : entityKey(value);
}

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === 'string';
const isNumber: Test = Number.isFinite;
const listOf =
  (test: Test): Test =>
  (value) =>
    isJsonArray(value) && value.every(test);
const shaped =
  (fields: Record<string, Test>): Test =>
  (value) =>
    isJsonObject(value) && faultyField(value, fields) === undefined;

const isLoss = shaped({ name: isText, keys: isJsonArray });
const isExpiry: Test = (value) =>
  value === undefined ||
  (isJsonObject(value) && isNumber(value.unit === 'time' ? value.milliseconds : value.count));

const FIELDS: Record<Exclude<keyof Snapshot, 'version'>, Test> = {
  revision: isNumber,
  calls: isNumber,
  turns: isNumber,
  facts: listOf(
    shaped({
      name: isText,
      keys: isJsonArray,
      source: isText,
      since: shaped({ calls: isNumber, turns: isNumber, time: isNumber }),
      expiresAfter: isExpiry,
    }),
  ),
  invariants: listOf(shaped({ invariant: isText, entity: isText, state: isNumber })),
  labels: listOf(isText),
  running: listOf(
    shaped({
      id: isText,
      arms: listOf(shaped({ invariant: isText, entity: isText })),
      loses: listOf(isLoss),
      establishes: listOf(isText),
      undercut: listOf(isLoss),
    }),
  ),
};

function faultyField(value: JsonObject, fields: Record<string, Test>): string | undefined {
  return Object.entries(fields).find(([name, test]) => !test(value[name]))?.[0];
}

function checkSnapshot(snapshot: unknown): void {
  if (!isJsonObject(snapshot))
    throw new Error('The stored snapshot is not an object. A store that keeps text must parse it.');
  if (snapshot.version !== VERSION) {
    const found = JSON.stringify(snapshot.version ?? null);
    throw new Error(
      `The stored snapshot has version ${found}, and this guard reads version ${String(VERSION)}.`,
    );
  }
  const field = faultyField(snapshot, FIELDS);
  if (field) throw new Error(`The stored snapshot is damaged in "${field}".`);
}

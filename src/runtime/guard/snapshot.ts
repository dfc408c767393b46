import type { Label } from '../../model/effect.js';
import { isJsonArray, isJsonObject, type JsonObject } from '../../model/json.js';
import { applyChanges, type Change, type HeldFact } from '../../policy/step/state.js';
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
export function fromSnapshot(snapshot: Snapshot): Memory {
  checkSnapshot(snapshot);
  const memory = createMemory();
  Object.assign(memory.run, { calls: snapshot.calls, turns: snapshot.turns });
  applyChanges(memory.run, [
    ...snapshot.facts.map((fact): Change => ({ kind: 'establish', fact })),
    ...snapshot.invariants.map((move): Change => ({ ...move, kind: 'move' })),
  ]);
  for (const label of snapshot.labels) memory.labels.add(label);
  for (const { id, ...record } of snapshot.running) {
    memory.running.set(id, { ...record, undercut: [...record.undercut] });
  }
  return memory;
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

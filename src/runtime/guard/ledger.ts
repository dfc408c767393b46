import type { Invariant } from '../../model/invariant.js';
import { createMemory, type Memory } from './memory.js';
import { fromSnapshot, toSnapshot } from './snapshot.js';
import type { GuardStore } from './types.js';

const MAX_WRITE_ATTEMPTS = 20;

/** Keeps sessions. Each visit to one is a synchronous function, which no other visit interleaves with. */
export interface Ledger {
  /** Each visit copies all that is kept under the key. */
  readonly copies: boolean;
  read<T>(key: string, look: (memory: Memory) => T): T | Promise<T>;
  /** `change` may be run again on a newer state, so it must do nothing else. */
  update<T>(key: string, change: (memory: Memory) => T): T | Promise<T>;
  remove(key: string): void | Promise<void>;
}

export class DroppedSession extends Error {
  constructor() {
    super('The session was dropped from memory. Raise maxSessions, or give the guard a store.');
  }
}

/** Changes sessions in place, so a call costs the same however much its session holds. */
export class MemoryLedger implements Ledger {
  readonly copies = false;
  /** The least recently used first. */
  private readonly sessions = new Map<string, Memory>();
  /** To start one of these afresh would give back its budgets and clear its labels. */
  private readonly dropped = new Set<string>();
  private latest?: string;

  constructor(private readonly capacity: number) {}

  read<T>(key: string, look: (memory: Memory) => T): T {
    if (this.dropped.has(key)) throw new DroppedSession();
    return look(this.sessions.get(key) ?? createMemory());
  }

  update<T>(key: string, change: (memory: Memory) => T): T {
    return this.read(key, (memory) => {
      if (key !== this.latest) this.sessions.delete(key);
      this.sessions.set(key, memory);
      this.latest = key;
      if (this.sessions.size > this.capacity) this.dropOldest();
      return change(memory);
    });
  }

  remove(key: string): void {
    this.sessions.delete(key);
    this.dropped.delete(key);
  }

  private dropOldest(): void {
    const [oldest = ''] = this.sessions.keys();
    this.dropped.add(oldest);
    this.sessions.delete(oldest);
  }
}

// By store and not by guard, so that guards made per request still take turns.
const queues = new WeakMap<GuardStore, Map<string, Promise<unknown>>>();

/** Reads a snapshot for each visit, and writes one for each change. */
export class StoreLedger implements Ledger {
  readonly copies = true;
  private readonly lastInLine: Map<string, Promise<unknown>>;

  constructor(
    private readonly store: GuardStore,
    private readonly invariants: readonly Invariant[],
  ) {
    this.lastInLine = queues.get(store) ?? new Map<string, Promise<unknown>>();
    queues.set(store, this.lastInLine);
  }

  read<T>(key: string, look: (memory: Memory) => T): Promise<T> {
    return this.inTurn(key, async () => look((await this.load(key)).memory));
  }

  update<T>(key: string, change: (memory: Memory) => T): Promise<T> {
    return this.inTurn(key, async () => {
      for (let attempt = 0; attempt < MAX_WRITE_ATTEMPTS; attempt++) {
        const { memory, revision } = await this.load(key);
        const outcome = change(memory);
        if ((await this.store.set(key, toSnapshot(memory, revision + 1))) !== false) return outcome;
      }
      throw new Error(`The store turned down ${String(MAX_WRITE_ATTEMPTS)} writes in a row.`);
    });
  }

  async remove(key: string): Promise<void> {
    await this.inTurn(key, async () => await this.store.delete(key));
  }

  private async load(key: string): Promise<{ memory: Memory; revision: number }> {
    const snapshot = (await this.store.get(key)) ?? undefined;
    if (snapshot === undefined) return { memory: createMemory(), revision: 0 };
    return { memory: fromSnapshot(snapshot, this.invariants), revision: snapshot.revision };
  }

  private async inTurn<T>(key: string, work: () => Promise<T>): Promise<T> {
    const turn = (this.lastInLine.get(key) ?? Promise.resolve()).then(work, work);
    this.lastInLine.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.lastInLine.get(key) === turn) this.lastInLine.delete(key);
    }
  }
}

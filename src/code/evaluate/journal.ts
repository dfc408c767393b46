import type { Slot } from '../value.js';
import { birthOf, tick } from './cells.js';

export type Store = Map<string, Slot>;

/** For some keys of some stores, a slot, or `undefined` where the key is absent. */
export class Writes extends Map<Store, Map<string, Slot | undefined>> {
  note(store: Store, key: string, slot: Slot | undefined): void {
    const slots = this.get(store) ?? new Map<string, Slot | undefined>();
    if (!slots.has(key)) this.set(store, slots.set(key, slot));
  }

  *each(): Generator<[Store, string, Slot | undefined]> {
    for (const [store, slots] of this) for (const [key, slot] of slots) yield [store, key, slot];
  }
}

/** Writes that are only read. */
export type Written = Pick<Writes, 'size' | 'get' | 'each'>;

/** Most branches write nothing that outlives them. */
export const NOTHING_WRITTEN: Written = new Writes();

/** The stores as they were at an exit, kept up by copying what is overwritten later. */
export interface Snapshot {
  readonly writes: Writes;
  /** Stores that are younger than this are gone by the time that the exit lands. */
  readonly since: number;
}

/** Remembers what a branch overwrites, so that the other branch can start from the same state. */
export class Journal {
  readonly snapshots = new Set<Snapshot>();
  private readonly layers: { readonly since: number; before: Writes | undefined }[] = [];

  get depth(): number {
    return this.layers.length;
  }

  open(): void {
    this.layers.push({ since: tick(), before: undefined });
  }

  /** Whether it was made before the innermost open layer. */
  predates(made: object): boolean {
    return birthOf(made) < (this.layers.at(-1)?.since ?? -Infinity);
  }

  write(store: Store, key: string, slot: Slot | undefined): void {
    const layer = this.layers.at(-1);
    if (layer && this.predates(store))
      (layer.before ??= new Writes()).note(store, key, store.get(key));
    this.put(store, key, slot);
  }

  private put(store: Store, key: string, slot: Slot | undefined): void {
    const born = birthOf(store);
    for (const { writes, since } of this.snapshots)
      if (born < since) writes.note(store, key, store.get(key));
    if (slot) store.set(key, slot);
    else store.delete(key);
  }

  /** Undoes the innermost layer, and gives what it had written. */
  close(): Written {
    const before = this.layers.pop()?.before;
    if (!before) return NOTHING_WRITTEN;
    const after = new Writes();
    for (const [store, key, slot] of before.each()) {
      after.note(store, key, store.get(key));
      this.put(store, key, slot);
    }
    return after;
  }
}

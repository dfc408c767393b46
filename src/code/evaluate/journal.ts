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

function put(store: Store, key: string, slot: Slot | undefined): void {
  if (slot) store.set(key, slot);
  else store.delete(key);
}

/** Remembers what a branch overwrites, so that the other branch can start from the same state. */
export class Journal {
  private readonly layers: { readonly since: number; readonly before: Writes }[] = [];

  get depth(): number {
    return this.layers.length;
  }

  open(): void {
    this.layers.push({ since: tick(), before: new Writes() });
  }

  /** Whether it was made before the innermost open layer. */
  predates(made: object): boolean {
    return birthOf(made) < (this.layers.at(-1)?.since ?? -Infinity);
  }

  write(store: Store, key: string, slot: Slot | undefined): void {
    if (this.predates(store)) this.layers.at(-1)?.before.note(store, key, store.get(key));
    put(store, key, slot);
  }

  /** Undoes the innermost layer, and gives what it had written. */
  close(): Writes {
    const before = this.layers.pop()?.before ?? new Writes();
    if (before.size === 0) return before;
    const after = new Writes();
    for (const [store, key, slot] of before.each()) {
      after.note(store, key, store.get(key));
      put(store, key, slot);
    }
    return after;
  }
}

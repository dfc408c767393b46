import type { Lapse } from '../../model/obligation.js';
import type { Note } from '../../model/span.js';
import { keyOf, type Value } from '../../policy/evaluate.js';

interface Event {
  readonly kind: 'established' | 'lost' | 'ignored';
  readonly note: Note;
}

/** The last thing that a run did to one fact, for each entity. It says why the fact is missing at the end. */
export class FactHistory {
  private readonly events = new Map<string, Event>();

  constructor(readonly name: string | undefined) {}

  established(keys: readonly Value[], note: Note): void {
    this.events.set(entityOf(keys), { kind: 'established', note });
  }

  /** A check or a person was asked, and did not say yes. */
  ignored(keys: readonly Value[], note: Note): void {
    if (!this.events.has(entityOf(keys)))
      this.events.set(entityOf(keys), { kind: 'ignored', note });
  }

  lost(keys: readonly Value[], note: Note): void {
    for (const entity of keys.length === 0 ? this.events.keys() : [entityOf(keys)]) {
      if (this.events.get(entity)?.kind === 'established')
        this.events.set(entity, { kind: 'lost', note });
    }
  }

  lapseFor(keys: readonly Value[]): Lapse {
    const event = this.events.get(entityOf(keys));
    if (event?.kind === 'established') {
      return {
        kind: 'lost',
        at: { span: event.note.span, message: `${event.note.message}, but it can expire` },
      };
    }
    if (event) return { kind: event.kind, at: event.note };
    const other = [...this.events.values()].find(({ kind }) => kind === 'established');
    return other ? { kind: 'other-entity', at: other.note } : { kind: 'never' };
  }
}

function entityOf(keys: readonly Value[]): string {
  return keys.map(keyOf).join();
}

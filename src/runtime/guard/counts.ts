// The bounds that all sessions share. A store writes one key at a time, so a call's share is taken before
// its session books it, and given back if the session then refuses. A crash between the two leaves it taken.
import type { Invariant } from '../../model/invariant.js';
import { applyChanges, type RunState } from '../../policy/step/state.js';
import { countCall, entityOf, type Breach, type Call } from '../../policy/step/step.js';
import { countKey } from './keys.js';
import type { Ledger } from './ledger.js';

interface Share {
  readonly bound: Invariant;
  readonly entity: string;
  readonly amount: number;
}

function totalOf({ automata }: RunState, { name }: Invariant, entity: string): number {
  return automata.get(name)?.get(entity) ?? 0;
}

/** One call's claim on the shared bounds. */
export class Reservation {
  /** The bounds that it breaks without being refused. */
  readonly breaches: Breach[] = [];
  private readonly taken: Share[] = [];

  constructor(
    private readonly ledger: Ledger,
    private readonly bounds: readonly Invariant[],
    private readonly call: Call,
  ) {}

  /** What would refuse the call now. */
  async check(): Promise<Breach[]> {
    const refusals: Breach[] = [];
    for (const bound of this.bounds) {
      const step = await this.ledger.read(this.keyOf(bound), ({ run }) =>
        countCall([bound], run, this.call),
      );
      refusals.push(...step.refusals);
    }
    return refusals;
  }

  /** Takes a share of each bound, until one refuses the call. */
  async take(): Promise<readonly Breach[]> {
    for (const bound of this.bounds) {
      const entity = entityOf(bound, this.call);
      const { refusals, breaches, amount } = await this.ledger.update(
        this.keyOf(bound),
        ({ run }) => {
          const step = countCall([bound], run, this.call);
          const before = totalOf(run, bound, entity);
          applyChanges(run, step.changes);
          return { ...step, amount: totalOf(run, bound, entity) - before };
        },
      );
      if (refusals.length > 0) return refusals;
      this.breaches.push(...breaches);
      this.taken.push({ bound, entity, amount });
    }
    return [];
  }

  async giveBack(): Promise<void> {
    for (const { bound, entity, amount } of this.taken.splice(0)) {
      await this.ledger.update(this.keyOf(bound), ({ run }) => {
        const state = Math.max(totalOf(run, bound, entity) - amount, 0);
        applyChanges(run, [{ kind: 'move', invariant: bound.name, entity, state }]);
      });
    }
  }

  /** A snapshot is read and written whole, so in a store each entity has its own. */
  private keyOf(bound: Invariant): string {
    return countKey(bound.name, this.ledger.copies ? entityOf(bound, this.call) : '');
  }
}

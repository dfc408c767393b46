/** Steps that one search may take, beyond a few for each edge of its system. */
const MAX_STEPS = 100_000;
const STEPS_PER_EDGE = 16;
const MIN_STEPS = 2_000;
/** The same, for all the searches of one analysis together. Past it, each gets only the few per edge. */
const MAX_STEPS_IN_ALL = 500_000;
/** Runs up to this long are always replayed. Longer ones share a pool, since each violation of a chain repeats the chain. */
const SHORT_RUN = 100;
const MAX_REPLAYED_STEPS = 300_000;

export class OverBudget extends Error {}

/** Counts work rather than time, so that the same input always gives the same verdicts. */
export class Budget {
  private pool = MAX_STEPS_IN_ALL;
  private replayable = MAX_REPLAYED_STEPS;
  private free = 0;
  private extra = 0;

  /** A `frugal` search is not worth the shared pool. */
  startSearch(edges: number, frugal: boolean): void {
    this.free = MIN_STEPS + STEPS_PER_EDGE * edges;
    this.extra = frugal ? 0 : Math.min(MAX_STEPS, this.pool);
  }

  allowsReplay(length: number): boolean {
    if (length <= SHORT_RUN) return true;
    if (this.replayable <= 0) return false;
    this.replayable -= length;
    return true;
  }

  spend(steps = 1): void {
    this.free -= steps;
    if (this.free >= 0) return;
    this.extra -= steps;
    this.pool -= steps;
    if (this.extra < 0) throw new OverBudget();
  }
}

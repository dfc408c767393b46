/** States that one search may explore, beyond a few for each point of its system. */
const MAX_STATES = 60_000;
const STATES_PER_POINT = 8;
/** The same, for all the searches of one analysis together. Past it, each gets only the few per point. */
const MAX_STATES_IN_ALL = 600_000;
const MIN_STATES = 2_000;

export class OverBudget extends Error {}

/** Counts work rather than time, so that the same input always gives the same verdicts. */
export class Budget {
  private pool = MAX_STATES_IN_ALL;
  private free = 0;
  private extra = 0;

  /** A `frugal` search is not worth the shared pool. */
  startSearch(points: number, frugal: boolean): void {
    this.free = MIN_STATES + STATES_PER_POINT * points;
    this.extra = frugal ? 0 : Math.min(MAX_STATES, this.pool);
  }

  spend(): void {
    if (this.free-- > 0) return;
    if (this.extra-- <= 0) throw new OverBudget();
    this.pool--;
  }
}

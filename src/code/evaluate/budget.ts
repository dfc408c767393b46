/** `caller`: a visit that has not yet come into any file that imports a framework. */
export type Account = 'module' | 'visit' | 'caller' | 'summary';

interface Allowance {
  /** Steps that every run may take. */
  readonly free: number;
  readonly most: number;
  /** What all runs together may take beyond their free steps. */
  readonly reserve: number;
}

const ALLOWANCES: Record<Account, Allowance> = {
  module: { free: 5000, most: 100_000, reserve: 300_000 },
  visit: { free: 4000, most: 30_000, reserve: 200_000 },
  caller: { free: 300, most: 10_000, reserve: 60_000 },
  summary: { free: 3000, most: 30_000, reserve: 300_000 },
};

/** Keeps the cost of a project in line with its size, while letting a few runs be long. */
export class Budget {
  private readonly drawn: Record<Account, number> = { module: 0, visit: 0, caller: 0, summary: 0 };

  limitOf(account: Account): number {
    const { free, most, reserve } = ALLOWANCES[account];
    return Math.min(most, free + Math.max(0, reserve - this.drawn[account]));
  }

  charge(account: Account, steps: number): void {
    this.drawn[account] += Math.max(0, steps - ALLOWANCES[account].free);
  }
}

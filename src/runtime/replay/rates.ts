import { getOrCreate } from '../../util/maps.js';
import type { Obligation, Result } from './obligations.js';

/** How the runs fared with one obligation. All the counts are of runs. */
export interface Rate extends Obligation {
  /** The value of the field that runs are grouped by, or `null` where they lack it. Absent for all runs together. */
  readonly group?: string | null;
  /** Those that put it to the test. */
  readonly runs: number;
  readonly broken: number;
  /** Of the broken: those in which every such call was refused. */
  readonly refused: number;
  readonly recovered: number;
  readonly driftRate: number;
  readonly recoveryRate: number | null;
  /** Drift over recovery. */
  readonly ratio: number | null;
  /** Recovery is the greater, or there is no drift, so the ratio bounds drift. */
  readonly bounded: boolean;
}

type Counts = Record<'runs' | 'broken' | 'refused' | 'recovered', number>;

interface Tally {
  readonly obligation: Obligation;
  readonly all: Counts;
  readonly groups: Map<string | null, Counts>;
}

const noCounts = (): Counts => ({ runs: 0, broken: 0, refused: 0, recovered: 0 });

function count(counts: Counts, { broken, refused, recovered }: Result): void {
  counts.runs++;
  counts.broken += Number(broken);
  counts.refused += Number(refused);
  counts.recovered += Number(recovered);
}

function rateOf(obligation: Obligation, counts: Counts, group?: string | null): Rate {
  const driftRate = counts.broken / counts.runs;
  const recoveryRate = counts.broken > 0 ? counts.recovered / counts.broken : null;
  const ratio = recoveryRate === null ? 0 : recoveryRate > 0 ? driftRate / recoveryRate : null;
  const bounded = ratio !== null && ratio < 1;
  return { ...obligation, group, ...counts, driftRate, recoveryRate, ratio, bounded };
}

function inOrder<Key extends string | null, Value>(table: Map<Key, Value>): [Key, Value][] {
  return [...table].sort(([a], [b]) => (b === null || (a !== null && a < b) ? -1 : 1));
}

/** Sums up runs as they come. It keeps counts, and nothing of any run. */
export class Rates {
  private readonly tallies = new Map<string, Tally>();

  /** `group` is left out when runs are not grouped. */
  add(results: ReadonlyMap<string, Result>, group?: string | null): void {
    for (const [key, result] of results) {
      const { obligation } = result;
      const tally = getOrCreate(this.tallies, key, () => ({
        obligation,
        all: noCounts(),
        groups: new Map(),
      }));
      count(tally.all, result);
      if (group !== undefined) count(getOrCreate(tally.groups, group, noCounts), result);
    }
  }

  /** Each obligation, followed by its groups. */
  list(): Rate[] {
    return inOrder(this.tallies).flatMap(([, { obligation, all, groups }]) => [
      rateOf(obligation, all),
      ...inOrder(groups).map(([group, counts]) => rateOf(obligation, counts, group)),
    ]);
  }
}

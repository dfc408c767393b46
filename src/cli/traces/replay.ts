import { createRunState } from '../../policy/step/state.js';
import { counted } from '../../report/wording.js';
import { Rates } from '../../runtime/replay/rates.js';
import { NO_CALL, replayTrace, type Doubt, type Setting } from '../../runtime/replay/replayer.js';
import type { Trace } from '../../runtime/traces/trace.js';
import { inform, print } from '../terminal.js';
import { forEachTrace, Sample } from './files.js';
import { likelySlips, missedTools, requirePolicy } from './policy.js';
import { describeExcess } from './rates.js';
import { masked } from './secrets.js';
import { WRITERS } from './writers.js';

/** Output waits until there is this much, so that a short report does not cut into the line of progress. */
const FLUSH_LENGTH = 2 ** 15;
const MAX_NAMES_KEPT = 10_000;

export interface ReplayOptions {
  readonly config?: string;
  readonly format: keyof typeof WRITERS;
  readonly agent?: string;
  readonly strict?: boolean;
  readonly by?: string;
  readonly maxDrift?: number;
}

/** What tells whether the runs were read whole. */
class Coverage {
  readonly called = new Set<string>();
  private unreadRuns = 0;
  private isGrouped = false;

  add({ entries, unread = [], group }: Trace): void {
    for (const entry of entries) {
      if (entry.kind === 'call' && this.called.size < MAX_NAMES_KEPT)
        this.called.add(entry.call.tool);
    }
    this.unreadRuns += Number(unread.length > 0);
    this.isGrouped ||= group !== undefined;
  }

  faults(by: string | undefined): string[] {
    return [
      this.called.size === 0 && 'No tool call was recognised in any run.',
      this.unreadRuns > 0 && `${counted(this.unreadRuns, 'run')} could not be read whole.`,
      by !== undefined && !this.isGrouped && `No run has the field "${by}".`,
    ].filter((fault) => fault !== false);
  }
}

export async function replay(
  paths: string[],
  { config, format, agent, strict, by, maxDrift }: ReplayOptions,
): Promise<void> {
  const policy = requirePolicy(config);
  const setting: Setting = { ...policy, agent, stores: new Map(), counts: createRunState() };
  const writer = WRITERS[format]();
  const totals = {
    violations: 0,
    flaggedRuns: 0,
    errors: 0,
    doubts: new Sample<Doubt>(),
    blanks: new Sample<Doubt>(),
  };
  const [coverage, tally] = [new Coverage(), new Rates()];
  let output = '';
  const visit = async (trace: Trace): Promise<void> => {
    const { violations, doubts, results } = replayTrace(trace, setting);
    coverage.add(trace);
    tally.add(results, by === undefined ? undefined : (trace.group ?? null));
    totals.violations += violations.length;
    totals.flaggedRuns += Number(violations.length > 0);
    totals.errors += violations.filter(({ severity }) => severity === 'error').length;
    for (const doubt of masked(doubts, trace))
      (doubt.message === NO_CALL ? totals.blanks : totals.doubts).add(doubt);
    for (const violation of masked(violations, trace)) output += writer.add(violation);
    if (output.length < FLUSH_LENGTH) return;
    await print(output);
    output = '';
  };
  const reading = await forEachTrace(paths, visit, by);
  const listed = tally.list();
  const rates = masked(listed, { [by ?? '']: listed.map(({ group }) => group) });
  const faults = [...coverage.faults(by), ...missedTools(policy, coverage.called)];
  const excess = rates.filter(({ driftRate }) => driftRate > (maxDrift ?? 1));
  for (const slip of likelySlips(policy, coverage.called)) inform(slip);
  await print(output + writer.end({ ...totals, ...reading, rates }));
  for (const fault of faults) inform(`error: ${fault}`);
  for (const rate of excess) inform(describeExcess(rate, maxDrift ?? 1));
  const breaches = strict ? totals.violations : totals.errors;
  const failures =
    (maxDrift === undefined ? breaches : excess.length) +
    (strict ? totals.doubts.count + totals.blanks.count : 0);
  if (failures > 0) process.exitCode = 1;
  else if (reading.damaged.count + faults.length > 0) process.exitCode = 2;
}

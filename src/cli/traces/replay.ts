import { replayTrace, type Doubt, type Setting } from '../../runtime/replay/replayer.js';
import { inform, print } from '../terminal.js';
import { forEachTrace, Sample } from './files.js';
import { likelySlips, requirePolicy } from './policy.js';
import { WRITERS } from './writers.js';

/** Output waits until there is this much, so that a short report does not cut into the line of progress. */
const FLUSH_LENGTH = 2 ** 15;
const MAX_NAMES_KEPT = 10_000;

export interface ReplayOptions {
  readonly config?: string;
  readonly format: keyof typeof WRITERS;
  readonly agent?: string;
  readonly strict?: boolean;
}

export async function replay(
  paths: string[],
  { config, format, agent, strict }: ReplayOptions,
): Promise<void> {
  const policy = requirePolicy(config);
  const setting: Setting = { ...policy, agent, stores: new Map() };
  const writer = WRITERS[format]();
  const totals = { violations: 0, flaggedRuns: 0, errors: 0, doubts: new Sample<Doubt>() };
  const called = new Set<string>();
  let output = '';
  const reading = await forEachTrace(paths, async (trace) => {
    for (const entry of trace.entries) {
      if (entry.kind === 'call' && called.size < MAX_NAMES_KEPT) called.add(entry.call.tool);
    }
    const { violations, doubts } = replayTrace(trace, setting);
    totals.violations += violations.length;
    totals.flaggedRuns += Number(violations.length > 0);
    totals.errors += violations.filter(({ severity }) => severity === 'error').length;
    for (const doubt of doubts) totals.doubts.add(doubt);
    for (const violation of violations) output += writer.add(violation);
    if (output.length < FLUSH_LENGTH) return;
    await print(output);
    output = '';
  });
  for (const slip of likelySlips(policy, called)) inform(slip);
  await print(output + writer.end({ ...totals, ...reading }));
  const failures = strict ? totals.violations + totals.doubts.count : totals.errors;
  if (failures > 0) process.exitCode = 1;
  else if (reading.damaged.count > 0) process.exitCode = 2;
}

import { InvalidArgumentError, type Command } from 'commander';
import { policyFromObject } from '../../policy/read.js';
import { Observations } from '../../runtime/mine/observations.js';
import { propose } from '../../runtime/mine/proposals.js';
import { renderProposals } from '../../runtime/mine/render.js';
import { Rulebook } from '../../runtime/rulebook.js';
import { configOption } from '../options.js';
import { print } from '../terminal.js';
import { forEachTrace } from '../traces/files.js';
import { openPolicy } from '../traces/policy.js';

interface MineOptions {
  readonly config?: string;
  readonly minSupport: number;
  readonly minConfidence: number;
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text))
    throw new InvalidArgumentError('Give a whole number of runs, from 1.');
  return Number(text);
}

function share(text: string): number {
  const value = Number(text);
  if (!(value > 0 && value <= 1))
    throw new InvalidArgumentError('Give a share above 0 and at most 1, such as 0.9.');
  return value;
}

export function registerMine(program: Command): void {
  program
    .command('mine')
    .description('propose a policy from recorded runs')
    .argument('<traces...>', 'JSON or JSON Lines files, folders of them, or - for standard input')
    .addOption(configOption())
    .option('--min-support <runs>', 'in how many runs a proposal must hold', count, 3)
    .option('--min-confidence <share>', 'in what share of the runs that test it', share, 0.9)
    .action(mine);
}

async function mine(
  paths: string[],
  { config, minSupport, minConfidence }: MineOptions,
): Promise<void> {
  const { book = new Rulebook(policyFromObject({}), ''), descriptions } = openPolicy(config) ?? {};
  const observations = new Observations(book, descriptions);
  const { damaged } = await forEachTrace(paths, (trace) => observations.add(trace));
  const proposals = propose(observations, { support: minSupport, confidence: minConfidence });
  await print(renderProposals(proposals, observations));
  if (damaged.count > 0) process.exitCode = 2;
}

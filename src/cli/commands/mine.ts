import { InvalidArgumentError, type Command } from 'commander';
import { configOption } from '../options.js';
import type { MineOptions } from '../traces/mine.js';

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
    .action(async (paths: string[], options: MineOptions) => {
      const { mine } = await import('../traces/mine.js');
      await mine(paths, options);
    });
}

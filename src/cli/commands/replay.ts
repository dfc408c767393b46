import { InvalidArgumentError, type Command } from 'commander';
import { configOption, formatOption } from '../options.js';
import type { ReplayOptions } from '../traces/replay.js';

const FORMATS: readonly ReplayOptions['format'][] = ['text', 'json', 'sarif'];

function rate(text: string): number {
  const value = text.trim() === '' ? NaN : Number(text);
  if (!(value >= 0 && value <= 1))
    throw new InvalidArgumentError('Give a share from 0 to 1, such as 0.05.');
  return value;
}

export function registerReplay(program: Command): void {
  program
    .command('replay')
    .description('check recorded runs against the policy')
    .argument('<traces...>', 'JSON or JSON Lines files, folders of them, or - for standard input')
    .addOption(configOption())
    .addOption(formatOption(FORMATS))
    .option('--agent <name>', 'the agent that made the calls, where the records do not say')
    .option('--strict', 'fail on warnings, and on calls that could not be judged')
    .option(
      '--by <field>',
      'also give the rates for each value of this field of a run, or by "day"',
    )
    .option(
      '--max-drift <share>',
      'fail on a drift rate above this, and not on each violation',
      rate,
    )
    .action(async (paths: string[], options: ReplayOptions) => {
      const { replay } = await import('../traces/replay.js');
      await replay(paths, options);
    });
}

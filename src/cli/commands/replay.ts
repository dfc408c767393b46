import type { Command } from 'commander';
import { configOption, formatOption } from '../options.js';
import type { ReplayOptions } from '../traces/replay.js';

const FORMATS: readonly ReplayOptions['format'][] = ['text', 'json', 'sarif'];

export function registerReplay(program: Command): void {
  program
    .command('replay')
    .description('check recorded runs against the policy')
    .argument('<traces...>', 'JSON or JSON Lines files, folders of them, or - for standard input')
    .addOption(configOption())
    .addOption(formatOption(FORMATS))
    .option('--agent <name>', 'the agent that made the calls, where the records do not say')
    .option('--strict', 'fail on warnings, and on calls that could not be judged')
    .action(async (paths: string[], options: ReplayOptions) => {
      const { replay } = await import('../traces/replay.js');
      await replay(paths, options);
    });
}

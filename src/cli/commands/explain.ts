import type { Command } from 'commander';
import { InputError } from '../../model/input-error.js';
import { unknownRule } from '../../pipeline/rules.js';
import { renderRuleList, renderRulePage } from '../../report/text/rules.js';
import { readRulePages } from '../package.js';
import { paintFor, print } from '../terminal.js';

export function registerExplain(program: Command): void {
  program
    .command('explain')
    .description("print a rule's page, or list the rules")
    .argument('[rule]', "a rule's id")
    .action(explain);
}

function explain(name?: string): Promise<void> {
  const pages = readRulePages();
  const paint = paintFor(process.stdout);
  if (name === undefined) return print(renderRuleList(pages, paint));
  // ESLint shows each id with the plugin's name before it.
  const id = name.replace(/^antecede\//, '');
  const page = pages.find((candidate) => candidate.id === id);
  if (page) return print(renderRulePage(page, paint));
  throw new InputError({
    message: `${unknownRule(id) ?? ''} \`antecede explain\` lists them all.`,
  });
}

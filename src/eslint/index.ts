import type { ESLint, Linter, Rule } from 'eslint';
import { packageVersion, readRulePages } from '../cli/package.js';
import { prepareCode } from '../loaders/formats/code/index.js';
import { createRule } from './rule.js';
import { textParser } from './text-parser.js';

interface Plugin extends ESLint.Plugin {
  readonly rules: Record<string, Rule.RuleModule>;
  readonly configs: {
    /** Every rule but the pedantic ones, in the files that ESLint already lints. */
    readonly recommended: Linter.Config;
    /** The same rules in prompts, JSON, YAML and Python. */
    readonly otherFiles: Linter.Config;
  };
}

// Rules run synchronously, and this cannot.
await prepareCode();

const pages = readRulePages();
const plugins: Record<string, ESLint.Plugin> = {};
// The first rule to run reports an invalid policy, so one that is an error comes first.
const rules: Linter.RulesRecord = Object.fromEntries(
  pages
    .filter(({ pedantic }) => !pedantic)
    .sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'))
    .map(({ id, severity }) => [`antecede/${id}`, severity === 'error' ? 'error' : 'warn']),
);

const plugin: Plugin = {
  meta: { name: 'antecede', version: packageVersion() },
  rules: Object.fromEntries(pages.map((page) => [page.id, createRule(page)])),
  configs: {
    recommended: { name: 'antecede/recommended', plugins, rules },
    otherFiles: {
      name: 'antecede/other-files',
      files: ['**/*.{md,mdx,markdown,txt,prompt,json,jsonc,yaml,yml,py}'],
      languageOptions: { parser: textParser },
      plugins,
      rules,
    },
  },
};
plugins.antecede = plugin;

export default plugin;

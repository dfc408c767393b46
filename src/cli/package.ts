import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { CATALOGUE } from '../pipeline/rules.js';
import { parsePage, type RulePage } from '../report/rule-page.js';

// By the package's own name, which resolves alike from the sources and from the build.
const require = createRequire(import.meta.url);
const MANIFEST = 'antecede/package.json';

export function packageVersion(): string {
  return (require(MANIFEST) as { version: string }).version;
}

export function readRulePages(): RulePage[] {
  const home = dirname(require.resolve(MANIFEST));
  return CATALOGUE.map((rule) => ({
    ...rule,
    ...parsePage(readFileSync(join(home, rule.page), 'utf8')),
  }));
}

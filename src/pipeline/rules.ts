import { RULES } from '../../rules/registry.generated.js';
import type { Rule } from '../../rules/rule.js';
import { WEAKNESSES } from '../../rules/weaknesses.js';
import type { Weakness } from '../model/finding.js';
import { InputError } from '../model/input-error.js';
import type { Policy } from '../policy/policy.js';
import { didYouMean } from '../source/suggest.js';

interface CatalogueRule extends Omit<Rule, 'check'> {
  readonly family: string;
  readonly weakness?: Weakness;
  /** Its Markdown page, relative to the package. */
  readonly page: string;
}

/** It judges what the other rules reported and not the model, so the pipeline raises it itself. */
export const UNUSED_IGNORE: CatalogueRule = {
  id: 'unused-ignore',
  severity: 'warning',
  family: 'suppression',
  page: 'rules/unused-ignore.md',
};

/** Every rule that a finding can name. */
export const CATALOGUE: readonly CatalogueRule[] = [
  ...RULES.map(({ id, severity, pedantic, family }) => ({
    id,
    severity,
    pedantic,
    family,
    weakness: WEAKNESSES[id],
    page: `rules/${family}/${id}.md`,
  })),
  UNUSED_IGNORE,
];

const IDS: ReadonlySet<string> = new Set(CATALOGUE.map(({ id }) => id));

/** Why `id` names no rule, with the nearest that exists. Absent when it names one. */
export function unknownRule(id: string): string | undefined {
  return IDS.has(id) ? undefined : `There is no rule "${id}".${didYouMean(id, IDS)}`;
}

export function checkRuleNames({ rules, overrides }: Policy): void {
  const settings = [...rules, ...overrides.flatMap((override) => override.rules)];
  const problems = settings.flatMap(({ rule, span }) => {
    const message = unknownRule(rule);
    return message ? [{ message, span }] : [];
  });
  if (problems.length > 0) throw new InputError(...problems);
}

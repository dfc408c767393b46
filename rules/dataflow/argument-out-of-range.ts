import { identityOf } from '../../src/analysis/explored-run.js';
import { referencesIn, type Expression } from '../../src/model/expression.js';
import type { Diagnostic } from '../../src/model/finding.js';
import type { Site } from '../../src/model/obligation.js';
import { printExpression } from '../../src/model/print-expression.js';
import { valueAt } from '../../src/policy/evaluate.js';
import type { Rule } from '../rule.js';
import { canUseGuard, languageOfTool, testToAdd } from '../snippets.js';
import { byCause, violationsOf, type Violation } from '../violations.js';
import { inWords } from '../wording.js';

export const rule: Rule = {
  id: 'argument-out-of-range',
  severity: 'error',
  check: ({ analysis }) =>
    byCause(violationsOf(analysis, 'where'), ({ site, condition }) =>
      identityOf(site.binding, condition),
    ).map(({ first }) => diagnose(first)),
};

function diagnose({ site, condition, subject, witness }: Violation<'where'>): Diagnostic {
  const { name, span } = site.binding;
  const examples = referencesIn(condition.value)
    .filter(({ root }) => root === 'args')
    .map(({ path }) => {
      const value = valueAt(witness.at(-1)?.args, path);
      return value === undefined
        ? `no ${path.join('.')}`
        : `${path.join('.')} = ${JSON.stringify(value)}`;
    });
  const isHint = site.binding.tool.input?.enforces !== undefined;
  return {
    message: `${name} can be called with arguments that break its \`where\`${examples.length > 0 ? `, such as ${inWords(examples)}` : ''}`,
    span,
    label: site.agent
      ? isHint
        ? 'nothing holds the model to the bounds in its schema'
        : 'the model may pass whatever the schema allows'
      : 'the schemas and branches before it allow more',
    help: helpFor(site, condition.value, isHint),
    subject,
    related: [{ span: condition.span, message: 'required here' }],
    witness,
  };
}

function helpFor(site: Site, condition: Expression, isHint: boolean): string {
  const { agent, binding } = site;
  const test = testToAdd(condition, binding);
  if (test) return test;
  if (!agent)
    return 'test the value on the way here, or put the bounds in the schema that it comes from';
  const own =
    isHint || languageOfTool(binding)
      ? `make ${binding.name} refuse the call unless \`${printExpression(condition)}\``
      : `put the bounds in the schema of ${binding.name}`;
  return canUseGuard(site) ? `${own}, or run ${agent.name} under antecede/guard` : own;
}

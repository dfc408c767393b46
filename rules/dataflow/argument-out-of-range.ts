import { identityOf } from '../../src/analysis/explored-run.js';
import { referencesIn } from '../../src/model/expression.js';
import type { Diagnostic } from '../../src/model/finding.js';
import { valueAt } from '../../src/policy/evaluate.js';
import type { Rule } from '../rule.js';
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
    help: site.agent
      ? isHint
        ? `refuse other values in the body of ${name}`
        : `put the bounds in the schema of ${name}, or run ${site.agent.name} under antecede/guard`
      : 'test the value on the way here, or put the bounds in the schema that it comes from',
    subject,
    related: [{ span: condition.span, message: 'required here' }],
    witness,
  };
}

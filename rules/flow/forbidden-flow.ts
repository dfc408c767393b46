import { identityOf } from '../../src/analysis/explored-run.js';
import type { Rule } from '../rule.js';
import { canUseGuard } from '../snippets.js';
import { byCause, violationsOf } from '../violations.js';
import { contentOf, sourceNotes } from './paths.js';

export const rule: Rule = {
  id: 'forbidden-flow',
  severity: 'error',
  check: ({ analysis }) =>
    byCause(violationsOf(analysis, 'flow'), ({ site, label }) =>
      identityOf(site.binding, label),
    ).map(({ first }) => {
      const { site, label, subject, witness, sources = new Map() } = first;
      const { name, span } = site.binding;
      return {
        message: `${contentOf(label.value)} can reach ${name}, which forbids it`,
        span,
        label: site.agent
          ? 'the model picks the arguments, having read it'
          : 'its arguments derive from it',
        help: site.agent
          ? `give ${name} to an agent that never reads ${contentOf(label.value)}${canUseGuard(site) ? `, or run ${site.agent.name} under antecede/guard` : ''}`
          : `pass ${name} the result of a tool that \`sanitizes: [${label.value}]\`, and not the original`,
        subject,
        related: [...sourceNotes(sources), { span: label.span, message: 'forbidden here' }],
        witness,
      };
    }),
};

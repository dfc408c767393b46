import type { Agent } from '../../src/model/agent.js';
import type { Rule } from '../rule.js';
import { byCause } from '../violations.js';
import { sourceNotes } from './paths.js';

export const rule: Rule = {
  id: 'untrusted-in-prompt',
  severity: 'warning',
  check: ({ analysis }) =>
    byCause(analysis.paths.toPrompts, ({ agent }) => agent).map(
      ({ first: { agent, span, sources, witness } }) => ({
        message: `third-party content is placed in the system prompt of ${agent.name}`,
        span,
        label: 'read with the authority of your own instructions',
        help: 'pass it in a user message or a tool result instead',
        subject: { agent: agent.name },
        severity: canAct(agent) ? undefined : 'note',
        related: sourceNotes(sources),
        witness,
      }),
    ),
};

/** A model that can only answer does the same with the content wherever it is placed. */
function canAct({ tools, handoffs, delegates, gaps }: Agent): boolean {
  return tools.length + handoffs.length + delegates.length + gaps.tools.length > 0;
}

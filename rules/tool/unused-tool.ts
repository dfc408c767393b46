import type { Model } from '../../src/model/model.js';
import { spanKey } from '../../src/model/span.js';
import type { Rule } from '../rule.js';
import { heldTools, isUsersOwn } from './tools.js';

export const rule: Rule = {
  id: 'unused-tool',
  severity: 'note',
  pedantic: true,
  *check({ model }) {
    if (!showsEveryUse(model)) return;
    const held = heldTools(model);
    for (const tool of model.tools) {
      // A server's tools are for its clients.
      if (held.has(tool) || !isUsersOwn(tool) || tool.origin === 'server') continue;
      yield {
        message: `${tool.name} is defined, and given to no agent`,
        span: tool.span,
        help: 'give it to an agent, or remove it',
        subject: { tool: tool.name },
      };
    }
  },
};

/** Any gap but one in a prompt could hide a use. So could a project whose callers were not found at all. */
function showsEveryUse({ agents, workflows, gaps }: Model): boolean {
  const inPrompts = new Set(
    agents.flatMap((agent) => agent.gaps.prompt).map(({ span }) => spanKey(span)),
  );
  return (
    agents.length + workflows.length > 0 && gaps.every(({ span }) => inPrompts.has(spanKey(span)))
  );
}

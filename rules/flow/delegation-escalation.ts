import { agentsReachedFrom } from '../../src/analysis/runs.js';
import type { Agent } from '../../src/model/agent.js';
import type { Diagnostic } from '../../src/model/finding.js';
import { matchesName } from '../../src/policy/selectors.js';
import type { Rule } from '../rule.js';
import { inWords } from '../wording.js';

export const rule: Rule = {
  id: 'delegation-escalation',
  severity: 'warning',
  check: ({ model }) => model.agents.filter(({ denied }) => denied.length > 0).flatMap(diagnose),
};

function diagnose(parent: Agent): Diagnostic[] {
  const delegates = new Set(
    parent.delegates.flatMap(({ agent }) => (agent ? agentsReachedFrom(agent) : [])),
  );
  delegates.delete(parent);
  return [...delegates].flatMap((delegate) => {
    const held = delegate.tools.flatMap((binding) => {
      const denial = parent.denied.find(({ value }) => matchesName(value, binding.name));
      return denial ? [{ binding, denial }] : [];
    });
    const [first] = held;
    if (first === undefined) return [];
    const tools = inWords(held.map(({ binding }) => binding.name));
    return {
      message: `${parent.name} is denied ${tools}, and can delegate to ${delegate.name}, which is not`,
      span: first.binding.span,
      label: `held by ${delegate.name}`,
      help: `deny ${tools} to ${delegate.name} too, or do not let ${parent.name} delegate to it`,
      subject: { agent: delegate.name, tool: first.binding.name, name: parent.name },
      tools: held.map(({ binding }) => binding.name),
      related: [{ span: first.denial.span, message: 'denied here' }],
    };
  });
}

import { booleanOf } from '../../../code/read.js';
import type { Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import { hasApproval } from '../../../model/contract.js';
import type { Binding } from '../../../model/tool.js';
import { reportDirectCalls } from '../../kit/direct-calls.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot } from '../../kit/options.js';
import type { Agents } from './agents.js';
import { describeCallback, describeResumers } from './resume.js';
import type { Run } from './runs.js';
import { readTool } from './tools.js';

/** Other frameworks' spelling, which JavaScript passes over in silence. */
function checkSpelling(
  kit: Kit,
  agent: Agent,
  { name, tool, contract }: Binding,
  source: Value,
): void {
  const stray = optionSlot(source, 'requireApproval', 'requiresApproval');
  if (
    !stray ||
    booleanOf(stray.value) !== true ||
    tool.origin === 'server' ||
    hasApproval(contract)
  )
    return;
  kit.model.traps.push({
    kind: 'ineffective',
    span: stray.span,
    cause: `the SDK has no option \`${kit.quote(stray.span)}\`, so ${name} runs without asking`,
    remedy: agent.remedies.approval?.replace('{tool}', () => name) ?? `give ${name} an approval`,
    subject: { agent: agent.name, tool: name },
  });
}

/** A request for approval is a gate only if what answers it is a person. */
export function checkApprovals(kit: Kit, agents: Agents, runs: readonly Run[]): void {
  const gated = kit.code.calls.flatMap((definition) => {
    const name = booleanOf(option(definition, 'needsApproval'))
      ? readTool(kit, definition)?.name
      : undefined;
    return name === undefined ? [] : { name, definition, run: option(definition, 'execute') };
  });
  for (const agent of agents.definitions.keys()) {
    reportDirectCalls(kit, agent, gated);
    for (const binding of agent.tools) {
      const source = agents.sources.get(binding);
      if (!source) continue;
      checkSpelling(kit, agent, binding, source);
      describeCallback(kit, binding, source);
    }
  }
  describeResumers(kit, agents, runs);
}

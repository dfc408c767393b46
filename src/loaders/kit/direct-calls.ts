import { methodOf, receiverOf } from '../../code/origin.js';
import type { Value } from '../../code/value.js';
import type { Agent } from '../../model/agent.js';
import type { Binding } from '../../model/tool.js';
import { callsBy } from './delegation.js';
import type { Kit } from './kit.js';

export function asksApproval({ contract, tool }: Binding): boolean {
  return [...contract.gates, ...tool.contract.gates].some(({ kind }) => kind === 'approval');
}

/**
 * A framework's approval lives in its runner, so a tool that calls another's function itself gets round it.
 * `gatedName` names the tool that a value defines, if the runner would ask before it.
 */
export function reportDirectCalls(
  kit: Kit,
  agent: Agent,
  methods: readonly string[],
  gatedName: (definition: Value) => string | undefined,
): void {
  for (const binding of agent.tools.filter((one) => !asksApproval(one))) {
    for (const call of callsBy(kit, binding)) {
      const receiver = methods.includes(methodOf(call) ?? '') ? receiverOf(call) : undefined;
      const gated = receiver && gatedName(receiver);
      if (gated === undefined) continue;
      kit.model.traps.push({
        kind: 'bypassed',
        span: call.span,
        cause: `${binding.name} calls ${gated} directly, which skips its approval`,
        remedy: `require approval for ${binding.name} too, or leave the call of ${gated} to the model`,
        subject: { agent: agent.name, tool: binding.name },
        edit: binding.approvalEdit,
      });
    }
  }
}

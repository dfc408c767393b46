import { methodOf, receiverOf } from '../../code/origin.js';
import { stepsOf, type Step } from '../../code/trace.js';
import type { Value } from '../../code/value.js';
import type { Agent } from '../../model/agent.js';
import { hasApproval } from '../../model/contract.js';
import type { Binding } from '../../model/tool.js';
import type { Kit } from './kit.js';
import { mayAsk } from './predicates.js';

export function asksApproval({ contract, tool }: Binding): boolean {
  return [contract, tool.contract].some(hasApproval);
}

/** A tool that the framework's runner asks a person about. */
export interface GatedTool {
  readonly name: string;
  readonly definition: Value;
  readonly run: Value | undefined;
}

const RUNNING_METHODS = ['invoke', 'on_invoke_tool', 'execute'];

function isCallOfTool(kit: Kit, step: Step, { definition, run }: GatedTool): boolean {
  if (step.kind === 'helper') return step.callee.node === kit.code.functionOf(run)?.node;
  return (
    step.kind === 'call' &&
    RUNNING_METHODS.includes(methodOf(step.call) ?? '') &&
    receiverOf(step.call) === definition
  );
}

/** A framework's approval lives in its runner, so a tool that calls another's function itself gets round it. */
export function reportDirectCalls(kit: Kit, agent: Agent, gated: readonly GatedTool[]): void {
  for (const binding of agent.tools.filter((one) => !mayAsk(kit, one))) {
    const steps = stepsOf(kit.implementations.get(binding.tool)?.summary?.trace ?? []);
    for (const tool of gated) {
      const step = steps.find((one) => isCallOfTool(kit, one, tool));
      if (!step) continue;
      kit.model.traps.push({
        kind: 'bypassed',
        span: step.span,
        cause: `${binding.name} calls ${tool.name} directly, which skips its approval`,
        remedy: `require approval for ${binding.name} too, or leave the call of ${tool.name} to the model`,
        subject: { agent: agent.name, tool: binding.name },
        edit: binding.approvalEdit,
      });
    }
  }
}

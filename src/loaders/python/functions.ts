// Python's frameworks take plain functions as tools, and keep their gates in the runner.
import { stepsOf, type Summary } from '../../code/trace.js';
import type { FunctionValue } from '../../code/value.js';
import type { Agent } from '../../model/agent.js';
import type { Gate } from '../../model/contract.js';
import type { Span } from '../../model/span.js';
import type { Binding } from '../../model/tool.js';
import { reachedFrom } from '../kit/delegation.js';
import type { Kit } from '../kit/kit.js';

/** A function's `__name__`, and where it is written. */
export function identityOf(fn: FunctionValue): { name: string; span: Span } {
  const { name = 'lambda', node } = fn.wraps ?? fn;
  return { name, span: node.nameSpan ?? node.span };
}

export function approvalIn(gates: readonly Gate[]): Gate | undefined {
  return gates.find(({ kind }) => kind === 'approval');
}

export function isOpen({ contract, tool }: Binding): boolean {
  return !approvalIn([...contract.gates, ...tool.contract.gates]);
}

/** A tool that calls a gated tool's function itself gets round the gate. */
export function reportHelperCalls(kit: Kit, agent: Agent): void {
  const summaryOf = ({ tool }: Binding): Summary | undefined =>
    kit.implementations.get(tool)?.summary;
  const gated = new Map(
    [...reachedFrom([agent])]
      .flatMap(({ tools }) => tools)
      .filter(({ contract }) => approvalIn(contract.gates))
      .map((binding) => [summaryOf(binding)?.of?.node, binding]),
  );
  for (const binding of gated.size > 0 ? agent.tools.filter(isOpen) : []) {
    for (const step of stepsOf(summaryOf(binding)?.trace ?? [])) {
      const called = step.kind === 'helper' ? gated.get(step.callee.node) : undefined;
      if (!called) continue;
      kit.model.traps.push({
        kind: 'bypassed',
        span: step.span,
        cause: `${binding.name} calls ${called.name} directly, which skips its approval`,
        remedy: `require approval for ${binding.name} too, or leave the call of ${called.name} to the model`,
        subject: { agent: agent.name, tool: binding.name },
        edit: binding.approvalEdit,
      });
    }
  }
}

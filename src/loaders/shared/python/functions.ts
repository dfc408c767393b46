// Python's frameworks take plain functions as tools, and keep their gates in the runner.
import type { FunctionValue } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import { hasApproval } from '../../../model/contract.js';
import type { Span } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import { reachedFrom } from '../../kit/delegation.js';
import { asksApproval, reportDirectCalls } from '../../kit/direct-calls.js';
import type { Kit } from '../../kit/kit.js';

/** A function's `__name__`, and where it is written. */
export function identityOf(fn: FunctionValue): { name: string; span: Span } {
  const { name = 'lambda', node } = fn.wraps ?? fn;
  return { name, span: node.nameSpan ?? node.span };
}

export function isOpen(binding: Binding): boolean {
  return !asksApproval(binding);
}

/** A tool that calls a gated tool's function itself gets round the gate. */
export function reportHelperCalls(kit: Kit, agent: Agent): void {
  kit.onceSettled.push(() => reportCallsBy(kit, agent));
}

function reportCallsBy(kit: Kit, agent: Agent): void {
  const gated = [...reachedFrom([agent])]
    .flatMap(({ tools }) => tools)
    .filter(({ contract }) => hasApproval(contract))
    .flatMap(({ name, tool }) => {
      const run = kit.implementations.get(tool)?.summary?.of;
      return run ? [[run.node, { name, definition: run, run }] as const] : [];
    });
  reportDirectCalls(kit, agent, [...new Map(gated).values()]);
}

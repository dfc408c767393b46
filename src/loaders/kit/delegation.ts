import { callsIn } from '../../code/trace.js';
import type { CallValue } from '../../code/value.js';
import type { Agent, AgentLink } from '../../model/agent.js';
import type { Binding } from '../../model/tool.js';
import type { Kit } from './kit.js';

export function linksOf({ handoffs, delegates }: Agent): AgentLink[] {
  return [...handoffs, ...delegates];
}

/** The agents themselves, and all that they lead to. */
export function reachedFrom(
  starts: readonly Agent[],
  links: (agent: Agent) => readonly AgentLink[] = linksOf,
): Set<Agent> {
  const reached = new Set(starts);
  for (const agent of reached)
    for (const link of links(agent)) if (link.agent) reached.add(link.agent);
  return reached;
}

/** The calls that a tool's code makes. */
export function callsBy(kit: Kit, { tool }: Binding): CallValue[] {
  const summary = kit.implementations.get(tool)?.summary;
  return summary ? callsIn(summary) : [];
}

/** A tool whose code runs an agent that can act delegates to it. `runBy` gives the agents that a call runs. */
export function linkNestedRuns(
  kit: Kit,
  agent: Agent,
  runBy: (call: CallValue) => readonly Agent[],
): void {
  for (const binding of agent.tools) {
    for (const call of callsBy(kit, binding)) {
      for (const target of runBy(call)) {
        const canAct = target.tools.length + linksOf(target).length + target.gaps.tools.length > 0;
        if (canAct && target !== agent && !agent.delegates.some((link) => link.agent === target))
          agent.delegates.push({
            name: target.name,
            span: call.span,
            agent: target,
            toolName: binding.name,
          });
      }
    }
  }
}

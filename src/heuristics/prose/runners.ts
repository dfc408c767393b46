import type { Agent } from '../../model/agent.js';
import { bindingsOfNode, type Model } from '../../model/model.js';
import type { Binding } from '../../model/tool.js';
import { targetsOf, type Workflow, type WorkflowNode } from '../../model/workflow.js';

/** How the workflows use one agent. */
export interface Placement {
  readonly workflows: Set<Workflow>;
  /** By tool name, the bindings of the nodes that run the calls that it proposes. */
  readonly runners: Map<string, Set<Binding>>;
}

export function placementsIn(model: Model): Map<Agent, Placement> {
  const placements = new Map<Agent, Placement>();
  for (const workflow of model.workflows) {
    const nodes = new Map(workflow.nodes.map((node) => [node.id, node]));
    for (const node of workflow.nodes) {
      const { action } = node;
      if (action.kind !== 'agent' && action.kind !== 'propose') continue;
      const placement: Placement = placements.get(action.agent) ?? {
        workflows: new Set(),
        runners: new Map(),
      };
      placements.set(action.agent, placement);
      placement.workflows.add(workflow);
      if (action.kind === 'agent') continue;
      for (const binding of bindingsAfter(node, nodes)) {
        const runners = placement.runners.get(binding.name) ?? new Set();
        placement.runners.set(binding.name, runners.add(binding));
      }
    }
  }
  return placements;
}

/** The bindings that can run between one model turn and the next. */
function bindingsAfter(start: WorkflowNode, nodes: ReadonlyMap<string, WorkflowNode>): Binding[] {
  const reached = new Set([start]);
  for (const node of reached) {
    for (const { to } of targetsOf(node)) {
      const target = typeof to === 'string' ? nodes.get(to) : undefined;
      if (target && target.action.kind !== 'propose') reached.add(target);
    }
  }
  return [...reached].flatMap(bindingsOfNode);
}

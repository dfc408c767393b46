import type { Agent } from '../../model/agent.js';
import { holdingsOf, type Model } from '../../model/model.js';
import type { Binding } from '../../model/tool.js';
import type { Workflow } from '../../model/workflow.js';
import { groupBy } from './context.js';

/** A binding, and all that holds it. */
export interface Place {
  readonly binding: Binding;
  readonly agent?: Agent;
  /** Those that hold it in a node, or run its agent. */
  readonly workflows: readonly Workflow[];
  /** The names that a `scope/tool` entry can use for it. */
  readonly scopes: readonly string[];
}

/** The policy may treat two agents differently, so they cannot share a `Binding`. */
export function separateBindings({ agents }: Model): void {
  const seen = new Set<Binding>();
  for (const agent of agents) {
    agent.tools = agent.tools.map((binding) => (seen.has(binding) ? { ...binding } : binding));
    for (const binding of agent.tools) seen.add(binding);
  }
}

export function placesOf(model: Model): Place[] {
  const runs = model.workflows.flatMap((workflow) =>
    workflow.nodes.flatMap(({ action }) =>
      action.kind === 'agent' || action.kind === 'propose' ? { agent: action.agent, workflow } : [],
    ),
  );
  const runsOf = groupBy(runs, ({ agent }) => agent);
  return [...groupBy(holdingsOf(model), ({ binding }) => binding)].map(([binding, holdings]) => {
    const agent = holdings.find((holding) => holding.agent)?.agent;
    const holders = [...holdings, ...((agent && runsOf.get(agent)) ?? [])];
    const workflows = [...new Set(holders.flatMap(({ workflow }) => workflow ?? []))];
    const scopes = [...(agent ? [agent] : []), ...workflows].map(({ name }) => name);
    return { binding, agent, workflows, scopes };
  });
}

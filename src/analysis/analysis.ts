import type { Agent } from '../model/agent.js';
import type { Reference } from '../model/expression.js';
import type { Entry, Obligation, Site, Witness } from '../model/obligation.js';
import type { Tool } from '../model/tool.js';
import type { Workflow, WorkflowNode } from '../model/workflow.js';

/** What the rules learn from the abstract interpreter. */
export interface Analysis {
  readonly obligations: readonly Obligation[];
  readonly runs: readonly Run[];
  /** `always` only if every route to the tool asks a person. A tool that nothing holds is absent. */
  readonly approvals: ReadonlyMap<Tool, 'always' | 'conditional' | 'none'>;
  /** A run in which the node reads a result or a field of the state that has not been produced. */
  readsUnset(workflow: Workflow, node: WorkflowNode, reference: Reference): Witness | undefined;
}

/** All that one entry can lead to, through nodes, handoffs, delegates and sub-workflows. */
export interface Run {
  readonly entry: Entry;
  readonly agents: readonly Agent[];
  readonly sites: readonly Site[];
  /** A gap may hide more tools or agents, so nothing can be argued from what is absent. */
  readonly open: boolean;
}

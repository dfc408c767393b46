import type { Model } from '../../src/model/model.js';
import type { Workflow, WorkflowNode } from '../../src/model/workflow.js';

/** The nodes of a workflow that assign each field of `$state`. */
export function settersIn({ nodes }: Workflow): ReadonlyMap<string, readonly WorkflowNode[]> {
  const setters = new Map<string, WorkflowNode[]>();
  for (const node of nodes) {
    if (node.action.kind !== 'set') continue;
    for (const field of Object.keys(node.action.values)) {
      const known = setters.get(field);
      if (known) known.push(node);
      else setters.set(field, [node]);
    }
  }
  return setters;
}

/** Whether a gap could hide a node, an edge or an assignment. */
export function hasUnreadParts({ gaps, nodes }: Workflow): boolean {
  return gaps.length > 0 || nodes.some(({ action }) => action.kind === 'unread');
}

/** The workflows that call another or are called, and so share their state. */
export function sharingState({ workflows }: Model): ReadonlySet<Workflow> {
  return new Set(
    workflows.flatMap((workflow) =>
      workflow.nodes.flatMap(({ action }) =>
        action.kind === 'workflow' ? [workflow, action.workflow] : [],
      ),
    ),
  );
}

import {
  mayStop,
  openTargetsOf,
  type Workflow,
  type WorkflowNode,
} from '../../src/model/workflow.js';
import { graphOf } from './graph.js';

/** Reachable cycles from which no edge leads out. */
export function closedCycles(workflow: Workflow): Set<WorkflowNode>[] {
  if (workflow.gaps.length > 0) return [];
  const graph = graphOf(workflow);
  const leaves = (node: WorkflowNode, cycle: ReadonlySet<WorkflowNode>): boolean =>
    mayStop(node) ||
    node.action.kind === 'unread' ||
    graph.next(node).filter((next) => cycle.has(next)).length < openTargetsOf(node).length;
  return graph
    .cyclesAmong(graph.reachable)
    .filter((cycle) => ![...cycle].some((node) => leaves(node, cycle)));
}

import { END, targetsOf, titleOf, visibleId } from '../../model/workflow.js';
import type { Target, Workflow, WorkflowNode } from '../../model/workflow.js';
import { uniqueBy } from '../../util/lists.js';
import { MultiMap } from '../../util/multi-map.js';

/** A workflow as its author drew it: the steps inside a node are folded into that node. */
interface Outline {
  readonly nodes: readonly OutlineNode[];
  readonly edges: readonly OutlineEdge[];
  readonly starts: readonly string[];
  /** The ways out that finish a run, one for each node that has any. */
  readonly ends: readonly Omit<OutlineEdge, 'to'>[];
}

export interface OutlineNode {
  readonly id: string;
  readonly title: string;
  /** The step that bears the node's id, or else its first. */
  readonly head: WorkflowNode;
  readonly steps: readonly WorkflowNode[];
}

export interface OutlineEdge {
  readonly from: string;
  readonly to: string;
  readonly label?: string;
}

interface Way {
  readonly target: Target;
  readonly label?: string;
}

export function outlineOf(workflow: Workflow): Outline {
  const owners = new Map(workflow.nodes.map((node) => [node.id, visibleId(node)]));
  const shown = (id: string): string => owners.get(id) ?? id;
  const edges: OutlineEdge[] = [];
  const ends: Omit<OutlineEdge, 'to'>[] = [];
  for (const node of workflow.nodes) {
    const from = visibleId(node);
    for (const { target, label } of waysOut(node)) {
      if (target.to === END) ends.push({ from, label });
      else if (shown(target.to) !== from || target.to === node.id) {
        edges.push({ from, to: shown(target.to), ...(label && { label }) });
      }
    }
  }
  const starts = workflow.starts.flatMap(({ to }) => (to === END ? [] : [shown(to)]));
  return {
    nodes: [...MultiMap.groupBy(workflow.nodes, visibleId)].flatMap(([id, steps]) => {
      const head = steps.find((step) => step.id === id) ?? steps[0];
      return head ? [{ id, title: titleOf(head), head, steps }] : [];
    }),
    edges: workflow.drawn ? labelled(workflow.drawn, edges) : uniqueBy(edges, keyOf),
    starts: [...new Set(starts)],
    ends: uniqueBy(ends, ({ from }) => from),
  };
}

function keyOf({ from, to }: OutlineEdge): string {
  return JSON.stringify([from, to]);
}

function labelled(drawn: readonly OutlineEdge[], lowered: readonly OutlineEdge[]): OutlineEdge[] {
  const known = new Map(uniqueBy(lowered, keyOf).map((edge) => [keyOf(edge), edge]));
  return drawn.map((edge) => known.get(keyOf(edge)) ?? edge);
}

function waysOut(node: WorkflowNode): Way[] {
  const { action, onError } = node;
  // It is the branches that lead to a join, not the fork.
  const exit = node.exit.kind === 'parallel' ? { ...node.exit, join: undefined } : node.exit;
  const exits = targetsOf({ ...node, exit, action: { kind: 'none' }, onError: undefined });
  const ways: Way[] = exits.map((target) => ({ target }));
  if (action.kind === 'approval' && action.rejected) {
    ways.push({ target: action.rejected, label: 'rejected' });
  }
  if (action.kind === 'iterate') ways.push({ target: action.body, label: 'each item' });
  if (onError) ways.push({ target: onError, label: 'on error' });
  return ways;
}

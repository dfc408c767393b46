import {
  END,
  type Target,
  type Workflow,
  type WorkflowNode,
  targetsOf,
} from '../../src/model/workflow.js';
import { dominatorsOf, type Dominators } from '../../src/analysis/dominators.js';

/** A moment in a node: before its action, or after the action has succeeded. */
export interface Moment {
  readonly node: WorkflowNode;
  readonly after: boolean;
}

/** What the shape of a workflow guarantees, whatever its conditions say. */
export interface Precedence {
  isReachable(node: WorkflowNode): boolean;
  /** Whether every path to the moment has taken the producer to a successful end. */
  precedes(producer: WorkflowNode, moment: Moment): boolean;
}

const START = 0;
const FINISH = 1;

interface Split {
  readonly fork: number;
  readonly branches: readonly number[];
  readonly join: number;
}

/** Worked out at the first question, since most workflows raise none. */
export function precedenceIn(workflow: Workflow): Precedence {
  let known: Precedence | undefined;
  return {
    isReachable: (node) => (known ??= workOut(workflow)).isReachable(node),
    precedes: (producer, moment) =>
      (producer === moment.node && moment.after) ||
      (known ??= workOut(workflow)).precedes(producer, moment),
  };
}

function workOut(workflow: Workflow): Precedence {
  const { successors, splits, vertexOf } = graphOf(workflow);
  const dominators = dominatorsOf(successors);
  const awaitedAt = new Map<number, number>();
  for (const { fork, branches, join } of splits) {
    if (!dominators.dominates(fork, join)) continue;
    for (const branch of branches)
      for (const vertex of unavoidableIn(branch, successors, dominators))
        awaitedAt.set(vertex, join);
  }
  return {
    isReachable: (node) => dominators.isReachable(vertexOf({ node, after: false })),
    precedes(node, moment) {
      const reader = vertexOf(moment);
      const tried = new Set<number>();
      let vertex: number | undefined = vertexOf({ node, after: true });
      for (; vertex !== undefined && !tried.has(vertex); vertex = awaitedAt.get(vertex)) {
        if (dominators.dominates(vertex, reader)) return true;
        tried.add(vertex);
      }
      return false;
    },
  };
}

/** Two vertices for each node, so that a failure leaves before the result exists, and one for each parallel branch. */
function graphOf({ nodes, starts }: Workflow): {
  successors: number[][];
  splits: Split[];
  vertexOf: (moment: Moment) => number;
} {
  const entries = new Map(nodes.map(({ id }, index) => [id, 2 * index + 2]));
  const vertexOf = ({ node, after }: Moment): number =>
    (entries.get(node.id) ?? FINISH) + Number(after);
  const vertexAt = ({ to }: Target): number => (to === END ? FINISH : (entries.get(to) ?? FINISH));
  const successors = Array.from({ length: 2 * nodes.length + 2 }, (): number[] => []);
  const splits: Split[] = [];
  successors[START] = starts.map(vertexAt);
  for (const node of nodes) {
    const { exit, onError } = node;
    const done = vertexOf({ node, after: true });
    successors[done - 1] = onError ? [done, vertexAt(onError)] : [done];
    if (exit.kind === 'parallel' && exit.join) {
      const branches = exit.branches.map((branch) => successors.push([vertexAt(branch)]) - 1);
      const join = vertexAt(exit.join.target);
      splits.push({ fork: done, branches, join });
      successors[done] = [...branches, join];
    } else {
      successors[done] = targetsOf({ ...node, onError: undefined }).map(vertexAt);
    }
  }
  return { successors, splits, vertexOf };
}

/** The vertices that a parallel branch passes before it can arrive or end, and so before its join. */
function unavoidableIn(
  branch: number,
  successors: readonly (readonly number[])[],
  dominators: Dominators,
): number[] {
  const leaves = (target: number): boolean =>
    target === FINISH || !dominators.dominates(branch, target);
  const exits = dominators.regionOf(branch).filter((vertex) => successors[vertex]?.some(leaves));
  const [first] = exits;
  const last = exits.at(-1) ?? branch;
  const unavoidable: number[] = [];
  // A region is one stretch of the order, so what dominates its first and last exit dominates them all.
  for (
    let vertex = first;
    vertex !== undefined && vertex !== branch;
    vertex = dominators.parentOf(vertex)
  ) {
    if (dominators.dominates(vertex, last)) unavoidable.push(vertex);
  }
  return unavoidable;
}

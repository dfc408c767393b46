import { postorder } from '../util/postorder.js';

/** Which vertices lie on every path from vertex 0 to another. */
export interface Dominators {
  /** The nearest dominator of a vertex. The root and unreachable vertices have none. */
  parentOf(vertex: number): number | undefined;
  isReachable(vertex: number): boolean;
  dominates(earlier: number, later: number): boolean;
  /** The vertex and all that it dominates. */
  regionOf(vertex: number): readonly number[];
}

type Graph = readonly (readonly number[])[];

/** The iterative method of Cooper, Harvey and Kennedy. */
export function dominatorsOf(successors: Graph): Dominators {
  const parents = nearestDominators(successors);
  const children = successors.map((): number[] => []);
  for (const [vertex, parent] of parents) if (vertex !== 0) children[parent]?.push(vertex);
  // In a postorder of the tree, each vertex's region is the stretch that ends at it.
  const order = postorder([0], (vertex) => children[vertex] ?? []);
  const stretches = new Map<number, { first: number; last: number }>();
  for (const [last, vertex] of order.entries()) {
    const first = stretches.get(children[vertex]?.[0] ?? -1)?.first ?? last;
    stretches.set(vertex, { first, last });
  }
  return {
    parentOf: (vertex) => (vertex === 0 ? undefined : parents.get(vertex)),
    isReachable: (vertex) => parents.has(vertex),
    dominates(earlier, later) {
      const [outer, inner] = [stretches.get(earlier), stretches.get(later)];
      return !!outer && !!inner && outer.first <= inner.last && inner.last <= outer.last;
    },
    regionOf(vertex) {
      const stretch = stretches.get(vertex);
      return stretch ? order.slice(stretch.first, stretch.last + 1) : [];
    },
  };
}

function nearestDominators(successors: Graph): Map<number, number> {
  const order = postorder([0], (vertex) => successors[vertex] ?? []);
  const ranks = new Int32Array(successors.length);
  // Listed deepest first, so that many edges into one handler cost one climb of the tree.
  const predecessors = successors.map((): number[] => []);
  for (const [rank, vertex] of order.entries()) {
    ranks[vertex] = rank;
    for (const successor of successors[vertex] ?? []) predecessors[successor]?.push(vertex);
  }
  const parents = new Map([[0, 0]]);
  const meet = (left: number, right: number): number => {
    while (left !== right) {
      if ((ranks[left] ?? 0) < (ranks[right] ?? 0)) left = parents.get(left) ?? 0;
      else right = parents.get(right) ?? 0;
    }
    return left;
  };
  const forwards = order.reverse().slice(1);
  for (let changed = true; changed;) {
    changed = false;
    for (const vertex of forwards) {
      const parent = (predecessors[vertex] ?? []).filter((from) => parents.has(from)).reduce(meet);
      changed ||= parent !== parents.get(vertex);
      parents.set(vertex, parent);
    }
  }
  return parents;
}

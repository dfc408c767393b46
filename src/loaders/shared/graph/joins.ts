import { leadsDeeper, type Successors } from './order.js';

export interface JoinGraph {
  readonly successors: Successors;
  /** From `depthsOf`. */
  readonly depths: ReadonlyMap<string, number>;
  /** Whether a node waits for its parallel branches, rather than running once for each. */
  waits(id: string): boolean;
}

/** Branches that run side by side. Each is a node, or some that meet earlier than the rest. */
export interface Branching {
  readonly branches: readonly (string | Branching)[];
  /** Where they meet: a node that waits, or the head of the loop to which they return. */
  readonly join?: string;
}

interface Strand {
  readonly branch: string | Branching;
  mergedInto?: Strand;
}

/** Finds where the branches of a fan-out meet, looking no further than the last place where two still can. */
export function findJoins(graph: JoinGraph, from: string, targets: readonly string[]): Branching {
  const strands: Strand[] = targets.map((branch) => ({ branch }));
  const frontier = new Map<string, Strand[]>();
  let loopHead: string | undefined;
  const advance = (source: string, to: string, arriving: readonly Strand[]): void => {
    if (leadsDeeper(graph.depths, source, to)) {
      const waiting = frontier.get(to) ?? [];
      for (const strand of arriving) waiting.push(strand);
      frontier.set(to, waiting);
    } else if (graph.depths.has(to) && !leadsDeeper(graph.depths, from, to)) loopHead ??= to;
  };
  targets.forEach((to, index) => advance(from, to, strands.slice(index, index + 1)));

  while (mayStillMeet(graph, frontier)) {
    for (const id of shallowest(graph, frontier.keys())) {
      let arriving = current(frontier.get(id) ?? []);
      frontier.delete(id);
      if (arriving.length > 1 && graph.waits(id)) {
        const merged = { branch: { branches: arriving.map(({ branch }) => branch), join: id } };
        for (const strand of arriving) strand.mergedInto = merged;
        arriving = [merged];
      }
      for (const next of graph.successors.get(id) ?? []) advance(id, next, arriving);
    }
  }

  const branches = current(strands).map(({ branch }) => branch);
  const [only] = branches;
  return branches.length === 1 && typeof only === 'object' ? only : { branches, join: loopHead };
}

// Branches that all pass through one node that does not wait go on from there as separate runs.
function mayStillMeet(graph: JoinGraph, frontier: ReadonlyMap<string, Strand[]>): boolean {
  const [first = ''] = frontier.keys();
  if (frontier.size === 1 && !graph.waits(first)) return false;
  return current([...frontier.values()].flat()).length > 1;
}

function current(strands: readonly Strand[]): Strand[] {
  const latest = strands.map((strand) => {
    let root = strand;
    while (root.mergedInto) root = root.mergedInto;
    if (root !== strand) strand.mergedInto = root;
    return root;
  });
  return [...new Set(latest)];
}

function shallowest({ depths }: JoinGraph, ids: Iterable<string>): string[] {
  const all = [...ids];
  const least = all.reduce((depth, id) => Math.min(depth, depths.get(id) ?? 0), Infinity);
  return all.filter((id) => depths.get(id) === least);
}

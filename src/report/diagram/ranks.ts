import { MultiMap } from '../../util/multi-map.js';
import type { Diagram, Vertex } from './diagram.js';

/** Each vertex's layer: the length of the longest way to it, leaving out the edges that close a loop. */
export function ranksOf({ vertices, edges }: Diagram): Map<Vertex, number> {
  const leaving = MultiMap.groupBy(edges, ({ from }) => from);
  const successors = (vertex: Vertex): Vertex[] => leaving.of(vertex).map(({ to }) => to);
  const ranks = new Map<Vertex, number>();
  const reached = new Map<Vertex, number>();
  for (const vertex of finishingOrder(vertices, successors).reverse()) {
    const rank = reached.get(vertex) ?? 0;
    ranks.set(vertex, rank);
    for (const next of successors(vertex))
      reached.set(next, Math.max(reached.get(next) ?? 0, rank + 1));
  }
  return ranks;
}

function finishingOrder(
  vertices: readonly Vertex[],
  successors: (vertex: Vertex) => Vertex[],
): Vertex[] {
  const finished: Vertex[] = [];
  const seen = new Set<Vertex>();
  const stack: { vertex?: Vertex; waiting: Vertex[] }[] = [{ waiting: vertices.toReversed() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = top.waiting.pop();
    if (!next) {
      if (top.vertex) finished.push(top.vertex);
      stack.pop();
    } else if (!seen.has(next)) {
      seen.add(next);
      stack.push({ vertex: next, waiting: successors(next) });
    }
  }
  return finished;
}

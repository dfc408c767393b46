import { postorder } from '../../../util/postorder.js';

/** A directed graph of node ids. An edge to an id that is not a key is ignored. */
export type Successors = ReadonlyMap<string, readonly string[]>;

/**
 * Each node's longest distance from a start, once the edges that close a loop are left out.
 * So an edge closes a loop exactly when it does not lead deeper. The map lists shallow nodes first.
 */
export function depthsOf(successors: Successors, starts: readonly string[]): Map<string, number> {
  const inGraph = (ids: readonly string[]): string[] => ids.filter((id) => successors.has(id));
  const order = postorder(inGraph([...starts, ...successors.keys()]), (id) =>
    inGraph(successors.get(id) ?? []),
  ).reverse();
  const pending = new Map(order.map((id) => [id, 0]));
  const depths: [string, number][] = [];
  for (const id of order) {
    const depth = pending.get(id) ?? 0;
    pending.delete(id);
    depths.push([id, depth]);
    for (const next of successors.get(id) ?? []) {
      const known = pending.get(next);
      if (known !== undefined) pending.set(next, Math.max(known, depth + 1));
    }
  }
  return new Map(depths.sort(([, a], [, b]) => a - b));
}

export function leadsDeeper(
  depths: ReadonlyMap<string, number>,
  from: string,
  to: string,
): boolean {
  return (depths.get(to) ?? -1) > (depths.get(from) ?? 0);
}

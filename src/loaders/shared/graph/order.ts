/** A directed graph of node ids. An edge to an id that is not a key is ignored. */
export type Successors = ReadonlyMap<string, readonly string[]>;

/**
 * Each node's longest distance from a start, once the edges that close a loop are left out.
 * So an edge closes a loop exactly when it does not lead deeper. The map lists shallow nodes first.
 */
export function depthsOf(successors: Successors, starts: readonly string[]): Map<string, number> {
  const order = postorder(successors, starts).reverse();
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

function postorder(successors: Successors, starts: readonly string[]): string[] {
  const order: string[] = [];
  const seen = new Set<string>();
  const stack: { id: string; next: number }[] = [];
  const enter = (id: string): void => {
    if (seen.has(id) || !successors.has(id)) return;
    seen.add(id);
    stack.push({ id, next: 0 });
  };
  for (const root of [...starts, ...successors.keys()]) {
    enter(root);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = successors.get(top.id)?.[top.next++];
      if (next !== undefined) enter(next);
      else {
        order.push(top.id);
        stack.pop();
      }
    }
  }
  return order;
}

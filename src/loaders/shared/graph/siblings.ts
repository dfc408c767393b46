import { leadsDeeper, type Successors } from './order.js';

/** One bit for each branch of each fan-out. */
interface Lineage {
  /** The branches that lead to the node. */
  branches: bigint;
  /** Those, and every other branch of their fan-outs. */
  family: bigint;
}

/**
 * Tells whether `reader` lies on a parallel branch that `source` does not, beside one that it does.
 * Whether `source` has run by then is up to the engine's scheduling, so it is no fault of the graph.
 */
export function siblingTest(
  successors: Successors,
  depths: ReadonlyMap<string, number>,
  fanOuts: readonly (readonly string[])[],
): (reader: string, source: string) => boolean {
  const lineages = new Map<string, Lineage>();
  const inherit = (id: string, { branches, family }: Lineage): void => {
    const known = lineages.get(id) ?? { branches: 0n, family: 0n };
    lineages.set(id, { branches: known.branches | branches, family: known.family | family });
  };
  let bit = 1n;
  for (const targets of fanOuts) {
    const family = (bit << BigInt(targets.length)) - bit;
    for (const target of targets) {
      inherit(target, { branches: bit, family });
      bit <<= 1n;
    }
  }
  for (const id of depths.keys()) {
    const lineage = lineages.get(id);
    for (const next of successors.get(id) ?? []) {
      if (lineage && leadsDeeper(depths, id, next)) inherit(next, lineage);
    }
  }
  return (reader, source) => {
    const { branches = 0n, family = 0n } = lineages.get(source) ?? {};
    return ((lineages.get(reader)?.branches ?? 0n) & family & ~branches) !== 0n;
  };
}

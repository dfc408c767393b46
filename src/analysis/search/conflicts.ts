import type { Branch, Edge, Fork } from '../system/graph.js';

/**
 * How an edge uses something. `add` only ever sets or counts it, so two such commute.
 * `observe` is a goal's test for missing evidence, which a sibling's `add` cannot make worse.
 */
export type Use = 'observe' | 'read' | 'add' | 'write';

const CLASHES: Readonly<Record<Use, readonly Use[]>> = {
  observe: ['write'],
  read: ['add', 'write'],
  add: ['read', 'write'],
  write: ['observe', 'read', 'add', 'write'],
};

/** Finds the forks whose branches' order matters. The others can be run one branch after another. */
export class Conflicts {
  readonly forks = new Set<Fork>();
  /** For each fork, resource and use: the one branch that makes it, or `several`. */
  private readonly users = new Map<Fork, Map<unknown, Partial<Record<Use, Branch | 'several'>>>>();

  record(edge: Edge, resource: unknown, use: Use): void {
    for (let branch = edge.from.branch; branch; branch = branch.fork.point.branch) {
      const { fork } = branch;
      const resources =
        this.users.get(fork) ?? new Map<unknown, Partial<Record<Use, Branch | 'several'>>>();
      const uses = resources.get(resource) ?? {};
      const own = branch;
      if (CLASHES[use].some((other) => uses[other] !== undefined && uses[other] !== own))
        this.forks.add(fork);
      uses[use] = uses[use] === undefined || uses[use] === branch ? branch : 'several';
      this.users.set(fork, resources.set(resource, uses));
    }
  }

  /** Whether the fork's branches use any of these resources in one of these ways. */
  uses(fork: Fork, resources: readonly unknown[], uses: readonly Use[]): boolean {
    return resources.some((resource) =>
      uses.some((use) => this.users.get(fork)?.get(resource)?.[use]),
    );
  }

  /** Whether the branch is, or lies inside, a branch of a fork whose order matters. */
  surround(branch: Branch | undefined): boolean {
    for (let outer = branch; outer; outer = outer.fork.point.branch)
      if (this.forks.has(outer.fork)) return true;
    return false;
  }
}

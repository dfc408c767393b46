import { createContract, type Contract } from '../model/contract.js';
import type { Effect } from '../model/effect.js';
import { getOrCreate } from '../util/maps.js';
import { MultiMap } from '../util/multi-map.js';
import type { Policy, ToolEntry } from './policy.js';
import { isGlob, matchesName } from './selectors.js';

/** Whether an entry is about a tool of this name, in one of these agents or workflows. */
function entryMatches(entry: ToolEntry, name: string, scopes: readonly string[]): boolean {
  const { key, scope, pattern } = entry;
  if (scope === undefined) return matchesName(pattern, name);
  // A slash may also be part of the tool's own name, as in some OpenAPI operations.
  if (matchesName(key, name)) return true;
  return matchesName(pattern, name) && scopes.some((each) => matchesName(scope, each));
}

function literalLength({ key, scope = '', byEffect }: ToolEntry): number {
  return (byEffect ? scope : key).replace(/[*?]|\[.*?\]|\{.*?\}/g, '').length;
}

function rankOf({ byEffect, pattern }: ToolEntry): number {
  if (byEffect) return byEffect.except ? 0 : 1;
  return isGlob(pattern) ? 2 : 3;
}

/** Whether an entry is about a tool that may have these effects. */
export function admits({ byEffect }: ToolEntry, effects: readonly Effect[]): boolean {
  return !byEffect || effects.some((effect) => (byEffect.effect === effect) !== byEffect.except);
}

/** An exact name beats a glob, which beats an effect. Then a scope beats none, then the longer pattern wins, and then the later. */
function bySpecificity(a: ToolEntry, b: ToolEntry): number {
  return (
    rankOf(a) - rankOf(b) ||
    Number(a.scope !== undefined) - Number(b.scope !== undefined) ||
    literalLength(a) - literalLength(b)
  );
}

interface Index {
  readonly exact: ReadonlyMap<string, readonly ToolEntry[]>;
  readonly globs: readonly ToolEntry[];
}

const indexes = new WeakMap<Policy, Index>();

// Without it, a policy with an entry for each tool would cost the square of its size.
function indexOf(policy: Policy): Index {
  return getOrCreate(indexes, policy, () => {
    const exact = policy.tools.filter(({ pattern }) => !isGlob(pattern));
    return {
      exact: MultiMap.groupBy(exact, ({ pattern }) => pattern),
      globs: policy.tools.filter(({ pattern }) => isGlob(pattern)),
    };
  });
}

/** The entries about a tool that goes by any of `names`, the most specific last. `effects` are those that it may have. */
export function entriesFor(
  policy: Policy,
  names: readonly string[],
  scopes: readonly string[] = [],
  effects: readonly Effect[] = [],
): ToolEntry[] {
  const { exact, globs } = indexOf(policy);
  const matching = names.flatMap((name) =>
    [...globs, ...(exact.get(name.slice(name.lastIndexOf('/') + 1)) ?? [])].filter(
      (entry) => admits(entry, effects) && entryMatches(entry, name, scopes),
    ),
  );
  return [...new Set(matching)].sort(bySpecificity);
}

function united<Item>(items: Item[], more: readonly Item[]): Item[] {
  if (more.length === 0) return items;
  return items.length > 0 ? [...new Set([...items, ...more])] : more.slice();
}

/** Lists add up, and of other values the last wins. */
export function mergeContracts(contracts: readonly Contract[]): Contract {
  const merged = createContract({
    effect: undefined,
    unattended: undefined,
    idempotent: undefined,
  });
  for (const contract of contracts) {
    merged.effect = contract.effect ?? merged.effect;
    merged.unattended = contract.unattended ?? merged.unattended;
    merged.idempotent = contract.idempotent ?? merged.idempotent;
    if (contract.effectKeys)
      merged.effectKeys = united(merged.effectKeys ?? [], contract.effectKeys);
    merged.requires = united(merged.requires, contract.requires);
    merged.establishes = united(merged.establishes, contract.establishes);
    merged.invalidates = united(merged.invalidates, contract.invalidates);
    merged.gates = united(merged.gates, contract.gates);
    merged.where = united(merged.where, contract.where);
    merged.returns = united(merged.returns, contract.returns);
    merged.forbids = united(merged.forbids, contract.forbids);
    merged.sanitizes = united(merged.sanitizes, contract.sanitizes);
    merged.reads = united(merged.reads, contract.reads);
    merged.writes = united(merged.writes, contract.writes);
  }
  return merged;
}

/** One contract from entries in order of specificity. */
export function contractOf(entries: readonly ToolEntry[]): Contract {
  const contracts = entries.map(({ contract }) => contract);
  const merged = mergeContracts(contracts);
  const approval = entries.findLast((entry) => entry.needsApproval !== undefined)?.needsApproval;
  if (approval) merged.gates.push(approval);
  return { ...merged, where: merged.where.slice(-1) };
}

/** What the policy says of a tool, in the given agents or workflows. */
export function contractFor(policy: Policy, name: string, scopes?: readonly string[]): Contract {
  return contractOf(entriesFor(policy, [name], scopes));
}

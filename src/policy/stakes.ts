import type { Contract } from '../model/contract.js';
import type { Invariant } from '../model/invariant.js';
import { concerns, isEnforceable, type CalledTool } from './step/automata.js';

/** What the guard would miss if it did not see a tool's calls. */
export type Stake =
  | { readonly kind: 'requires' | 'establishes' | 'invalidates'; readonly fact: string }
  | { readonly kind: 'where' | 'forbids' }
  | { readonly kind: 'invariant'; readonly name: string };

/** The weightiest reason why the guard must see a tool's calls, if there is one. */
export function stakeIn(
  tool: CalledTool & { readonly contract: Contract },
  invariants: readonly Invariant[],
): Stake | undefined {
  const { requires, where, forbids, invalidates, establishes } = tool.contract;
  const required = requires.find(({ origin }) => origin === 'policy');
  if (required) return { kind: 'requires', fact: required.fact.name };
  if (where.length > 0) return { kind: 'where' };
  if (forbids.length > 0) return { kind: 'forbids' };
  const invariant = invariants.find((each) => isEnforceable(each) && concerns(each, tool));
  if (invariant) return { kind: 'invariant', name: invariant.name };
  if (invalidates[0]) return { kind: 'invalidates', fact: invalidates[0].name };
  return establishes[0] && { kind: 'establishes', fact: establishes[0].fact.name };
}

import { isApproval, type Requirement } from './contract.js';
import type { Invariant } from './invariant.js';
import type { Located, Span } from './span.js';

/** The runtime guard round a tool. `claimed` when only the policy says so. */
export interface Guard extends Located<'claimed' | 'seen'> {
  readonly hasStore?: boolean;
  /** What tells its sessions from another's: the guard that keeps them in memory, and a key that is written out. */
  readonly state?: { readonly guard?: string; readonly key?: string };
  readonly miswirings?: readonly Miswiring[];
}

/**
 * What the guard needs in order to enforce a part of the policy.
 * `call`: to judge the call under the right terms. `approval`: a person's answer.
 * `facts`: to hold only what this conversation established. `history`: to remember all its earlier calls.
 */
export type Need = 'call' | 'approval' | 'facts' | 'history';

export interface Miswiring {
  readonly loses: readonly Need[];
  readonly span: Span;
  readonly cause: string;
  readonly remedy: string;
}

/** A guard that forgets a fact only refuses more. */
export function needsOfRequirement({ fact, definition }: Requirement): Need[] {
  if (isApproval(fact)) return ['approval'];
  return definition ? [] : ['facts'];
}

/** Another conversation's calls can only bring a bound nearer, but they can lift a ban. */
export function needsOfInvariant(invariant: Invariant): Need[] {
  if (invariant.form === 'never') return [];
  if (invariant.form === 'order') return ['facts'];
  return invariant.form === 'never-after' && invariant.until ? ['history', 'facts'] : ['history'];
}

export function breaks({ loses }: Miswiring, needs: readonly Need[]): boolean {
  return loses.some((need) => need === 'call' || needs.includes(need));
}

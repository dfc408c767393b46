import type { Limit } from '../../model/remedies.js';

function looseness(limit: Limit): number {
  if (limit.kind === 'none') return Number.MAX_VALUE;
  return (limit.kind === 'unknown' ? undefined : limit.steps) ?? Number.MAX_SAFE_INTEGER;
}

/** The limit of an agent that is run in several places. */
export function loosest(limits: readonly Limit[]): Limit | undefined {
  return limits.toSorted((a, b) => looseness(b) - looseness(a))[0];
}

import type { Agent } from '../model/agent.js';
import type { Entry, Obligation, Site } from '../model/obligation.js';

/** What the rules learn from the abstract interpreter. */
export interface Analysis {
  readonly obligations: readonly Obligation[];
  readonly runs: readonly Run[];
}

/** All that one entry can lead to, through nodes, handoffs, delegates and sub-workflows. */
export interface Run {
  readonly entry: Entry;
  readonly agents: readonly Agent[];
  readonly sites: readonly Site[];
  /** A gap may hide more tools or agents, so nothing can be argued from what is absent. */
  readonly open: boolean;
}

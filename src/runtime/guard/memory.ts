import type { Label } from '../../model/effect.js';
import { createRunState, type RunState } from '../../policy/step/state.js';
import type { RunningCall } from './overlap.js';

/** All that the guard remembers of one session. */
export interface Memory {
  readonly run: RunState;
  /** The labels of all that the model has read. */
  readonly labels: Set<Label>;
  /** Calls that have started and not returned, by an id of their own. */
  readonly running: Map<string, RunningCall>;
}

export function createMemory(): Memory {
  return { run: createRunState(), labels: new Set(), running: new Map() };
}

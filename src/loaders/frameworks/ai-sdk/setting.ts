import type { CallValue } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import type { Kit } from '../../kit/kit.js';
import type { Dialect } from './dialect.js';

/** One `generateText`, `streamText` or agent construction, and the agent that is read from it. */
export interface Setting {
  readonly kit: Kit;
  readonly call: CallValue;
  readonly dialect: Dialect;
  readonly agent: Agent;
}

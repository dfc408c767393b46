import type { Agent } from './agent.js';
import type { Span } from './span.js';

/** One sentence of a prompt or tool description that tells the model what to do. */
export interface Directive {
  readonly agent: Agent;
  readonly sentence: string;
  readonly span: Span;
}

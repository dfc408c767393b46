import type { Label } from '../../../model/effect.js';
import type { Expression } from '../../../model/expression.js';
import type { Located, Span } from '../../../model/span.js';
import type { Action } from '../../../model/workflow.js';

/** A node of a drawn graph. It names the outputs by which it leaves, and the wiring says where those lead. */
export interface Step {
  readonly id: string;
  readonly kind: string;
  readonly title?: string;
  readonly span: Span;
  action: StepAction;
  readonly way: Way;
  /** Runs on the way in, as `beforeId(id)`. */
  readonly before?: Action;
  /** Runs on the way out, as `afterId(id)`. */
  readonly after?: Action;
  readonly errorOutput?: string;
  readonly retry?: Located<number>;
  readonly returns?: Label[];
  /** It waits for parallel branches, and runs if this many of them arrive. */
  readonly waits?: 'one' | 'all';
  /** The loop to which it returns by an output with no wire. Otherwise the run ends there. */
  readonly loop?: string;
}

export type StepAction =
  | Exclude<Action, { kind: 'iterate' }>
  | { readonly kind: 'iterate'; readonly over: Expression; readonly bodyOutput: string };

export type Way =
  | { readonly kind: 'stop' }
  | { readonly kind: 'next'; readonly output: string }
  | { readonly kind: 'choose'; readonly outputs: readonly string[]; readonly by: 'model' | 'code' }
  /** `route` takes the first case that holds, and `each` takes all that do. */
  | { readonly kind: 'route' | 'each'; readonly cases: readonly Case[] };

export interface Case {
  readonly when?: Expression;
  readonly output: string;
}

/** What a node does, apart from what every node of its format has. */
export type Behaviour = Pick<Step, 'action'> & Partial<Step>;

export function beforeId(id: string): string {
  return `${id} (before)`;
}

export function afterId(id: string): string {
  return `${id} (after)`;
}

import type { Origin } from './contract.js';
import type { Effect } from './effect.js';
import type { Severity } from './finding.js';
import type { Span } from './span.js';

/** The tools that match a name, glob or effect; with `except`, all the others. */
export interface ToolSelector {
  readonly patterns: readonly string[];
  readonly effects: readonly Effect[];
  readonly except: boolean;
}

export type InvariantForm =
  | { readonly form: 'never'; readonly tools: ToolSelector }
  | { readonly form: 'count'; readonly tools: ToolSelector; readonly atMost: number }
  | {
      readonly form: 'sum';
      readonly tools: ToolSelector;
      readonly argument: readonly string[];
      readonly atMost: number;
    }
  | { readonly form: 'exclusive'; readonly groups: readonly ToolSelector[] }
  | { readonly form: 'order'; readonly stages: readonly ToolSelector[] }
  | {
      readonly form: 'eventually';
      readonly after: ToolSelector;
      readonly tools: ToolSelector;
      readonly within?: number;
    }
  | {
      readonly form: 'never-after';
      readonly after: ToolSelector;
      readonly tools: ToolSelector;
      readonly until?: ToolSelector;
    };

export type Invariant = InvariantForm & {
  readonly name: string;
  readonly span: Span;
  readonly origin: Origin;
  /** The argument for each of whose values it holds separately. */
  readonly per?: string;
  /** All conversations share the count. */
  readonly across?: 'conversations';
  readonly severity?: Severity;
  readonly recovery?: string;
};

/** A fact that a message establishes. */
export interface MessageEvent {
  readonly fact: string;
  readonly role?: string;
  /** A regular expression, matched without regard to letter case. */
  readonly matches: string;
  readonly span: Span;
}

export function toolsNamed(...patterns: string[]): ToolSelector {
  return { patterns, effects: [], except: false };
}

export function selectorsOf(invariant: InvariantForm): readonly ToolSelector[] {
  switch (invariant.form) {
    case 'exclusive':
      return invariant.groups;
    case 'order':
      return invariant.stages;
    case 'eventually':
      return [invariant.after, invariant.tools];
    case 'never-after':
      return [invariant.after, invariant.tools, ...(invariant.until ? [invariant.until] : [])];
    default:
      return [invariant.tools];
  }
}

import type { Span } from './span.js';

/**
 * How each mend is spelled in one framework or format, as the help line of a finding.
 * `{tool}`, `{fact}`, `{key}`, `{node}` and `{agent}` are filled in. Rules have a neutral wording for any left out.
 */
export interface Remedies {
  /** Make a person approve the call. */
  readonly approval?: string;
  /** Refuse the call until a fact holds. */
  readonly gate?: string;
  /** As `gate`, for a fact about one `{key}`. */
  readonly keyedGate?: string;
  /** Go on to the action only when a check or a person said yes. */
  readonly testAnswer?: string;
  /** Bound a loop. */
  readonly limit?: string;
  /** Keep a retry or a resume from repeating an effect. */
  readonly repeat?: string;
  /** Give a node a way out. */
  readonly exit?: string;
  /** Give a router a branch for the remaining values. */
  readonly fallback?: string;
  /** Bound the wait for a person. */
  readonly timeout?: string;
  /** Keep the model from choosing where data goes. */
  readonly fixDestination?: string;
}

/** What stops a loop around a model. `default`: the framework's own bound. `unstated`: only the policy describes the agent, and it gives no bound. */
export type Limit =
  | { readonly kind: 'set' | 'default'; readonly steps?: number }
  | { readonly kind: 'none'; readonly loop?: Span }
  | { readonly kind: 'unknown'; readonly unstated?: boolean };

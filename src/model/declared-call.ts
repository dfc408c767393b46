import type { KnownEffect, Label } from './effect.js';
import type { Span } from './span.js';

/** The user's word on what a call does. */
export interface DeclaredCall {
  /** As written: `module#path`. */
  readonly key: string;
  readonly span: Span;
  /** A package or a file, as written. */
  readonly module: string;
  /** It may end in `*`. */
  readonly path: string;
  readonly effect?: KnownEffect | 'none';
  /** It answers true only when a person said yes. */
  readonly asks: boolean;
  readonly returns: readonly Label[];
}

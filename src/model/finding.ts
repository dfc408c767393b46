import type { Confidence } from './effect.js';
import type { Witness } from './obligation.js';
import type { Edit, Note, Span } from './span.js';

/** From the gravest to the mildest. */
export const SEVERITIES = ['error', 'warning', 'note'] as const;

export type Severity = (typeof SEVERITIES)[number];

/** Opens a comment that accepts a finding. */
export const IGNORE_KEYWORD = 'antecede-ignore';

/** What code scanning is told of a rule that is about security. */
export interface Weakness {
  /** From 0.1 to 10, as in CVSS: 7 and above is high, and below 4 is low. */
  readonly score: number;
  readonly cwe: readonly number[];
}

export interface Subject {
  readonly workflow?: string;
  readonly node?: string;
  readonly agent?: string;
  readonly tool?: string;
  readonly fact?: string;
  readonly name?: string;
}

/** What a rule reports. */
export interface Diagnostic {
  /** One sentence that stands alone as a title. */
  readonly message: string;
  /** The line that the user must change. */
  readonly span: Span;
  /** A few words shown under the span. */
  readonly label?: string;
  /** The remedy. Following it clears the finding. */
  readonly help: string;
  readonly subject: Subject;
  /** All the tools that it stands for, where the message may not name each. A baseline notices one more. */
  readonly tools?: readonly string[];
  /** `high` unless given. Anything lower makes the finding at most a warning. */
  readonly confidence?: Confidence;
  /** In place of the rule's default. */
  readonly severity?: Severity;
  readonly related?: readonly Note[];
  readonly witness?: Witness;
  readonly edit?: Edit;
}

export interface Finding extends Diagnostic {
  readonly rule: string;
  readonly severity: Severity;
  readonly confidence: Confidence;
}

import type { Confidence } from './effect.js';
import type { Witness } from './obligation.js';
import type { Edit, Note, Span } from './span.js';

export type Severity = 'error' | 'warning' | 'note';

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

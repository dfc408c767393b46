import type { Span } from './span.js';

export interface Problem {
  readonly message: string;
  readonly span?: Span;
}

/** The user's input keeps the job from being done. It is shown as a message, never as a stack trace. */
export class InputError extends Error {
  readonly problems: readonly Problem[];

  constructor(...problems: Problem[]) {
    super(problems.map((problem) => problem.message).join('\n'));
    this.name = 'InputError';
    this.problems = problems;
  }
}

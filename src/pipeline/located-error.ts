import { InputError, type Problem } from '../model/input-error.js';
import { maskerOf } from '../report/secrets/mask.js';
import type { Files } from '../source/files.js';

/** An `InputError` whose message gives the file, line and column of each problem. */
export class LocatedError extends InputError {
  // Private, so that logging the error does not print the project's source.
  readonly #files: Files;

  constructor(problems: readonly Problem[], files: Files) {
    const masker = maskerOf(files);
    // A message with no place quotes only paths, which must stay exact.
    super(...problems.map((problem) => (problem.span ? masker.data(problem) : problem)));
    this.#files = files;
    this.message = this.problems.map((problem) => describe(problem, files)).join('\n');
  }

  get files(): Files {
    return this.#files;
  }
}

function describe({ message, span }: Problem, files: Files): string {
  if (!span) return message;
  const { file, line, column } = files.locate(span);
  return `${[file, line, column].join(':')}: ${message}`;
}

export function locatingErrors<T>(files: Files, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof InputError ? new LocatedError(error.problems, files) : error;
  }
}

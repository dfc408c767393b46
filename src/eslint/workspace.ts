import { InputError } from '../model/input-error.js';
import { checkModel } from '../pipeline/check.js';
import { modelOf } from '../pipeline/model.js';
import { projectOf } from '../pipeline/project.js';
import type { ReportedFinding } from '../report/report.js';
import { pathWithin } from '../source/paths.js';
import { ProjectFiles } from '../source/project-files.js';
import { MultiMap } from '../util/multi-map.js';
import { WatchedStorage, type UnsavedFile } from './watched-storage.js';

/** The findings by file, or why there can be none. */
type Outcome = ReadonlyMap<string, readonly ReportedFinding[]> | InputError;

// Looking at every file's time for every file linted would take quadratic time in a large project.
const ALWAYS_WATCHED = 200;
const WATCH_INTERVAL_MS = 1000;

/** One analysed folder. It is analysed once, and again only when a file has changed. */
export class Workspace {
  readonly #storage: WatchedStorage;
  readonly #linted = new Set<string>();
  #watchedAt = 0;
  #saved?: Outcome;

  /** Both paths are absolute. */
  constructor(
    private readonly root: string,
    private readonly config?: string,
  ) {
    this.#storage = new WatchedStorage(root, config);
  }

  /** The findings in one file, given the text that ESLint has for it. */
  lint(filename: string, text: string): readonly ReportedFinding[] | InputError {
    const path = pathWithin(this.root, filename);
    this.#noticeChanges(path);
    // ESLint reads UTF-16 as if it were UTF-8, so there the disk knows better.
    const isSaved = text === this.#storage.read(path).text || text.includes('\0');
    const outcome = isSaved ? (this.#saved ??= this.#analyse()) : this.#analyse({ path, text });
    return outcome instanceof InputError ? outcome : (outcome.get(path) ?? []);
  }

  #noticeChanges(path: string): void {
    // A file that comes round again means that a new run has begun.
    const due =
      this.#storage.size <= ALWAYS_WATCHED ||
      this.#linted.has(path) ||
      performance.now() - this.#watchedAt > WATCH_INTERVAL_MS;
    if (due) {
      if (this.#storage.refresh()) this.#saved = undefined;
      this.#linted.clear();
      this.#watchedAt = performance.now();
    }
    this.#linted.add(path);
  }

  #analyse(unsaved?: UnsavedFile): Outcome {
    const files = new ProjectFiles(unsaved ? this.#storage.with(unsaved) : this.#storage);
    try {
      const project = projectOf(files, this.config && pathWithin(this.root, this.config));
      // ESLint's configuration decides which rules are shown, so all of them run.
      const { findings } = checkModel(modelOf(project), project, { pedantic: true });
      return MultiMap.groupBy(findings, ({ file }) => file);
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  }
}

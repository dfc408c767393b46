import { posix } from 'node:path';
import { isBuildOutput } from './build-output.js';
import type { Storage } from './storage.js';
import { TestFinder } from './tests.js';

/** Names that a package manager or a build tool keeps for itself. */
const INSTALLED =
  /^(\.git|\.hg|\.svn|node_modules|bower_components|\.yarn|\.pnpm-store|\.?venv|site-packages|\.tox|\.nox|.*\.egg-info)$/;
const CACHE =
  /^(__pycache__|\.(next|nuxt|output|svelte-kit|turbo|vercel|wrangler|mastra|cache|langgraph_api|ipynb_checkpoints|(mypy|pytest|ruff)_cache))$/;
const GENERATED_FILE = /\.min\.[cm]?js$|^(package-lock\.json|pnpm-lock\.yaml)$/i;
const CLAUDE_DEFINITIONS = /(^|\/)\.claude\/(skills|commands|agents)\//;

/** What is no source of the product. An ordinary word such as `build` or `test` only says where to look for evidence. */
export class LeftOut {
  readonly #tests: TestFinder;

  constructor(private readonly storage: Storage) {
    this.#tests = new TestFinder(storage, (path, isFolder) => this.isGenerated(path, isFolder));
  }

  /** Installed or built, so that no import makes it source. */
  isGenerated(path: string, isFolder: boolean, isIgnored = false): boolean {
    const name = posix.basename(path);
    if (isFolder) return INSTALLED.test(name) || CACHE.test(name);
    if (GENERATED_FILE.test(name)) return true;
    return isBuildOutput(this.storage, path, isIgnored) && !CLAUDE_DEFINITIONS.test(path);
  }

  isTest(path: string, isFolder: boolean): boolean {
    // A skill may well be called "test", and bring tests with it.
    if (!isFolder) return this.#tests.isTestFile(path);
    return this.#tests.isSuite(path) && !CLAUDE_DEFINITIONS.test(path);
  }
}

import { posix } from 'node:path';
import type { Files } from '../../source/files.js';
import { memoize } from '../../util/memoize.js';
import type { Resolution } from '../frontend.js';
import { foldersAround, joinPath, textOf } from '../paths.js';

/** Standard modules whose names projects also give to files of their own packages. */
const STANDARD = new Set(
  `abc asyncio calendar code collections copy csv dataclasses datetime email enum functools html http io json logging
   math os pathlib platform queue random re secrets select shutil signal smtplib socket sqlite3 statistics string
   subprocess sys time token types typing urllib uuid`.split(/\s+/),
);

/** Packages that are installed under quite another name than they are imported by. */
const DISTRIBUTIONS = new Map([['agents', 'openai-agents']]);
const MANIFESTS = ['pyproject.toml', 'requirements.txt', 'setup.py', 'Pipfile'];
const EXTERNAL: Resolution = { kind: 'external' };
const MISSING: Resolution = { kind: 'missing' };

/** Python's search path is set at run time, so this tries the folders that it usually holds. */
export class PythonResolver {
  private readonly around = memoize((folder: string) => foldersAround(this.files, folder));
  private readonly has = memoize((path: string) => this.files.has(path));
  private readonly rootsOf = memoize((importer: string) => {
    const importsRelatively = /^[ \t]*from +\./m.test(textOf(this.files, importer) ?? '');
    return this.rootsAround(posix.dirname(importer))(importsRelatively);
  });
  private readonly rootsAround = memoize((folder: string) =>
    memoize((isInPackage: boolean) => this.findRoots(folder, isInPackage)),
  );
  // Most files try the same names in the same folders.
  private readonly below = memoize((root: string) =>
    memoize((name: string) => {
      const path = this.join(root, ...name.split('.'));
      return { path, module: this.moduleAt(path), isWrapper: this.wrapsItsNamesake(path, name) };
    }),
  );
  private readonly wordsOfManifestsIn = memoize((folder: string) => {
    const texts = MANIFESTS.map((name) => textOf(this.files, this.join(folder, name)) ?? '');
    return new Set(
      texts
        .join(' ')
        .toLowerCase()
        .replaceAll('_', '-')
        .match(/[\w-]+/g),
    );
  });
  private readonly sourceFolders: ReadonlySet<string>;
  private readonly projectRoots: readonly string[];

  constructor(
    private readonly files: Files,
    private readonly isFramework: (specifier: string) => boolean,
  ) {
    const foldersOf = (pattern: RegExp): string[] => [
      ...new Set(
        files.paths.filter((path) => pattern.test(path)).map((path) => posix.dirname(path)),
      ),
    ];
    this.sourceFolders = new Set(foldersOf(/\.py$/).flatMap(this.around));
    this.projectRoots = foldersOf(/(^|\/)pyproject\.toml$/).flatMap((root) => this.withSrc(root));
  }

  resolve(specifier: string, importer: string): Resolution {
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
    const names = specifier.slice(dots).split('.').filter(Boolean);
    if (dots === 0) return this.resolveAbsolute(specifier, names, importer);
    const base = this.join(posix.dirname(importer), '../'.repeat(dots - 1));
    if (names.length > 0) return this.moduleAt(this.join(base, ...names)) ?? MISSING;
    const init = this.join(base, '__init__.py');
    return this.has(init) ? { kind: 'file', path: init } : { kind: 'folder', path: base };
  }

  private resolveAbsolute(specifier: string, names: string[], importer: string): Resolution {
    const [top = ''] = names;
    const isFramework = this.isFramework(specifier) && !this.isLeftOut(top, importer);
    if (STANDARD.has(top) || (isFramework && this.isInstalled(top, importer))) return EXTERNAL;
    const { likely, unlikely } = this.rootsOf(importer);
    let fallback = EXTERNAL;
    for (const root of isFramework ? likely : [...likely, ...unlikely]) {
      const { path: topPath, module: topModule, isWrapper } = this.below(root)(top);
      if (isWrapper) continue;
      const found = this.below(root)(specifier).module;
      if (found?.kind === 'file') {
        const isOwnPackage = names.length === 1 && importer.startsWith(`${topPath}/`);
        if (!(isFramework && isOwnPackage)) return found;
      } else if (fallback === EXTERNAL && !isFramework) {
        // A bare folder gives way to a real module, here or installed.
        fallback = found ?? (topModule?.kind === 'file' ? MISSING : EXTERNAL);
      }
    }
    return fallback;
  }

  private isInstalled(top: string, importer: string): boolean {
    const name = DISTRIBUTIONS.get(top) ?? top.replaceAll('_', '-');
    return this.around(posix.dirname(importer)).some((folder) =>
      this.wordsOfManifestsIn(folder).has(name),
    );
  }

  /** No other package brings in one of these, so a manifest that does not list it rules it out. */
  private isLeftOut(top: string, importer: string): boolean {
    const folders = this.around(posix.dirname(importer));
    const hasManifest = folders.some((folder) => this.wordsOfManifestsIn(folder).size > 0);
    return DISTRIBUTIONS.has(top) && hasManifest && !this.isInstalled(top, importer);
  }

  /** An `agents.py` that imports `agents` shows that the name means a library. */
  private wrapsItsNamesake(path: string, name: string): boolean {
    if (!/^\w+$/.test(name) || !this.has(`${path}.py`)) return false;
    const text = this.files.read(`${path}.py`).text ?? '';
    return new RegExp(`^[ \\t]*(from|import) +${name}\\b`, 'm').test(text);
  }

  /** A package's folder is on the path only when a script in it is run directly. */
  private findRoots(start: string, isInPackage: boolean): { likely: string[]; unlikely: string[] } {
    const folders = this.around(start);
    const isPackage = (folder: string): boolean =>
      this.has(this.join(folder, '__init__.py')) || (isInPackage && folder === start);
    return {
      likely: folders.filter((folder) => !isPackage(folder)).flatMap((root) => this.withSrc(root)),
      unlikely: [...folders.filter(isPackage), ...this.projectRoots],
    };
  }

  private moduleAt(path: string): Resolution | undefined {
    const file = [this.join(path, '__init__.py'), `${path}.py`].find(this.has);
    if (file !== undefined) return { kind: 'file', path: file };
    return this.sourceFolders.has(path) ? { kind: 'folder', path } : undefined;
  }

  private withSrc(root: string): string[] {
    return [root, this.join(root, 'src')];
  }

  private join(...parts: string[]): string {
    return joinPath(this.files, ...parts);
  }
}

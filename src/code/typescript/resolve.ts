import { posix } from 'node:path';
import type { Files } from '../../source/files.js';
import { memoize } from '../../util/memoize.js';
import type { Resolution } from '../frontend.js';
import { valueAt, type Manifests } from '../manifests.js';
import { foldersAround, joinPath } from '../paths.js';
import { aliasesIn, aliasTargets } from './aliases.js';
import { targetsFor } from './specifier-table.js';
import { createWorkspaces, packageTargets, withSources } from './workspaces.js';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.json'];
const RELATIVE = /^\.\.?(\/|$)/;
/** No package's name starts like this. */
const ALIAS = /^[@~#]\/|^[#$]/;

export function createTypeScriptResolver(
  files: Files,
  manifests: Manifests,
): (specifier: string, importer: string) => Resolution {
  const around = memoize((folder: string) => foldersAround(files, folder));
  const aliasesOf = memoize((folder: string) => aliasesIn(files, manifests, around(folder)));
  const workspaceOf = createWorkspaces(files, manifests);
  const manifestIn = memoize((folder: string) =>
    manifests(joinPath(files, folder, 'package.json')),
  );
  const fileAt = memoize((path: string) => spellingsOf(path).find((file) => files.has(file)));

  function* candidates(specifier: string, folder: string): Generator<string> {
    const inside = (base: string, targets: string[]): string[] =>
      targets.map((target) => joinPath(files, base, target));
    if (RELATIVE.test(specifier)) return yield* inside(folder, [specifier]);
    for (const aliases of aliasesOf(folder)) yield* aliasTargets(files, aliases, specifier);
    const home = around(folder).find(manifestIn) ?? '.';
    yield* inside(home, withSources(targetsFor(valueAt(manifestIn(home), 'imports'), specifier)));
    // Bundlers are commonly set up so, in configuration that is code or generated.
    // The root of the sources is `src`, the package, or its folder that holds the importer.
    if (/^[@~]\//.test(specifier)) {
      const top = posix.relative(home, folder).split('/')[0] ?? '';
      yield* inside(
        home,
        ['src', '.', top].map((base) => posix.join(base, specifier.slice(2))),
      );
    }
    const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? specifier;
    const workspace = workspaceOf(name, around(folder));
    if (workspace === undefined) return;
    yield* inside(
      workspace,
      packageTargets(manifestIn(workspace), `.${specifier.slice(name.length)}`),
    );
  }

  function find(written: string, folder: string): Resolution {
    if (/^[a-z]+:/.test(written)) return { kind: 'external' };
    // A bundler's query, as in `./prompt.md?raw`, is no part of the path.
    const specifier = written.replace(/\?.*/, '');
    for (const candidate of candidates(specifier, folder)) {
      const path = candidate.includes('node_modules/') ? undefined : fileAt(candidate);
      if (path !== undefined) return { kind: 'file', path };
    }
    return { kind: RELATIVE.test(specifier) || ALIAS.test(specifier) ? 'missing' : 'external' };
  }

  const finderIn = memoize((folder: string) => memoize((written: string) => find(written, folder)));
  return (written, importer) => finderIn(posix.dirname(importer))(written);
}

/** The files that a path may mean. A source wins over the output that it compiles to. */
function spellingsOf(path: string): string[] {
  const sources = /\.[cm]?jsx?$/.test(path)
    ? [path.replace(/js(x?)$/, 'ts$1'), path.replace(/js$/, 'tsx')]
    : [];
  return [
    ...sources,
    ...(posix.extname(path) === '' ? [] : [path]),
    ...EXTENSIONS.map((extension) => path + extension),
    ...EXTENSIONS.map((extension) => posix.join(path, `index${extension}`)),
  ];
}

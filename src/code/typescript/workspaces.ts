import { posix } from 'node:path';
import { isJsonObject } from '../../model/json.js';
import type { Files } from '../../source/files.js';
import { memoize } from '../../util/memoize.js';
import { stringAt, stringsIn, valueAt, type Manifests } from '../manifests.js';
import { joinPath, textOf } from '../paths.js';
import { targetsFor } from './specifier-table.js';

const OUTPUT_FOLDER = /^(?:\.\/)?(?:dist|build|lib|out)\/(?:(?:esm?|cjs|types|src)\/)?/;

/** Finds the folder of a package that the repository holds itself, from the folders around its importer. */
export function createWorkspaces(
  files: Files,
  manifests: Manifests,
): (name: string, folders: readonly string[]) => string | undefined {
  const manifestIn = memoize((folder: string) =>
    manifests(joinPath(files, folder, 'package.json')),
  );
  const globsIn = memoize((folder: string) => [
    ...stringsIn(valueAt(manifestIn(folder), 'workspaces')),
    ...pnpmGlobs(textOf(files, joinPath(files, folder, 'pnpm-workspace.yaml'))),
  ]);
  let listed: Map<string | undefined, string> | undefined;

  return (name, folders) => {
    const isNamed = (folder: string): boolean => stringAt(manifestIn(folder), 'name') === name;
    for (const folder of folders) {
      const manifest = manifestIn(folder);
      if (isNamed(folder) && valueAt(manifest, 'exports') !== undefined) return folder;
      const range = stringAt(manifest, 'dependencies', name) ?? '';
      if (/^(file|link):/.test(range)) return joinPath(files, folder, range.slice('file:'.length));
      const globs = globsIn(folder);
      if (globs.length === 0) continue;
      listed ??= new Map(
        files.paths
          .filter((path) => posix.basename(path) === 'package.json')
          .map((path) => [stringAt(manifests(path), 'name'), posix.dirname(path)]),
      );
      // Folders outside the analysed one cannot be listed, but are usually named after their package.
      const likely = globs.map((glob) =>
        joinPath(files, folder, glob.replace(/\*\*?$/, posix.basename(name))),
      );
      return likely.find(isNamed) ?? listed.get(name);
    }
    return undefined;
  };
}

function pnpmGlobs(text = ''): string[] {
  return [...text.matchAll(/^ *- +['"]?([^'"\s]+)/gm)].map(([, glob = '']) => glob);
}

/** Where a package's entry (`.` or `./sub`) may be, sources before built output. */
export function packageTargets(manifest: ReturnType<Manifests>, subpath: string): string[] {
  const exports = valueAt(manifest, 'exports');
  const bySubpath = isJsonObject(exports) && Object.keys(exports).some((key) => key[0] === '.');
  const exported = targetsFor(bySubpath ? exports : { '.': exports }, subpath);
  const fields = subpath === '.' ? ['source', 'module', 'main', 'types'] : [];
  const declared = [...exported, ...fields.flatMap((key) => stringAt(manifest, key) ?? [])];
  return [...withSources(declared), `src/${subpath}`, subpath];
}

/** Puts the likely source of each built file first. */
export function withSources(targets: readonly string[]): string[] {
  const sources = targets
    .filter((target) => OUTPUT_FOLDER.test(target))
    .map((target) => target.replace(OUTPUT_FOLDER, '').replace(/(\.d)?\.[cm]?[jt]s$/, ''));
  return [
    ...sources.map((source) => `src/${source}`),
    ...sources,
    ...targets.filter((target) => !/\.d\.[cm]?ts$/.test(target)),
  ];
}

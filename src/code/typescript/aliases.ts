import { posix } from 'node:path';
import type { Json } from '../../model/json.js';
import type { Files } from '../../source/files.js';
import { stringAt, stringsIn, valueAt, type Manifests } from '../manifests.js';
import { joinPath } from '../paths.js';
import { targetsFor } from './specifier-table.js';

const CONFIGS = ['tsconfig.json', 'jsconfig.json'];

/** The `paths` and `baseUrl` of one tsconfig, with what it extends. */
interface Aliases {
  readonly paths?: { readonly table: Json; readonly folder: string };
  readonly baseUrl?: string;
}

/** The aliases of each config in the folders. */
export function aliasesIn(
  files: Files,
  manifests: Manifests,
  folders: readonly string[],
): Aliases[] {
  const read = (path: string, seen: Set<string>): Aliases => {
    const config = seen.has(path) ? undefined : manifests(path);
    seen.add(path);
    const folder = posix.dirname(path);
    const inherited = stringsIn(valueAt(config, 'extends'))
      .filter((base) => base.startsWith('.'))
      .map((base) => read(joinPath(files, folder, base.replace(/(\.json)?$/, '.json')), seen));
    const table = valueAt(config, 'compilerOptions', 'paths');
    const baseUrl = stringAt(config, 'compilerOptions', 'baseUrl');
    const own: Aliases = {
      ...(table !== undefined && { paths: { table, folder } }),
      ...(baseUrl !== undefined && { baseUrl: joinPath(files, folder, baseUrl) }),
    };
    return [...inherited, own].reduce((merged, next) => ({ ...merged, ...next }));
  };
  return folders
    .flatMap((folder) => CONFIGS.map((name) => joinPath(files, folder, name)))
    .filter((path) => manifests(path) !== undefined)
    .flatMap((path) => [path, ...referencedConfigs(files, manifests, path)])
    .map((path) => read(path, new Set()));
}

// A root config often holds nothing but references, such as to `tsconfig.app.json`.
function referencedConfigs(files: Files, manifests: Manifests, path: string): string[] {
  return stringsIn(valueAt(manifests(path), 'references'))
    .filter((reference) => /^(\.\/)?[^/]+\.json$/.test(reference))
    .map((reference) => joinPath(files, posix.dirname(path), reference));
}

export function aliasTargets(files: Files, aliases: Aliases, specifier: string): string[] {
  const { paths, baseUrl } = aliases;
  const mapped = targetsFor(paths?.table, specifier).map((target) =>
    joinPath(files, baseUrl ?? paths?.folder ?? '.', target),
  );
  return baseUrl === undefined ? mapped : [...mapped, joinPath(files, baseUrl, specifier)];
}

import { isJsonObject, type Json } from '../../model/json.js';
import type { Files } from '../../source/files.js';
import { stringAt, stringsIn, valueAt, type Manifests } from '../manifests.js';
import { foldersAround, joinPath, textOf } from '../paths.js';
import { lowestAllowed, pinned } from './numbers.js';

const LOCKFILES = ['uv.lock', 'poetry.lock', 'pdm.lock'];
const REQUIREMENTS = ['requirements.txt', 'requirements.in', 'requirements/base.txt'];

export function pythonVersion(
  files: Files,
  manifests: Manifests,
  distribution: string,
  start: string,
): string | undefined {
  const name = normalize(distribution);
  let declared: string | undefined;
  for (const folder of foldersAround(files, start)) {
    const at = (path: string): string => joinPath(files, folder, path);
    const text = (path: string): string => textOf(files, at(path)) ?? '';
    const locked = pinned(LOCKFILES.map((path) => inLockfile(text(path), name)).find(Boolean));
    if (locked) return locked;
    const project = manifests(at('pyproject.toml'));
    const requirements = [
      ...REQUIREMENTS.flatMap((path) => text(path).split('\n')),
      ...stringsIn(valueAt(project, 'project', 'dependencies')),
      ...stringsIn(valueAt(project, 'project', 'optional-dependencies')),
      ...stringsIn(valueAt(project, 'dependency-groups')),
    ];
    const range = inRequirements(requirements, name) ?? inPoetry(project, name);
    declared ??= lowestAllowed(range ?? '');
    // A range leaves room for the lockfile of a workspace further up.
    if (range?.includes('==')) return declared;
  }
  return declared;
}

function normalize(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

// Lockfiles run to megabytes and always put the version under the name, so they are not parsed.
function inLockfile(text: string, name: string): string | undefined {
  for (const [, found = '', version] of text.matchAll(/^name = "(.+)"\r?\nversion = "(.+)"/gm)) {
    if (normalize(found) === name) return version;
  }
  return undefined;
}

function inRequirements(lines: readonly string[], name: string): string | undefined {
  for (const line of lines) {
    const [, found = '', range] = /^([\w.-]+) *(?:\[[^\]]*\])?([^;#@\\]*)/.exec(line.trim()) ?? [];
    if (normalize(found) === name) return range?.replace(/[()]/g, '');
  }
  return undefined;
}

function inPoetry(project: Json | undefined, name: string): string | undefined {
  const table = valueAt(project, 'tool', 'poetry', 'dependencies');
  if (!isJsonObject(table)) return undefined;
  const entry = Object.entries(table).find(([found]) => normalize(found) === name)?.[1];
  return stringAt(entry) ?? stringAt(entry, 'version');
}

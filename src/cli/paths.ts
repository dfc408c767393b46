import { realpathSync } from 'node:fs';
import { isAbsolute, posix } from 'node:path';
import { repositoryRootOf } from '../source/disk.js';
import { pathWithin } from '../source/paths.js';

type PathOf = (file: string) => string;

function below(prefix: string): PathOf {
  return (file) => (posix.isAbsolute(file) ? file : posix.join(prefix, file));
}

/** Paths that a terminal can open. When the user gave an absolute one, they stay short instead. */
export function pathsAsTyped(root: string, typed: string): PathOf {
  return below(isAbsolute(typed) ? '' : pathWithin(process.cwd(), root));
}

/** Paths as GitHub wants them. A checkout made without git is known by its workspace. */
export function pathsFromRepository(root: string): PathOf {
  const folder = realpathSync(root);
  const repository = repositoryRootOf(folder) ?? process.env.GITHUB_WORKSPACE ?? folder;
  const prefix = pathWithin(repository, folder);
  return below(prefix.split('/')[0] === '..' ? '' : prefix);
}

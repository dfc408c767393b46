import { existsSync, realpathSync } from 'node:fs';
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

/** Paths as GitHub wants them. A checkout made without git is known by its workspace, or else by the working directory. */
export function pathsFromRepository(root: string): PathOf {
  const folder = realpathSync(root);
  const { GITHUB_WORKSPACE = '' } = process.env;
  const workspace = existsSync(GITHUB_WORKSPACE) ? realpathSync(GITHUB_WORKSPACE) : undefined;
  const wayFrom = (top: string | undefined): string[] => {
    const way = top === undefined ? '..' : pathWithin(top, folder);
    return way.split('/')[0] === '..' ? [] : [way];
  };
  // A repository that lies around the workspace is the runner's, and not the one checked out.
  const [nearest] = [repositoryRootOf(folder), workspace]
    .flatMap(wayFrom)
    .sort((a, b) => a.length - b.length);
  return below(nearest ?? wayFrom(realpathSync('.'))[0] ?? '');
}

import { posix, relative, resolve, sep } from 'node:path';
import type Picomatch from 'picomatch';
import { lazyModule } from './lazy.js';

const picomatch = lazyModule<typeof Picomatch>('picomatch');

/** In lower case, with its dot. */
export function extensionOf(path: string): string {
  return posix.extname(path).toLowerCase();
}

/** The path that `written` means when it stands in the file `from`. */
export function pathFrom(from: string, written: string): string {
  const path = written.replaceAll('\\', '/');
  return posix.isAbsolute(path) ? posix.normalize(path) : posix.join(posix.dirname(from), path);
}

/** `path`, absolute or relative to `root`, as `Files` spells it. The root itself is the empty string. */
export function pathWithin(root: string, path: string): string {
  return relative(root, resolve(root, path)).replaceAll(sep, '/');
}

function tidyGlob(glob: string): string {
  return posix.normalize(glob).replace(/^\/|\/$/g, '') || '.';
}

export function isNegated(glob: string): boolean {
  return /^!(?!\()/.test(glob);
}

/** The part of a glob before its first wildcard. */
export function literalPartOf(glob: string): string {
  return picomatch().scan(tidyGlob(glob)).base;
}

/**
 * Tests paths of the analysed folder `root` against globs that are relative to `folder`.
 * A glob that matches a folder matches all that it holds, and one with `!` takes back earlier matches.
 */
export function globMatcher(
  globs: readonly string[],
  root: string,
  folder = '.',
): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const tests = globs.map((written) => {
    const takesBack = isNegated(written);
    const glob = tidyGlob(takesBack ? written.slice(1) : written);
    return { takesBack, covers: picomatch()([glob, posix.join(glob, '**')], { dot: true }) };
  });
  const matches = (path: string): boolean =>
    tests.findLast(({ covers }) => covers(path))?.takesBack === false;
  if (folder === '.') return matches;
  return (path) => matches(pathWithin(resolve(root, folder), resolve(root, path)));
}

import type { Ignore, Options } from 'ignore';
import { posix } from 'node:path';
import { lazyModule } from './lazy.js';
import type { Storage } from './storage.js';

const ignore = lazyModule<(options: Options) => Ignore>('ignore');

/** The `.gitignore` files that apply in one folder, innermost first. */
export type IgnoreRules = readonly {
  readonly matcher: Ignore;
  /** The way from the folder of the `.gitignore` to the one being read: empty, or ending in a slash. */
  readonly prefix: string;
}[];

export function withRulesOf(storage: Storage, folder: string, outer: IgnoreRules): IgnoreRules {
  const { text } = storage.read(posix.join(folder, '.gitignore'));
  if (text === undefined) return outer;
  const matcher = ignore()({ ignorecase: false, allowRelativePaths: true }).add(text);
  return [{ matcher, prefix: '' }, ...outer];
}

export function isIgnored(rules: IgnoreRules, name: string, isFolder: boolean): boolean {
  for (const { matcher, prefix } of rules) {
    const { ignored, unignored } = matcher.test(`${prefix}${name}${isFolder ? '/' : ''}`);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** An ignored folder is entered only when the user names it, so what ignores it is set aside. */
export function rulesInside(rules: IgnoreRules, folder: string): IgnoreRules {
  return rules
    .map(({ matcher, prefix }) => ({ matcher, prefix: `${prefix}${folder}/` }))
    .filter(({ matcher, prefix }) => !matcher.ignores(prefix));
}

/** What the folders above the analysed one say about it. */
export function inheritedRules(storage: Storage): IgnoreRules {
  const { ancestry } = storage;
  return ancestry.reduce<IgnoreRules>(
    (rules, name, depth) =>
      rulesInside(withRulesOf(storage, '../'.repeat(ancestry.length - depth), rules), name),
    [],
  );
}

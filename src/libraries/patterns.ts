import { getOrCreate } from '../util/maps.js';
import { memoize } from '../util/memoize.js';
import { wordList } from '../util/vocabulary.js';
import type { CallValue } from '../code/value.js';
import type { Calls, Meaning } from './library.js';

function normalize(name: string): string {
  return name
    .replace(/(?<=[a-z_])(Sync|Async|(?<=_)a?sync)$/, '')
    .replaceAll('_', '')
    .toLowerCase();
}

const compile = memoize((patterns: string) => {
  const options = wordList(patterns).map((pattern) =>
    normalize(pattern)
      .replace(/[.$()]/g, '\\$&')
      .replaceAll('*', '[^.]*'),
  );
  return new RegExp(`(?:^|\\.)(?:${options.join('|')})$`);
});

const tables = new Map<readonly Calls[], Map<string, Calls | undefined>>();

/** A project calls the same few functions again and again, so each is matched once. */
function entryFor(table: readonly Calls[], names: readonly string[]): Calls | undefined {
  const known = getOrCreate(tables, table, () => new Map<string, Calls | undefined>());
  const key = names.join('\n');
  if (!known.has(key)) {
    const subject = names.map(normalize).join('.');
    known.set(
      key,
      table.find(([patterns]) => compile(patterns).test(subject)),
    );
  }
  return known.get(key);
}

/** The entry for the function that is reached by these names. Its meaning is absent if the arguments do not show it. */
export function lookUp(
  table: readonly Calls[],
  names: readonly string[],
  call: CallValue,
): { readonly meaning: Meaning | undefined } | undefined {
  const entry = entryFor(table, names);
  return entry && { meaning: resolveMeaning(entry[1], call) };
}

export function resolveMeaning(given: Calls[1] | undefined, call: CallValue): Meaning | undefined {
  return typeof given === 'function' ? given(call) : given;
}

import { memoize } from '../../util/memoize.js';
import { wordList } from '../../util/vocabulary.js';
import type { CallValue } from '../value.js';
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

/** The entry for the function that is reached by these names. Its meaning is absent if the arguments do not show it. */
export function lookUp(
  table: readonly Calls[],
  names: readonly string[],
  call: CallValue,
): { readonly meaning: Meaning | undefined } | undefined {
  const subject = names.map(normalize).join('.');
  const entry = table.find(([patterns]) => compile(patterns).test(subject));
  return entry && { meaning: resolveMeaning(entry[1], call) };
}

export function resolveMeaning(given: Calls[1] | undefined, call: CallValue): Meaning | undefined {
  return typeof given === 'function' ? given(call) : given;
}

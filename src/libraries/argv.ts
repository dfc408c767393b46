// The words of a command, from the values that it is put together from.
import { methodOf, originOf, receiverOf } from '../code/origin.js';
import { argumentOf, presentOptionsOf, stringOf } from '../code/read.js';
import type { Item, Value } from '../code/value.js';
import { HOLE, sketchOf } from './arguments.js';

/** Stands for any number of words, where a hole is one. */
export const ANY_WORDS = HOLE + HOLE;

const MAX_LINES = 16;
const MAX_DEPTH = 5;

/** Each line that the items may make, with holes for what is filled in. */
export function linesOf(items: readonly Item[]): string[] {
  return items.reduce(
    (lines, { value, spread }) => {
      const choices = spread ? partsOf(value) : wordOf(value);
      const fitting =
        lines.length * choices.length > MAX_LINES ? [spread ? ANY_WORDS : HOLE] : choices;
      return lines.flatMap((line) => fitting.map((words) => `${line} ${words}`.trim()));
    },
    [''],
  );
}

/** The same for a value that holds a list of words. */
export function partsOf(value: Value): string[] {
  if (value.kind === 'list') return linesOf(value.items);
  return [...new Set(splitTexts(value, 0) ?? [ANY_WORDS])];
}

/** What one word may be. A program that is looked up on the path is that program. */
export function wordOf(value: Value): string[] {
  const words = presentOptionsOf(value).map((option) => {
    const isFound = option.kind === 'call' && /^which(?:Sync)?$/.test(methodOf(option) ?? '');
    return sketchOf(isFound ? argumentOf(option, 0) : option);
  });
  return words.length > 0 ? [...new Set(words)] : [HOLE];
}

/** The texts that were cut into these words, if that is all that they come from. */
function splitTexts(value: Value, depth: number): string[] | undefined {
  if (depth > MAX_DEPTH) return undefined;
  if (value.kind === 'call') {
    if (methodOf(value) !== 'split') return undefined;
    const isLexed = originOf(value.callee).module === 'shlex';
    const separator = isLexed ? undefined : argumentOf(value, 0);
    if (separator?.kind === 'string' && stringOf(separator) !== ' ') return undefined;
    return presentOptionsOf(isLexed ? argumentOf(value, 0) : receiverOf(value)).map((text) =>
      sketchOf(text).trim().replace(/\s+/g, ' ').replaceAll(HOLE, ANY_WORDS),
    );
  }
  const texts = originsOf(value).map((origin) => splitTexts(origin, depth + 1));
  return texts.length > 0 && texts.every((text) => text !== undefined) ? texts.flat() : undefined;
}

/** A filter or a comprehension leaves an unknown list, made from the first and from any element of it. */
function originsOf(value: Value): readonly Value[] {
  if (value.kind === 'union') return presentOptionsOf(value);
  if (value.kind === 'unknown') return value.from;
  return value.kind === 'member' && !value.name && !value.key ? [value.of] : [];
}

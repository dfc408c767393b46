// Long tables of words read best as text, with white space between the words.

export function wordList(words: string): string[] {
  return words.trim().split(/\s+/);
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(wordList(words));
}

/** A table from words to values, written as each value with its words. */
export function wordTable<T>(rows: readonly (readonly [T, string])[]): ReadonlyMap<string, T> {
  return new Map(rows.flatMap(([value, words]) => wordList(words).map((word) => [word, value])));
}

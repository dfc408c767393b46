/** A table from words to values, written as each value with its words. */
export function tableOf<T>(rows: readonly (readonly [T, string])[]): ReadonlyMap<string, T> {
  return new Map(rows.flatMap(([value, words]) => listOf(words).map((word) => [word, value])));
}

export function setOf(words: string): ReadonlySet<string> {
  return new Set(listOf(words));
}

function listOf(words: string): string[] {
  return words.trim().split(/\s+/);
}

/** `getAll`, `get-all` and `/get_all` all give get, all. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
}

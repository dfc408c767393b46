/** `Array.prototype.flatMap`, which in V8 is several times slower than this and would dominate the search. */
export function flatMap<Item, Result>(
  items: readonly Item[],
  expand: (item: Item, index: number) => readonly Result[],
): Result[] {
  const results: Result[] = [];
  let index = 0;
  for (const item of items) for (const result of expand(item, index++)) results.push(result);
  return results;
}

// A fact with `[*]` in a key stands for one fact for each item of the list.
import {
  EACH,
  literal,
  referencesIn,
  rewrite,
  type Expression,
  type Reference,
} from '../model/expression.js';

/** Puts one item of each list in place of its `[*]`. */
export type Item = (expression: Expression) => Expression;

const WHOLE: readonly Item[] = [(expression) => expression];

function nameOf({ root, path }: Reference, length: number): string {
  return JSON.stringify([root, ...path.slice(0, length)]);
}

/** A name for each list that the expression goes through. */
export function listsIn(expression: Expression): string[] {
  return referencesIn(expression).flatMap((reference) =>
    reference.path.flatMap((step, index) => (step === EACH ? nameOf(reference, index) : [])),
  );
}

export function hasItems(key: Expression): key is Reference {
  return key.kind === 'reference' && key.path.includes(EACH);
}

/**
 * Keys over one list move together, and keys over several give every combination.
 * A list that has no length gives one item, which is missing.
 */
export function itemsOf(
  keys: readonly Expression[],
  lengthOf: (list: Reference) => number | undefined,
): readonly Item[] {
  const key = keys.find(hasItems);
  if (!key) return WHOLE;
  const depth = key.path.indexOf(EACH);
  const list = nameOf(key, depth + 1);
  const length = lengthOf({ ...key, path: key.path.slice(0, depth) });
  const items = Array.from(
    { length: length ?? 1 },
    (_, index): Item =>
      (expression) =>
        rewrite(expression, (part) => {
          if (part.kind !== 'reference' || nameOf(part, depth + 1) !== list) return undefined;
          if (length === undefined) return literal(undefined);
          return { ...part, path: part.path.with(depth, String(index)) };
        }),
  );
  return items.flatMap((outer) =>
    itemsOf(keys.map(outer), lengthOf).map(
      (inner): Item =>
        (part) =>
          inner(outer(part)),
    ),
  );
}

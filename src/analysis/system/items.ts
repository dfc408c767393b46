// A list is followed for the items that the model can tell apart, and one more that stands for the rest.
import type { Fact } from '../../model/contract.js';
import { partsOf, type Expression } from '../../model/expression.js';
import { isJsonArray, isJsonObject, type Json } from '../../model/json.js';
import type { Model } from '../../model/model.js';
import { inputsOf } from '../../model/workflow.js';
import { hasItems, itemsOf } from '../../policy/items.js';
import { constant, operation, TRUE, type Term } from '../logic/terms.js';

type Bind = (expression: Expression) => Term;

/** One of the facts that a fact with `[*]` stands for. Any other fact has just one. */
export interface BoundItem {
  readonly bind: Bind;
  /** The condition, for an item that is there. */
  readonly when: (condition?: Expression) => Term;
}

const lengths = new WeakMap<Model, number>();

function longestListIn(value: Json | undefined): number {
  const parts = isJsonArray(value) ? value : isJsonObject(value) ? Object.values(value) : [];
  const own = isJsonArray(value) ? value.length : 0;
  return parts.reduce<number>((most, part) => Math.max(most, longestListIn(part)), own);
}

function reachOf(part: Expression): number[] {
  if (part.kind === 'literal') return [longestListIn(part.value)];
  const path = part.kind === 'reference' ? part.path.slice(part.root === 'node' ? 1 : 0) : [];
  return path.filter((step) => /^\d{1,2}$/.test(step)).map((step) => Number(step) + 2);
}

export function followedLength(model: Model): number {
  const followed =
    lengths.get(model) ??
    model.workflows
      .flatMap(({ nodes }) => nodes.flatMap(({ action }) => inputsOf(action)))
      .flatMap((value) => partsOf(value).flatMap(reachOf))
      .reduce((most, length) => Math.max(most, length), 2);
  lengths.set(model, followed);
  return followed;
}

export function bindItems(model: Model, { keys }: Fact, bindWhole: Bind): BoundItem[] {
  return itemsOf(keys, () => followedLength(model)).map((item) => {
    const bind: Bind = (expression) => bindWhole(item(expression));
    const present = keys
      .filter(hasItems)
      .map((key) => operation(bind(key), '!=', constant(undefined)));
    const when = (condition?: Expression): Term =>
      present.reduceRight(
        (rest, test) => (rest === TRUE ? test : operation(test, '&&', rest)),
        condition ? bind(condition) : TRUE,
      );
    return { bind, when };
  });
}

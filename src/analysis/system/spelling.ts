import type { Contract } from '../../model/contract.js';
import { literal, referencesIn, type Expression } from '../../model/expression.js';
import type { Model } from '../../model/model.js';
import { asEntity } from '../../policy/evaluate.js';
import { getOrCreate } from '../../util/maps.js';

const numbers = new WeakMap<Model, Set<unknown>>();

function numbersGivenIn(model: Model): Set<unknown> {
  return getOrCreate(numbers, model, () => {
    const given = model.workflows
      .flatMap(({ nodes }) => nodes)
      .flatMap(({ action }) => (action.kind === 'tool' ? Object.values(action.args ?? {}) : []));
    return new Set(given.map(({ value }) => value.kind === 'literal' && value.value));
  });
}

function isTested(name: string, { requires, establishes, where, gates }: Contract): boolean {
  const conditions = [
    ...requires.flatMap(({ when, definition }) => [when, definition]),
    ...establishes.flatMap(({ when, value }) => [when, value]),
    ...where.map(({ value }) => value),
    ...gates.map((gate) =>
      gate.kind === 'condition' ? gate.condition : 'when' in gate ? gate.when : undefined,
    ),
  ];
  return conditions
    .flatMap((condition) => (condition ? referencesIn(condition) : []))
    .some(({ root, path }) => root === 'args' && path[0] === name);
}

/** Where nodes give both `7` and `"7"`, they name one entity. An argument that a condition reads keeps its type. */
export function inOneSpelling(
  name: string,
  value: Expression,
  contract: Contract,
  model: Model,
): Expression {
  const entity =
    value.kind === 'literal' && typeof value.value === 'string' && asEntity(value.value);
  const hasTwin = typeof entity === 'number' && numbersGivenIn(model).has(entity);
  return hasTwin && !isTested(name, contract) ? literal(entity) : value;
}

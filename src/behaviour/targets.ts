// Which of the model's arguments pick what an effect acts on.
import { argumentPathOf, partsOf, sourcesOf } from '../code/flow.js';
import type { CallValue, Value } from '../code/value.js';
import { targetsOf } from '../libraries/queries/index.js';
import { keyOfExpression } from '../model/expression-key.js';
import { derived, reference, type Expression } from '../model/expression.js';
import { atomsOf, type Formula } from '../model/formula.js';
import { uniqueBy } from '../util/lists.js';
import type { Reading } from './reading.js';

function argumentsIn({ roles }: Reading, value: Value): Expression[] {
  return sourcesOf(value, (source) => argumentPathOf(source, roles) !== undefined)
    .map((source) => argumentPathOf(source, roles) ?? [])
    .filter((path) => path.length > 0 && !path.includes('*'))
    .map((path) => reference('args', ...path));
}

/** Two values run together make a third, which neither of them vouches for. */
function isRunTogether(value: Value): boolean {
  if (value.kind === 'operation') return value.operator === '+';
  const pieces = value.kind === 'string' ? value.pieces.filter(({ text }) => text !== '') : [];
  return pieces.some(({ hole }, index) => hole && pieces[index + 1]?.hole);
}

/** The arguments that pick the value whichever way the call goes. If the model has a say and none does, it is a value of its own. */
function pickersOf(reading: Reading, value: Value, when: Formula): Expression[] {
  const all = uniqueBy(argumentsIn(reading, value), keyOfExpression);
  if (all.length < 2) return all;
  if (isRunTogether(value)) return [derived()];
  if (value.kind === 'string' || value.kind === 'list' || value.kind === 'record')
    return partsOf(value).flatMap((part) => pickersOf(reading, part, when));
  const cases = reading.values
    .of(value)
    .filter(([taken]) => reading.formulas.and(taken, when) !== false);
  const ways = cases
    .map(([taken, term]): Expression[] => {
      if (term.kind === 'symbol' && term.expression.kind === 'record') return [term.expression.key];
      const source =
        term.kind === 'symbol' ? term.source : term.kind === 'object' ? term.value : undefined;
      if (!source || source === value)
        return term.kind === 'constant' || term.kind === 'absent' ? [] : all;
      return pickersOf(reading, source, reading.formulas.and(taken, when));
    })
    .filter((way) => way.length > 0)
    .map((way) => withTies(reading, way, when));
  const common =
    ways[0]?.filter((one) =>
      ways.every((way) => way.some((other) => keyOfExpression(other) === keyOfExpression(one))),
    ) ?? [];
  return common.length > 0 || ways.length === 0 ? common : [derived()];
}

export function openTargetsOf(reading: Reading, call: CallValue, when: Formula): Expression[] {
  const targets = targetsOf(call).flatMap((target) => pickersOf(reading, target, when));
  return withTies(reading, uniqueBy(targets, keyOfExpression), when);
}

function withTies(
  { formulas }: Reading,
  targets: readonly Expression[],
  when: Formula,
): Expression[] {
  const ties = atomsOf(when).filter(
    (atom) =>
      atom.test?.kind === 'binary' &&
      atom.test.operator === '==' &&
      formulas.implies(when, formulas.of(atom)),
  );
  const tied = ties.flatMap(({ test }) =>
    test?.kind === 'binary' && test.left.kind === 'record'
      ? [[keyOfExpression(test.right), test.left.key] as const]
      : [],
  );
  const alike = ties.flatMap(({ test }) =>
    test?.kind === 'binary'
      ? [
          [keyOfExpression(test.right), test.left] as const,
          [keyOfExpression(test.left), test.right] as const,
        ]
      : [],
  );
  // An id that is found equal to a field of a record is that record's.
  return targets.flatMap((target) => [
    target,
    ...[...tied, ...alike]
      .filter(([key]) => key === keyOfExpression(target))
      .map(([, owner]) => owner),
  ]);
}

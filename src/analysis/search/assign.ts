import { flatMap } from '../../util/flat-map.js';
import { aliasOf, introduce } from '../logic/knowledge.js';
import { isNumber, rangeOf } from '../logic/ranges.js';
import {
  conjunction,
  constant,
  Holder,
  isBoolean,
  operation,
  schemaCondition,
  substitute,
  factReadIn,
  TRUE,
  type Term,
  type Variable,
} from '../logic/terms.js';
import { effectOn, type Write } from '../system/graph.js';
import type { Context } from './context.js';
import { forget, rename } from './forget.js';
import type { World } from './state.js';

/** Holds each new value while the old ones are still being read. */
const NEXT = new Holder('next');
const MAX_EXACT_COUNT = 10_000;

export function write(context: Context, world: World, writes: readonly Write[]): World[] {
  if (!writes.some(({ target }) => context.slice.variablesOf.has(target.holder))) return [world];
  const holders = new Set(writes.map(({ target }) => target.holder));
  const changes = flatMap(
    flatMap([...holders], (holder) => context.slice.variablesOf.of(holder)),
    (variable) => {
      const effect = effectOn(variable, writes);
      return effect ? [{ variable, value: effect.value }] : [];
    },
  ).map((change, index) => ({ ...change, next: NEXT.at([String(index)]) }));
  let worlds = [world];
  for (const { variable, value, next } of changes) {
    if (value)
      worlds = flatMap(worlds, (current) => define(context, current, variable, next, value));
  }
  for (const { variable } of changes)
    worlds = flatMap(worlds, (current) => forget(context, current, variable));
  for (const { variable, value, next } of changes) {
    worlds = worlds.map((current) =>
      value
        ? rename(current, next, variable)
        : { ...current, knowledge: introduce(current.knowledge, schemaCondition(variable)) },
    );
  }
  return worlds;
}

function define(
  context: Context,
  world: World,
  target: Variable,
  next: Variable,
  value: Term,
): World[] {
  const knowing = (current: World, condition: Term): World => ({
    ...current,
    knowledge: introduce(current.knowledge, condition),
  });
  if (factReadIn(value)) return [world];
  if (value.kind === 'constant' || value.kind === 'variable') {
    const followed = value.variables.every((variable) => context.slice.variables.has(variable));
    return [followed ? knowing(world, operation(next, '==', value)) : world];
  }
  if (isBoolean(value)) {
    return flatMap([true, false], (outcome) =>
      context
        .assume(world, value, outcome)
        .map((current) => knowing(current, operation(next, '==', constant(outcome)))),
    );
  }
  if (value.kind === 'binary' && (value.operator === '&&' || value.operator === '||')) {
    const goesOn = value.operator === '&&';
    return [
      ...flatMap(context.assume(world, value.left, !goesOn), (current) =>
        define(context, current, target, next, value.left),
      ),
      ...flatMap(context.assume(world, value.left, goesOn), (current) =>
        define(context, current, target, next, value.right),
      ),
    ];
  }
  // Only the state can feed a calculation back into itself, so only there must counting stop.
  const limit = target.holder.startsEmpty
    ? Math.min(context.slice.system.data.countingLimit, MAX_EXACT_COUNT)
    : Infinity;
  return [knowing(world, calculated(world, next, value, limit))];
}

/** What is known of the result of arithmetic. Past the limit it is widened to "at least the limit". */
function calculated(world: World, next: Variable, value: Term, limit: number): Term {
  const folded = substitute(value, (part) => {
    const alias = part.kind === 'variable' ? aliasOf(world.knowledge, part) : undefined;
    return alias?.kind === 'constant' ? alias : undefined;
  });
  if (folded.kind === 'constant' && typeof folded.value !== 'number') {
    return typeof folded.value === 'string' && limit < Infinity
      ? TRUE
      : operation(next, '==', folded);
  }
  const { low, high, only } = rangeOf(world.knowledge, folded);
  if (!only) return TRUE;
  const exact = limit === Infinity || (Math.abs(low) <= limit && Number.isInteger(low * 100));
  if (low === high && exact) return operation(next, '==', constant(low));
  const [floor, ceiling] =
    limit === Infinity
      ? [low, high]
      : [Math.min(Math.floor(low), limit), Math.max(Math.ceil(high), -limit)];
  return conjunction([
    isNumber(next),
    ...(floor > -limit ? [operation(next, '>=', constant(floor))] : []),
    ...(ceiling < limit ? [operation(next, '<=', constant(ceiling))] : []),
  ]);
}

// Runs the invariants' automata. With `per`, only the calls about the followed entity move them.
import type { Invariant } from '../../model/invariant.js';
import { concerns, isOpen, onCall, onReturn } from '../../policy/step/automata.js';
import { flatMap } from '../../util/flat-map.js';
import { atomsAround } from '../logic/knowledge.js';
import { rangeOf } from '../logic/ranges.js';
import { operation, TRUE, type Term } from '../logic/terms.js';
import type { Invocation } from '../system/graph.js';
import type { Context } from './context.js';
import { ENTITY } from './slice.js';
import type { World } from './state.js';

/** A deadline has passed. Like any `eventually`, that counts only against a run that goes on to finish. */
const OVERDUE = Infinity;

function isAboutEntity({ per }: Invariant, call: Invocation): Term {
  return per === undefined
    ? TRUE
    : operation(call.argument(per.split('.')), '==', ENTITY.at(['0']));
}

function moved(world: World, index: number, state: number): World {
  return world.automata[index] === state
    ? world
    : { ...world, automata: world.automata.with(index, state) };
}

/** Reports a breach of the goal's invariant, after which that run has nothing more to show. */
function breach(context: Context, world: World, invariant: Invariant): World[] {
  const [goal] = context.slice.goals;
  if (goal?.invariant !== invariant) return [world];
  context.hit(goal, world);
  return [];
}

export function countCall(context: Context, world: World, call: Invocation): World[] {
  let worlds = [world];
  for (const [index, invariant] of context.slice.invariants.entries()) {
    if (!concerns(invariant, call)) continue;
    const about = isAboutEntity(invariant, call);
    worlds = flatMap(worlds, (current) => [
      ...flatMap(
        flatMap(context.assume(current, about), (own) =>
          splitByAmount(context, own, invariant, call),
        ),
        (own) => countOwnCall(context, own, index, invariant, call),
      ),
      ...context.assume(current, about, false),
    ]);
  }
  return worlds;
}

/** A later test of the amount's source changes what was added, so as a last resort its outcomes are told apart first. */
function splitByAmount(
  context: Context,
  world: World,
  invariant: Invariant,
  call: Invocation,
): World[] {
  if (invariant.form !== 'sum' || !context.slice.precision.entity) return [world];
  const linked = flatMap(
    atomsAround(world.knowledge, call.argument(invariant.argument).variables),
    ({ term }) => term.variables,
  );
  let worlds = [world];
  for (const condition of flatMap([...new Set(linked)], (variable) =>
    context.slice.system.data.tests.of(variable),
  )) {
    worlds = flatMap(worlds, (current) => [
      ...new Set(flatMap([true, false], (outcome) => context.assume(current, condition, outcome))),
    ]);
  }
  return worlds;
}

function countOwnCall(
  context: Context,
  world: World,
  index: number,
  invariant: Invariant,
  call: Invocation,
): World[] {
  const before = world.automata[index] ?? 0;
  const guarded = call.barriers.some(
    (barrier) =>
      barrier.kind === 'invariant' &&
      barrier.invariant === invariant &&
      context.slice.isActive(barrier),
  );
  if (invariant.form !== 'sum') {
    const { state, broken } = onCall(invariant, before, call, 0);
    if (!broken) return [moved(world, index, state)];
    return guarded ? [] : breach(context, moved(world, index, state), invariant);
  }
  // The largest amount is the worst case, so a total is its upper bound.
  const term = call.argument(invariant.argument);
  const { high, only } = rangeOf(world.knowledge, term);
  const room = invariant.atMost - before;
  const largest = Math.min(only ? high : Math.max(high, 0), guarded ? room : Infinity);
  const amount = largest === Infinity ? Math.max(Math.floor(room) + 1, 1) : largest;
  const { state, broken } = onCall(invariant, before, call, amount);
  const spent = context.decide(moved(world, index, state), {
    kind: 'amount',
    term,
    atLeast: amount,
  });
  return broken ? breach(context, spent, invariant) : [spent];
}

export function countReturn(
  context: Context,
  world: World,
  call: Invocation,
  ok: boolean,
): World[] {
  let worlds = [world];
  for (const [index, invariant] of context.slice.invariants.entries()) {
    const advance = (current: World, success?: Invocation): World[] => {
      const before = current.automata[index] ?? 0;
      if (before === OVERDUE && invariant.form === 'eventually') return [current];
      const { state, broken } = onReturn(invariant, before, success);
      return [moved(current, index, broken ? OVERDUE : state)];
    };
    worlds = flatMap(worlds, (current) => {
      if (!ok || !concerns(invariant, call)) return advance(current);
      const about = isAboutEntity(invariant, call);
      return [
        ...flatMap(context.assume(current, about), (own) => advance(own, call)),
        ...flatMap(context.assume(current, about, false), (other) => advance(other)),
      ];
    });
  }
  return worlds;
}

export function finish(context: Context, world: World): World[] {
  const open = context.slice.invariants.find((invariant, index) =>
    isOpen(invariant, world.automata[index] ?? 0),
  );
  return open ? breach(context, world, open) : [world];
}

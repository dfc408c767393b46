// One call on abstract states, in the step function's order.
import type { Outcome } from '../../model/obligation.js';
import { flatMap } from '../../util/flat-map.js';
import { conjunction, operation, TRUE } from '../logic/terms.js';
import {
  approvalOf,
  type Barrier,
  type Conditional,
  type Edge,
  type Invocation,
} from '../system/graph.js';
import type { Context } from './context.js';
import { age, gain, lapse, lookUp, lose, test } from './evidence.js';
import { carries } from './labels.js';
import { countCall, countReturn } from './monitors.js';
import { ENTITY } from './slice.js';
import type { World } from './state.js';

const OUTSIDE_CALLS = { scope: 0, inputs: [] };

export function takeCall(
  context: Context,
  start: World,
  edge: Edge,
  call: Invocation,
  outcome: Outcome,
): World[] {
  let worlds = lapse(context, start);
  if (outcome === 'refused') return flatMap(worlds, (world) => refuse(context, world, call));
  for (const barrier of call.barriers) {
    worlds = flatMap(worlds, (world) => pass(context, world, barrier, call));
  }
  worlds = flatMap(worlds, (world) => countCall(context, world, call));
  for (const world of worlds) testChecks(context, world, edge, call);
  const spent = { name: approvalOf(call.tool), keys: [] };
  worlds = flatMap(worlds, (world) => lose(context, age(world, 'calls'), spent));
  for (const loss of call.losses) {
    worlds = flatMap(worlds, (world) =>
      when(context, world, loss, call, (current) => lose(context, current, loss.fact)),
    );
  }
  for (const gained of outcome === 'ok' ? call.gains : []) {
    if (!context.slice.facts.has(gained.fact.name)) continue;
    worlds = flatMap(worlds, (world) =>
      when(context, world, gained, call, (current) => gain(context, current, gained, call.scope)),
    );
  }
  return flatMap(worlds, (world) => countReturn(context, world, call, outcome === 'ok'));
}

/** Applies `change` where the condition holds, and leaves the other cases as they are. */
function when(
  context: Context,
  world: World,
  { when: condition }: Pick<Conditional, 'when'>,
  call: Invocation,
  change: (world: World) => World[],
): World[] {
  if (condition === TRUE) return change(world);
  return [
    ...flatMap(test(context, world, condition, true, call.scope), change),
    ...test(context, world, condition, false, call.scope),
  ];
}

function pass(context: Context, world: World, barrier: Barrier, call: Invocation): World[] {
  const { slice } = context;
  if (barrier.kind === 'approval') {
    const fact = { name: approvalOf(call.tool), keys: [] };
    const approve = (current: World): World[] => gain(context, current, { fact }, call.scope);
    if (slice.isActive(barrier))
      return slice.facts.has(fact.name) ? when(context, world, barrier, call, approve) : [world];
    return slice.deciding.has(fact.name) ? [world, ...approve(world)] : [world];
  }
  if (!slice.isActive(barrier)) return [world];
  if (barrier.kind === 'condition')
    return test(context, world, barrier.condition, true, call.scope);
  if (barrier.kind !== 'fact') return [world];
  return when(context, world, barrier, call, (current) =>
    flatMap(lookUp(context, current, barrier.fact, call), (found) =>
      found.held ? [found.world] : [],
    ),
  );
}

function refuse(context: Context, world: World, call: Invocation): World[] {
  return flatMap(call.barriers, (barrier) => {
    if (
      !context.slice.isActive(barrier) ||
      barrier.kind === 'opaque' ||
      barrier.kind === 'invariant'
    )
      return [world];
    if (barrier.kind === 'condition')
      return test(context, world, barrier.condition, false, call.scope);
    const applies = test(context, world, barrier.when, true, call.scope);
    if (barrier.kind === 'approval') return applies;
    return flatMap(
      flatMap(applies, (current) => lookUp(context, current, barrier.fact, call)),
      (found) => (found.held ? [] : [found.world]),
    );
  });
}

/** Reports each goal whose check on this edge can be met in the world. */
export function testChecks(
  context: Context,
  world: World,
  edge: Edge,
  asker: Pick<Invocation, 'scope' | 'inputs'> = OUTSIDE_CALLS,
): void {
  for (const { goal, check } of context.slice.checks.of(edge)) {
    const { condition, missing, labelled } = check;
    if (labelled?.labels.some((label) => !carries(context, world, label, labelled.inputs)))
      continue;
    let worlds = test(context, world, condition, true, asker.scope);
    if (missing) {
      const keys = context.slice.precision.entity ? missing.fact.keys : [];
      const aboutEntity = conjunction(
        keys.map((key, index) => operation(key, '==', ENTITY.at([String(index)]))),
      );
      worlds = flatMap(
        flatMap(
          flatMap(worlds, (current) => context.assume(current, aboutEntity)),
          (current) => lookUp(context, current, missing.fact, asker),
        ),
        (found) => (found.held ? [] : [found.world]),
      );
    }
    for (const met of worlds) context.hit(goal, met);
  }
}

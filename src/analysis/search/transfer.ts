import { flatMap } from '../../util/flat-map.js';
import { introduce } from '../logic/knowledge.js';
import { constant, operation, schemaCondition, type Variable } from '../logic/terms.js';
import { approvalOf, type Edge, type Step } from '../system/graph.js';
import { write } from './assign.js';
import { takeCall, testChecks } from './calls.js';
import type { Context } from './context.js';
import { age, gain, lapse, lose, test, withoutFacts } from './evidence.js';
import { spreadLabels } from './labels.js';
import { finish } from './monitors.js';
import { ENTITY, type Slice } from './slice.js';
import type { Held, State, World } from './state.js';

/** Nothing is known and nothing holds. */
export function blankState({ invariants, labels }: Slice): State {
  return {
    knowledge: [],
    facts: [],
    automata: invariants.map(() => 0),
    carriers: labels.map(() => undefined),
  };
}

export function initialState(slice: Slice): State {
  const blank = blankState(slice);
  let { knowledge } = blank;
  for (const variable of slice.variables) {
    if (
      variable.holder === ENTITY ||
      !slice.system.data.liveRange(variable).has(slice.system.start)
    )
      continue;
    const known = variable.holder.startsEmpty
      ? operation(variable, '==', constant(undefined))
      : schemaCondition(variable);
    knowledge = introduce(knowledge, known);
  }
  return { ...blank, knowledge };
}

/** All that can come of taking the edge. Goals met on the way are reported to the context. */
export function takeEdge(context: Context, state: State, edge: Edge): World[] {
  const { knowledge, facts, automata, carriers } = state;
  const start: World = { knowledge, facts, automata, carriers, decisions: [] };
  context.position = 0;
  if (!edge.steps.some(({ kind }) => kind === 'call')) testChecks(context, start, edge);
  let worlds = [start];
  for (const step of edge.steps) {
    worlds = flatMap(worlds, (world) => takeStep(context, world, edge, step));
    context.position++;
  }
  return worlds;
}

function takeStep(context: Context, world: World, edge: Edge, step: Step): World[] {
  switch (step.kind) {
    case 'assume': {
      const current = context.slice.values.size > 0 ? lapse(context, world) : [world];
      const passing = flatMap(current, (each) => test(context, each, step.condition, true, 0));
      return step.passing && passing.length > 0 ? [world] : passing;
    }
    case 'write':
      return write(context, world, step.writes);
    case 'call':
      return takeCall(context, world, edge, step.call, step.outcome);
    case 'grant':
      return [grant(context, world, step.tools, step.lasting)];
    case 'decline':
      return [world];
    case 'revoke':
      return [
        withoutFacts(
          world,
          ({ name, lasting }) =>
            lasting === true && (step.tools?.map(approvalOf).includes(name) ?? true),
        ),
      ];
    case 'void':
      return [
        context.slice.followsApprovals ? voidApprovals(context, world, step.rewritten) : world,
      ];
    case 'event':
      return context.slice.facts.has(step.fact)
        ? gain(context, world, { fact: { name: step.fact, keys: [] } }, step.scope)
        : [world];
    case 'store':
      if (!context.slice.facts.has(step.fact.name)) return [world];
      return step.value
        ? gain(context, world, { fact: step.fact }, 0)
        : lose(context, world, step.fact);
    case 'restart': {
      const automata = context.slice.invariants.map(({ across }, index) =>
        across ? (world.automata[index] ?? 0) : 0,
      );
      return [{ ...withoutFacts(world, ({ name }) => !step.kept.has(name)), automata }];
    }
    case 'leave':
      return [withoutFacts(world, ({ scope }) => scope === step.scope)];
    case 'turn':
      return [age(world, 'turns')];
    case 'finish':
      return finish(context, world);
    case 'flow':
      return spreadLabels(context, world, step.flows);
  }
}

function grant(context: Context, world: World, tools: readonly string[], lasting: boolean): World {
  const names = tools.map(approvalOf).filter((name) => context.slice.facts.has(name));
  const others = world.facts.filter(
    (held) => !names.includes(held.name) || (held.lasting ?? false) !== lasting,
  );
  return {
    ...world,
    facts: [
      ...others,
      ...names.map((name): Held => ({ name, keys: [], scope: 0, lasting: lasting || undefined })),
    ],
  };
}

function voidApprovals(context: Context, world: World, rewritten: readonly Variable[]): World {
  const facts = world.facts.map((held): Held => {
    const used = held.lasting
      ? []
      : rewritten.filter((variable) => context.slice.voids(held.name, variable));
    if (used.length === 0) return held;
    const all = [...new Set([...(held.rewritten ?? []), ...used])];
    return { ...held, rewritten: all.sort((a, b) => (a.key < b.key ? -1 : 1)) };
  });
  return { ...world, facts };
}

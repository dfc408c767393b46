// The code's own flags in the transition system: facts that steps set and clear.
import type { Agent, AgentLink } from '../../model/agent.js';
import type { Behaviour } from '../../model/behaviour.js';
import { createContract } from '../../model/contract.js';
import { allOf, binary, literal, reference, type Expression } from '../../model/expression.js';
import { TooIntricate } from '../../model/formula.js';
import type { Model } from '../../model/model.js';
import type { WitnessStep } from '../../model/obligation.js';
import { spanKey, type Span } from '../../model/span.js';
import type { Binding } from '../../model/tool.js';
import { MultiMap } from '../../util/multi-map.js';
import { constant, type Term } from '../logic/terms.js';
import { agentsReachedFrom } from '../runs.js';
import type { SystemBuilder } from './builder.js';
import { casesOfCall, TooManyCases, type Case, type Interest } from './cases.js';
import type { Point, Step } from './graph.js';
import { Binder, type Names } from './names.js';
import { relevantFlags } from './relevance.js';

const START = '\0start';

/** The condition that the run was started from the behaviour's place, where there are several. */
function startedAt({ start }: Behaviour, all: readonly Behaviour[]): Expression[] {
  const isTold = start !== undefined && all.some((other) => other.start !== start);
  return isTold ? [binary(reference('session', START), '==', literal(start))] : [];
}

export function storeSteps(
  updates: Case['updates'],
  bind: (expression: Expression) => Term,
): Step[] {
  return updates.map(({ flag, keys, value }) => ({
    kind: 'store',
    fact: { name: flag.id, keys: keys.map(bind) },
    value,
  }));
}

/** The cases of each behaviour. If there are too many, nothing can be proved. */
export function casesFor(
  builder: SystemBuilder,
  behaviours: readonly Behaviour[],
  interest: Omit<Interest, 'flags'>,
  span: Span,
): Case[] {
  const flags = relevantFlags(builder.model);
  return behaviours.flatMap((behaviour) => {
    for (const flag of behaviour.flags.values())
      if (flags.has(flag)) builder.flags.set(flag.id, flag);
    try {
      return casesOfCall(behaviour, { ...interest, flags }).map((one) => ({
        ...one,
        when: allOf([...startedAt(behaviour, behaviours), one.when]),
      }));
    } catch (error) {
      if (!(error instanceof TooManyCases || error instanceof TooIntricate)) throw error;
      const doubt = { span, reason: 'this changes its state in too many ways to follow' };
      builder.truncated ??= doubt;
      return [{ when: literal(true), outcome: 'runs', isApproved: false, updates: [], doubt }];
    }
  });
}

/** A handoff or a delegation, with what its callbacks test and write. */
export function lowerLink(
  builder: SystemBuilder,
  link: AgentLink,
  ends: { from: Point; to: Point; names: Names },
  steps: readonly Step[],
  shown: WitnessStep,
): void {
  const { from, to, names } = ends;
  if (!link.behaviours) return void builder.edge(from, to, steps, { shown });
  const interest = { contract: createContract(), isJudged: true, counted: [] };
  const whole = link.behaviours.map((behaviour) => ({
    ...behaviour,
    actions: behaviour.actions.filter(({ doubt }) => !doubt).slice(-1),
  }));
  for (const { when, outcome, updates, doubt } of casesFor(builder, whole, interest, link.span)) {
    const args = builder.holder();
    const binder = new Binder(builder, names, { argument: (path) => args.at(path), result: args });
    const own: Step[] = [
      { kind: 'assume', condition: binder.bind(when) },
      ...storeSteps(updates, binder.bind),
    ];
    const taken = [
      ...binder.prelude(),
      { kind: 'write', writes: [{ target: args.at([]) }] } as const,
      ...own,
    ];
    if (outcome === 'refused')
      builder.edge(from, from, taken, {
        shown: { ...shown, message: `${shown.message}, which is refused` },
        doubt,
      });
    else builder.edge(from, to, [...taken, ...steps], { shown, doubt });
  }
}

/** Whether the code carries state into a delegate or out of it. The facts that the state stands for then go with it. */
export function sharesFlags(model: Model, link: AgentLink, delegate: Agent): boolean {
  const relevant = relevantFlags(model);
  if (relevant.size === 0) return false;
  const inner = new Set(agentsReachedFrom(delegate));
  const partsOf = ({ tools, handoffs, delegates }: Agent): (Binding | AgentLink)[] => [
    ...tools,
    ...handoffs,
    ...delegates,
  ];
  const behavioursOf = (parts: readonly (Binding | AgentLink)[]): Behaviour[] =>
    parts.flatMap(({ behaviours = [] }) => behaviours);
  const inside = behavioursOf([link, ...[...inner].flatMap(partsOf)]);
  const outside = behavioursOf(model.agents.filter((agent) => !inner.has(agent)).flatMap(partsOf));
  const carries = (from: readonly Behaviour[], to: readonly Behaviour[]): boolean => {
    const read = new Set(to.flatMap(({ flags }) => [...flags.values()]));
    return from.some(({ updates }) =>
      updates.some(({ flag }) => relevant.has(flag) && read.has(flag)),
    );
  };
  return carries(outside, inside) || carries(inside, outside);
}

/** Routes, timers and callbacks may change a flag between any two calls. */
export function lowerOutsideUpdates(
  builder: SystemBuilder,
  at: Point,
  agent: Agent,
  names: Names,
): void {
  const relevant = relevantFlags(builder.model);
  const read = [...agent.tools, ...agent.handoffs].flatMap(({ behaviours = [] }) =>
    behaviours.flatMap(({ flags }) => [...flags.values()]),
  );
  const updates = [...new Set(read)]
    .filter((flag) => relevant.has(flag))
    .flatMap((flag) => flag.outside.map((update) => ({ ...update, flag })));
  for (const group of MultiMap.groupBy(
    updates,
    ({ span, by }) => `${spanKey(span)} ${by}`,
  ).values()) {
    // One write changes each of its flags, and may leave one of them either way.
    const ways = [...MultiMap.groupBy(group, ({ flag }) => flag).values()];
    const mixes = [ways.flatMap((own) => own.slice(0, 1)), ways.flatMap((own) => own.slice(-1))];
    for (const mix of ways.every((own) => own.length === 1) ? mixes.slice(1) : mixes) {
      const [first] = mix;
      const binder = new Binder(builder, names);
      const steps = storeSteps(mix, binder.bind);
      const shown = first && {
        agent: agent.name,
        span: first.span,
        message: `${first.by} changes ${first.flag.name}`,
      };
      builder.edge(at, at, [...binder.prelude(), ...steps], { shown, doubt: first?.doubt });
    }
  }
}

/** State that outlives a conversation is there when the next one starts. */
export function lowerRestart(builder: SystemBuilder, from: Point, start: Point, span: Span): void {
  const kept = [...builder.flags.values()].filter(({ lifetime }) => lifetime !== 'conversation');
  if (kept.length === 0) return;
  const steps: Step[] = [
    { kind: 'restart', kept: new Set(kept.map(({ id }) => id)) },
    {
      kind: 'write',
      writes: [
        { target: builder.session.at([]) },
        { target: builder.state.at([]), value: constant({}) },
      ],
    },
  ];
  builder.edge(from, start, steps, { shown: { span, message: 'another conversation begins' } });
}

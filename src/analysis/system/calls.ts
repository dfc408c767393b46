import {
  isApproval,
  type Contract,
  type Fact,
  type Gate,
  type Requirement,
} from '../../model/contract.js';
import { holdingsOf, type Model } from '../../model/model.js';
import type { Expression } from '../../model/expression.js';
import type { Outcome, Site, WitnessStep } from '../../model/obligation.js';
import type { Gap } from '../../model/span.js';
import { enforcedInputOf, type Binding } from '../../model/tool.js';
import type { Arguments } from '../../model/workflow.js';
import { itemsOf } from '../../policy/items.js';
import { extended } from '../../util/extended.js';
import { TRUE, type Holder, type Term, type Variable } from '../logic/terms.js';
import { bindFact, gateBarriers, guardBarriers } from './barriers.js';
import type { SystemBuilder } from './builder.js';
import {
  ANY_APPROVAL,
  NO_RESULT,
  type Barrier,
  type Conditional,
  type Flow,
  type Gain,
  type Invocation,
  type Need,
  type Point,
  type Step,
  type Write,
} from './graph.js';
import { bindItems, followedLength } from './items.js';
import { Binder, type Names } from './names.js';
import { inOneSpelling } from './spelling.js';

export interface CallPlace {
  readonly site: Site;
  readonly names: Names;
  readonly scope: number;
  /** A node gives the arguments and keeps the result, or a model picks them and reads it into its context. */
  readonly caller:
    | { readonly args: Arguments; readonly result: Holder; readonly context?: undefined }
    | { readonly context: Variable };
  /** `repeat`: the same call again. `summary`: a call somewhere in a recursion, whose gates are not known. */
  readonly echo?: 'repeat' | 'summary';
}

const OUTCOMES = ['ok', 'failed', 'refused'] as const;

/** The three ways in which a call can go. A call with no barrier cannot be refused. */
export class CallLowering {
  readonly call: Invocation;
  private readonly prelude: Step[];

  constructor(
    private readonly builder: SystemBuilder,
    private readonly place: CallPlace,
  ) {
    const { site, names, caller } = place;
    const { binding } = site;
    const args = builder.holder(false, enforcedInputOf(binding.tool));
    const result = caller.context ? builder.holder(true, binding.tool.output?.json) : caller.result;
    const given = caller.context ? [] : Object.entries(caller.args);
    const argument = (path: readonly string[]): Term => args.at(path);
    const binder = new Binder(builder, names, {
      argument,
      result,
      given: caller.context ? undefined : caller.args,
    });
    const inputs = caller.context
      ? [caller.context]
      : given.flatMap(([, { value }]) => binder.inputsOf(value));
    const writes: Write[] = [{ target: args.at([]) }];
    for (const [name, { value }] of given) {
      const followed = value.kind !== 'chosen' && value.kind !== 'derived';
      const spelt = inOneSpelling(name, value, binding.contract, builder.model);
      if (followed) writes.push({ target: args.at([name]), value: binder.bind(spelt) });
    }
    const summary = place.echo === 'summary';
    const contract = summary
      ? { ...binding.contract, gates: [] }
      : withOutsideFacts(binding.contract, builder.model);
    const { requirements, losses, gains } = bindFacts(
      contract,
      binding.name,
      binder.bind,
      builder.model,
    );
    this.call = {
      site,
      tool: binding.name,
      effect: binding.impact.effect,
      contract,
      echo: place.echo !== undefined,
      scope: place.scope,
      bind: binder.bind,
      argument,
      items: (key) => itemsOf([key], () => followedLength(builder.model)),
      inputs,
      result,
      barriers: [
        ...gateBarriers(contract, binding.name, binder.bind, builder.model),
        ...(summary ? [] : guardBarriers(site, builder.model, binder.bind)),
      ].sort(approvalsFirst),
      requirements,
      losses,
      gains,
    };
    this.prelude = [...binder.prelude(), { kind: 'write', writes }];
  }

  /** Adds an edge for each outcome that has somewhere to go. */
  connect(
    from: Point,
    targets: Readonly<Record<Outcome, Point | undefined>>,
    describe: (outcome: Outcome) => WitnessStep,
    doubt: Gap | undefined = this.place.site.binding.presumed,
  ): void {
    for (const outcome of OUTCOMES) {
      const to =
        outcome === 'refused' && this.call.barriers.length === 0 ? undefined : targets[outcome];
      if (to)
        this.builder.edge(from, to, this.stepsOf(outcome), { shown: describe(outcome), doubt });
    }
  }

  private stepsOf(outcome: Outcome): Step[] {
    const call: Step = { kind: 'call', call: this.call, outcome };
    if (outcome === 'refused') return [...this.prelude, call];
    const target = this.call.result.at([]);
    const write: Step = {
      kind: 'write',
      writes: [{ target, value: outcome === 'ok' ? undefined : NO_RESULT }],
    };
    const steps = this.prelude.concat(write, call);
    if (!this.place.caller.context) steps.push({ kind: 'void', rewritten: [target] });
    const flows = this.labelFlows(outcome === 'ok');
    if (flows.length > 0) steps.push({ kind: 'flow', flows });
    return steps;
  }

  /** A result that can have no label needs no flow, not even to clear it. */
  private labelFlows(ok: boolean): Flow[] {
    const { site, caller } = this.place;
    const { contract, impact, name, span } = site.binding;
    const adds = caller.context ? impact.returns : impact.returns.concat(site.node?.returns ?? []);
    const introduces = adds.length + contract.reads.length > 0;
    const passesOn = !caller.context && this.call.inputs.length > 0;
    if (!introduces && !passesOn) return [];
    const result = this.call.result.at([]);
    if (!ok) return caller.context ? [] : [{ to: result, from: [] }];
    const produced = {
      adds,
      removes: contract.sanitizes,
      stores: contract.reads,
      source: { span, message: `${name} returns it` },
    };
    const read = { to: caller.context ?? this.builder.history, from: [], keeps: true, ...produced };
    return caller.context ? [read] : [{ to: result, from: this.call.inputs, ...produced }, read];
  }
}

/** Code that tests a flag which no tool sets relies on the application to set it, so the gate is a check against the world. */
function withOutsideFacts(contract: Contract, model: Model): Contract {
  const isOutside = (gate: Gate): gate is Gate & { kind: 'fact' } =>
    gate.kind === 'fact' && !gate.claimed && !establishedIn(model).has(gate.fact.name);
  if (!contract.gates.some(isOutside)) return contract;
  return {
    ...contract,
    gates: contract.gates.map((gate) => (isOutside(gate) ? { ...gate, kind: 'check' } : gate)),
  };
}

const established = new WeakMap<Model, Set<string>>();

function establishedIn(model: Model): Set<string> {
  const names =
    established.get(model) ??
    new Set([
      ...model.events.map(({ fact }) => fact),
      ...holdingsOf(model).flatMap(({ binding }) =>
        binding.contract.establishes.map(({ fact }) => fact.name),
      ),
    ]);
  established.set(model, names);
  return names;
}

/** A gate may wait for the approval that another one asks for. */
function approvalsFirst(one: Barrier, other: Barrier): number {
  return Number(other.kind === 'approval') - Number(one.kind === 'approval');
}

function bindFacts(
  { requires, invalidates, establishes }: Contract,
  tool: string,
  bind: (expression: Expression) => Term,
  model: Model,
): Pick<Invocation, 'requirements' | 'losses' | 'gains'> {
  const each = (fact: Fact, when?: Expression, value?: Expression): Gain[] =>
    bindItems(model, fact, bind).map((item) => ({
      fact: bindFact(fact, tool, item.bind),
      when: item.when(when),
      value: value && item.bind(value),
    }));
  const needsOf = (need: Requirement): Need[] =>
    each(need.fact, need.when, need.definition).map(({ fact, when, value }) => ({
      fact,
      when,
      definition: value,
    }));
  const requirements = new Map(requires.map((need) => [need, needsOf(need)]));
  const losses: Conditional[] = [];
  requirements.forEach((needs, { consumes }) => {
    if (consumes) losses.push(...needs);
  });
  for (const fact of invalidates) {
    if (isApproval(fact)) losses.push({ fact: { name: ANY_APPROVAL, keys: [] }, when: TRUE });
    else losses.push(...each(fact));
  }
  const gains = establishes
    .filter(({ fact }) => !isApproval(fact))
    .flatMap(({ fact, when, value, expiresAfter }) =>
      each(fact, when, value).map((gain) => extended(gain, { expiry: expiresAfter })),
    );
  return { requirements, losses, gains };
}

const ENDINGS = { ok: '', failed: ', which fails', refused: ', which is refused' };

export function describeCall({ name, tool }: Binding, outcome: Outcome): string {
  return `${tool.verb ?? 'calls'} ${name}${ENDINGS[outcome]}`;
}

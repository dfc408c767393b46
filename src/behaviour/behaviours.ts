import { sourcesOf } from '../code/flow.js';
import { methodOf, receiverOf } from '../code/origin.js';
import { Code } from '../code/project.js';
import { isNothing, optionsOf } from '../code/read.js';
import { callsIn, stepsOf } from '../code/trace.js';
import type { Slot, Value } from '../code/value.js';
import type { Agent, AgentLink } from '../model/agent.js';
import type { Behaviour } from '../model/behaviour.js';
import { hasApproval, type Gate } from '../model/contract.js';
import { keyOfExpression } from '../model/expression-key.js';
import { allOf } from '../model/expression.js';
import { TooIntricate } from '../model/formula.js';
import { bindingsOfNode, holdingsOf, type Model } from '../model/model.js';
import { contains, gapKey, spanKey, type Span } from '../model/span.js';
import type { Binding, Tool } from '../model/tool.js';
import { nodesWithin, type Workflow } from '../model/workflow.js';
import type { Policy } from '../policy/policy.js';
import { uniqueBy } from '../util/lists.js';
import { MultiMap } from '../util/multi-map.js';
import { hookEffectIn } from './actions.js';
import { Call } from './call.js';
import { contractsFor, demandsOf, type Demands } from './demands.js';
import { alwaysHides, stagesOfHook, stagesOfTool, type Setting } from './evaluation.js';
import { Flags } from './flags.js';
import { testedFacts } from './named-facts.js';
import { addOutsideUpdates, outsideWritesIn, type OutsideWrite } from './outside.js';
import { contextPlace, placeIn, roughly, type Place } from './places.js';
import { approvalOf, conditionsBefore, doubtsOf, gateFor } from './precondition.js';
import { Reading, type Program } from './reading.js';
import type { ContextWrite, Hook, Protocol, Stage, Start, ToolCode } from './stages.js';

/** What takes a call: a tool in one place, or a handoff. */
type Subject = Binding | AgentLink;

interface Plan {
  readonly subject: Subject;
  readonly span: Span;
  readonly setting: Setting;
  /** The number of its start. */
  readonly start?: number;
}

const MAX_STARTS = 4;
const MAX_ROUNDS = 3;

/** Collects what the loaders say runs for each call, and then works out what all of it does. */
export class Behaviours {
  private readonly tools = new Map<Tool, ToolCode>();
  private readonly hooks = new MultiMap<Subject, Hook>();
  private readonly starts = new MultiMap<Agent | Workflow, Start>();
  private readonly contextWrites: ContextWrite[] = [];
  private readonly lasting: ((path: readonly string[]) => boolean)[] = [];

  constructor(
    private readonly code: Code,
    private readonly quote: (span: Span) => string,
    private readonly policy?: Policy,
  ) {}

  implement(tool: Tool, code: ToolCode): void {
    this.tools.set(tool, { ...this.tools.get(tool), ...code });
  }

  codeOf(tool: Tool): ToolCode | undefined {
    return this.tools.get(tool);
  }

  /** Hooks run in the order that they are added. */
  addHook(subject: Subject, protocol: Protocol, slot: Slot | undefined, name?: string): void {
    if (slot && !isNothing(slot.value)) this.hooks.add(subject, { protocol, slot, name });
  }

  hooksOf(subject: Subject): readonly Hook[] {
    return this.hooks.of(subject);
  }

  /** Whether a hook keeps the tool from the model in every run. */
  isHidden(binding: Binding): boolean {
    const setting = { code: this.code, name: binding.name, input: binding.tool.input };
    return this.hooks
      .of(binding)
      .some(
        (hook) => hook.protocol.hides === true && stagesOfHook(setting, hook).some(alwaysHides),
      );
  }

  /** It covers the agents that this one leads to. */
  addStart(agent: Agent | Workflow, start: Start): void {
    if (!this.starts.of(agent).some(({ call }) => call === start.call))
      this.starts.add(agent, start);
  }

  addContextWrite(write: ContextWrite): void {
    this.contextWrites.push(write);
  }

  /** Says which paths in the context outlive a conversation. */
  addLasting(outlives: (path: readonly string[]) => boolean): void {
    this.lasting.push(outlives);
  }

  /** What a tool's own code comes to by itself, for a loader that must know whether it asks a person. */
  preview(tool: Tool): Call | undefined {
    const setting = { code: this.code, name: tool.name, input: tool.input };
    const own = this.tools.get(tool);
    const stages = own ? stagesOfTool(setting, own, tool.span) : [];
    const reading = new Reading(
      this.programOf(demandsOf(undefined), [stages], []),
      setting,
      stages,
    );
    const asks =
      [...reading.calls.keys()].some((call) => reading.questions.asks(call)) ||
      stages.some((stage) => reading.questions.askedBefore(stage));
    return asks ? attempted(() => new Call(reading, tool.span, [])) : undefined;
  }

  /** Gives each binding and link its behaviour. To be called once, when all have been loaded. */
  settle(model: Model): Map<Binding, Call[]> {
    const demands = demandsOf(this.policy);
    const plans = this.plansFor(model);
    let calls = this.readAll(plans, demands);
    for (let round = 0; round < MAX_ROUNDS && this.policy; round++) {
      const files = [...calls.values()].flatMap((call) =>
        call && call.contracts.length + this.policy!.invariants.length > 0
          ? [...call.reading.state.unchanged]
          : [],
      );
      if (!this.code.exploreAround([...new Set(files)])) break;
      calls = this.readAll(plans, demands);
    }
    return publish(model, calls);
  }

  private plansFor(model: Model): Plan[] {
    const starts = new MultiMap<Subject, Start>();
    for (const [first, own] of this.starts) {
      const nodes = 'nodes' in first ? nodesWithin(first) : [];
      const inside = nodes.flatMap(({ action }) => ('agent' in action ? [action.agent] : []));
      const steps = { tools: nodes.flatMap(bindingsOfNode), handoffs: [], delegates: [] };
      const reached = new Set<Pick<Agent, 'tools' | 'handoffs' | 'delegates'>>(
        'nodes' in first ? [steps, ...inside] : [first],
      );
      for (const { tools, handoffs, delegates } of reached) {
        for (const { agent } of [...handoffs, ...delegates]) if (agent) reached.add(agent);
        for (const subject of [...tools, ...handoffs, ...delegates])
          for (const start of own)
            if (!starts.of(subject).includes(start)) starts.add(subject, start);
      }
    }
    const all = [...this.starts.values()].flat();
    const bindings = holdingsOf(model).map(({ binding }) => binding);
    const links = model.agents.flatMap(({ handoffs, delegates }) => [...handoffs, ...delegates]);
    return [...new Set<Subject>([...bindings, ...links])]
      .filter(
        (subject) => this.hooks.has(subject) || ('tool' in subject && this.tools.has(subject.tool)),
      )
      .flatMap((subject): Plan[] => {
        const own = distinctStarts(starts.of(subject));
        const tool = 'tool' in subject ? subject.tool : undefined;
        const name = 'tool' in subject ? subject.name : (subject.toolName ?? subject.name);
        const setting = {
          code: this.code,
          name,
          input: tool?.input,
          isOnlyConversation: isOnlyConversation(own),
        };
        const span = tool?.span ?? subject.span;
        // Too many starts are read as one that is out of view.
        if (own.length === 0 || own.length > MAX_STARTS) return [{ subject, span, setting }];
        return own.map((start) => ({
          subject,
          span,
          setting: { ...setting, start },
          start: all.indexOf(start),
        }));
      });
  }

  private stagesOf({ subject, setting, span }: Plan): Stage[] {
    const hooks = this.hooks.of(subject);
    const own = 'tool' in subject ? this.tools.get(subject.tool) : undefined;
    return [
      ...hooks
        .filter(({ protocol }) => !protocol.isAfter)
        .flatMap((hook) => stagesOfHook(setting, hook)),
      ...(own ? stagesOfTool(setting, own, span) : []),
      ...hooks
        .filter(({ protocol }) => protocol.isAfter)
        .flatMap((hook) => stagesOfHook(setting, hook)),
    ];
  }

  private readAll(plans: readonly Plan[], demands: Demands): Map<Plan, Call | undefined> {
    const stages = new Map<Plan, Stage[]>();
    // A call may write what an earlier one was read as taking for a constant.
    const isOutdated = (plan: Plan): boolean =>
      stages.get(plan)?.some(({ summary }) => summary && this.code.isOutdated(summary)) ?? true;
    for (let round = 0; round < MAX_ROUNDS; round++)
      for (const plan of plans.filter(isOutdated)) stages.set(plan, this.stagesOf(plan));
    const own = [
      ...[...stages.values()].flat().flatMap(({ summary }) => summary ?? []),
      ...[...this.tools.values()]
        .flatMap(({ run }) => this.code.functionOf(run) ?? [])
        .map((of) => ({ of, trace: [] })),
    ];
    const functions = new Set(
      own
        .flatMap(({ of, trace }) =>
          [
            of ?? [],
            ...stepsOf(trace).flatMap((step) => (step.kind === 'helper' ? step.callee : [])),
          ].flat(),
        )
        .map(({ node }) => node),
    );
    const described = new Set(this.contextWrites.map(({ span }) => spanKey(span)));
    const outside = outsideWritesIn(
      this.code,
      functions,
      new Set([...this.starts.values()].flat().map(({ call }) => call.within)),
    ).filter(({ event }) => !described.has(spanKey(event.span)));
    const program = this.programOf(demands, [...stages.values()], outside);
    const calls = new Map<Plan, Call | undefined>();
    for (const [plan, own] of stages) {
      const names = [
        plan.setting.name,
        ...('tool' in plan.subject ? [plan.subject.tool.name] : []),
      ];
      calls.set(
        plan,
        attempted(
          () =>
            new Call(
              new Reading(program, plan.setting, own),
              plan.span,
              contractsFor(demands, names),
            ),
        ),
      );
    }
    for (let isBehind = true, seen = 0; isBehind;) {
      isBehind = seen < program.flags.facets.length;
      seen = addOutsideUpdates(program, outside, seen);
      for (const [plan, call] of calls) {
        const grew = attempted(() => call?.updates.catchUp());
        if (grew === undefined) calls.set(plan, undefined);
        isBehind ||= grew === true;
      }
    }
    return calls;
  }

  private programOf(
    demands: Demands,
    calls: readonly (readonly Stage[])[],
    outside: readonly OutsideWrite[],
  ): Program {
    const { code, quote } = this;
    const program: Program = {
      code,
      quote,
      demands,
      contextWrites: this.contextWrites,
      lasting: this.lasting,
      flags: new Flags(),
      written: new MultiMap(),
      collections: new MultiMap(),
    };
    const note = (place: Place | undefined): void => {
      if (place)
        program.written.add(
          place.root,
          place.path.map(({ shape }) => shape),
        );
    };
    for (const stages of [...calls, []]) {
      const reading = new Reading(program, { code, name: '' }, stages);
      const events =
        stages.length > 0
          ? stages.flatMap(({ summary }) => summary?.events ?? [])
          : outside.map(({ event }) => event);
      for (const event of events)
        if (event.kind === 'write') note(placeIn(reading, event.target, roughly));
      for (const { summary, code: own } of stages) {
        for (const [path] of summary && own?.updates
          ? optionsOf(summary.result).flatMap(own.updates)
          : [])
          note(contextPlace(path));
        for (const call of summary ? callsIn(summary) : []) {
          const table = methodOf(call) === 'get' ? receiverOf(call) : undefined;
          const place = table && placeIn(reading, table, roughly);
          if (place)
            program.collections.add(place.root, place.path.map(({ shape }) => shape).join('.'));
        }
        const asked = (summary?.tests ?? []).flatMap((test) =>
          sourcesOf(test, ({ kind }) => kind !== 'operation'),
        );
        for (const test of asked) {
          const [, container] =
            test.kind === 'operation' && test.operator === 'in' ? test.operands : [];
          const place = container && placeIn(reading, container, roughly);
          if (place)
            program.collections.add(place.root, place.path.map(({ shape }) => shape).join('.'));
        }
      }
    }
    for (const { path, isDefault, removes } of this.contextWrites)
      if (!isDefault && !removes) note(contextPlace(path));
    return program;
  }
}

/** Nothing, if the conditions grow past their budget. */
function attempted<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof TooIntricate || error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Starts in one run of one function, with the same context, differ in nothing that a call can see but their tests. */
function distinctStarts(starts: readonly Start[]): Start[] {
  const contextOf = ({ context, copied }: Start): Value[] =>
    Object.values({ ...context, ...copied }).filter((value) => value !== undefined);
  return starts.filter((start, index) =>
    starts
      .slice(0, index)
      .every(
        (other) =>
          other.call.within !== start.call.within ||
          !contextOf(start).every((value) => contextOf(other).includes(value)) ||
          other.call.moment.guards.some((guard) => !start.call.moment.guards.includes(guard)),
      ),
  );
}

/** A script's top level holds one conversation, unless it makes a context for each of several. */
function isOnlyConversation(starts: readonly Start[]): boolean {
  const contexts = starts.flatMap(({ context = {} }) =>
    Object.values(context).filter((value) => value !== undefined),
  );
  const isRepeated = ({ call }: Start): boolean =>
    call.moment.loops.some((loop) => contexts.some(({ span }) => contains(loop.span, span)));
  return (
    starts.length > 0 &&
    new Set(contexts).size < 2 &&
    starts.every((start) => !start.call.within.of && !isRepeated(start))
  );
}

function publish(model: Model, calls: ReadonlyMap<Plan, Call | undefined>): Map<Binding, Call[]> {
  const read = [...calls.values()].filter((call) => call !== undefined);
  // Where one tool checks before it sets a variable, another that just sets it establishes nothing.
  const checked = new Set(
    read.flatMap(({ setters }) =>
      setters.filter(({ isCheck }) => isCheck).map(({ fact }) => fact.name),
    ),
  );
  const set = new Set(read.flatMap(({ setters }) => setters.map(({ fact }) => fact.name)));
  const byBinding = new Map<Binding, Call[]>();
  for (const [subject, entries] of MultiMap.groupBy(calls, ([plan]) => plan.subject)) {
    const own = entries.flatMap(([, call]) => call ?? []);
    if (own.length < entries.length) {
      const gap = {
        span: entries[0]?.[0].span ?? subject.span,
        reason: `the conditions in ${subject.name} are too intricate to follow`,
      };
      if ('tool' in subject)
        subject.contract.gates.push({ kind: 'unread', ...gap, claimed: false });
      model.gaps.push(gap);
      continue;
    }
    const added = own.flatMap(({ setters, establishes }) =>
      setters
        .filter(({ fact, isCheck }) => isCheck || !checked.has(fact.name))
        .map(({ fact, established }) => {
          const establishment = { fact };
          establishes.set(establishment, established);
          return establishment;
        }),
    );
    for (const call of own)
      for (const one of added)
        if (!call.establishes.has(one))
          call.establishes.set(one, { when: false, keys: one.fact.keys });
    const behaviours = entries.flatMap(([{ start }, call]) => call?.behaviour(start) ?? []);
    subject.behaviours = behaviours;
    if (!('tool' in subject)) continue;
    subject.contract = {
      ...subject.contract,
      establishes: [...subject.contract.establishes, ...added],
      gates: [...subject.contract.gates],
    };
    subject.hookEffect = own.map(({ reading }) => hookEffectIn(reading)).find(Boolean);
    restate(subject, own, behaviours, set);
    byBinding.set(subject, own);
  }
  return byBinding;
}

/** Adds the precondition, and the gates that sum it up. */
function restate(
  binding: Binding,
  calls: readonly Call[],
  behaviours: readonly Behaviour[],
  setByTools: ReadonlySet<string>,
): void {
  const { contract, tool } = binding;
  const inAll = <T>(lists: readonly (readonly T[])[], keyOf: (item: T) => string): T[] =>
    (lists[0] ?? []).filter((item) =>
      lists.every((list) => list.some((other) => keyOf(other) === keyOf(item))),
    );
  const conditions = inAll(
    behaviours.map((one) => attempted(() => conditionsBefore(one)) ?? []),
    ({ expression }) => keyOfExpression(expression),
  );
  const tested = inAll(
    calls.map((call) =>
      testedFacts(call.reading, call.reading.formulas.and(call.runs, call.entry), call.contracts),
    ),
    (gate) => spanKey(gate.span),
  );
  const [approval] = inAll(
    calls.map((call) => [askedIn(call) ?? []].flat()),
    (gate) => JSON.stringify(gate),
  );
  const doubts = uniqueBy(behaviours.flatMap(doubtsOf), gapKey).slice(0, 1);
  if (conditions.length > 0)
    binding.precondition = allOf(conditions.map(({ expression }) => expression));
  contract.gates.push(
    ...(approval && !hasApproval(tool.contract) ? [approval] : []),
    ...conditions.map(gateFor),
    ...tested.filter((gate) => gate.kind === 'check' && !setByTools.has(gate.fact.name)),
    ...doubts.map(({ span, reason }): Gate => ({
      kind: 'unread',
      span,
      reason,
      claimed: false,
      restated: true,
    })),
  );
}

/** The approval that a call's own code amounts to. */
export function askedIn(call: Call): Gate | undefined {
  const { reading, steps } = call;
  const question = steps.calls.find((step) => reading.questions.asks(step.call))?.call.span;
  const pause = reading.stages.find(({ hook }) => hook?.protocol.pauses)?.span;
  const earlier = reading.stages.map((stage) => reading.questions.askedBefore(stage)).find(Boolean);
  const span = question ?? earlier ?? pause;
  return span && approvalOf(call.behaviour(), span);
}

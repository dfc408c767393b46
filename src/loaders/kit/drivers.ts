// The code that runs an agent sees each call before the tool does, and can stop it by raising.
import { asksPerson } from '../../behaviour/answers.js';
import { isUnrecognised } from '../../behaviour/effects.js';
import type { Protocol } from '../../behaviour/stages.js';
import { dependsOn, pathOf } from '../../code/flow.js';
import { conjunction, substitute } from '../../code/logic.js';
import { computed, literalValue, slotFor, valuesIn } from '../../code/make.js';
import { methodOf, originOf } from '../../code/origin.js';
import { booleanOf, itemsOf, presentOptionsOf, stringOf } from '../../code/read.js';
import { stepsOf, type Loop, type Summary } from '../../code/trace.js';
import type { CallValue, Value } from '../../code/value.js';
import type { Agent } from '../../model/agent.js';
import { spanKey, type Span } from '../../model/span.js';
import { getOrCreate } from '../../util/maps.js';
import { MultiMap } from '../../util/multi-map.js';
import { asksApproval } from './direct-calls.js';
import type { Kit } from './kit.js';
import { option } from './options.js';

/** Code that may hold back the calls for which its guards hold. */
interface Watcher {
  readonly span: Span;
  readonly guards: readonly Value[];
}

const DRIVER: Protocol = { title: 'the code that drives the run' };
const BEFORE_TOOL = ['on_tool_start', 'handleToolStart'];
const ASKING_LISTENER = /^(Async)?HumanApprovalCallbackHandler$/;
/** Code that answers the framework's own pauses covers only the tools that pause. */
const PAUSES = /interrupt|approvals|approval_?requests?|deferred/i;

const loops = new WeakMap<Summary, Loop[]>();

function loopsIn(summary: Summary): Loop[] {
  return getOrCreate(loops, summary, () =>
    stepsOf(summary.trace).filter((step) => step.kind === 'loop'),
  );
}

function isStepped(value: Value): boolean {
  return value.kind === 'call' && methodOf(value) === 'iter';
}

function isOfPause(value: Value): boolean {
  return value.kind === 'member' && PAUSES.test(value.name ?? '');
}

function isUnread({ code }: Kit, call: CallValue): boolean {
  return isUnrecognised(call) && !code.isFramework(call);
}

/** In a loop over a run's steps: a question or, where the run waits for the loop, an unread call that is given a step. */
function inLoops(kit: Kit, source: CallValue, runs: readonly CallValue[]): Watcher[] {
  const isRun = (value: Value): boolean => runs.some((run) => run === value);
  const summaries = new Set([source, ...runs].map(({ within }) => within));
  return [...summaries].flatMap(loopsIn).flatMap(({ over, body }) => {
    if (!over || dependsOn(over, isOfPause)) return [];
    // An agent that is kept in a cache is not seen to be the one that is stepped through.
    const isHeld = source.language === 'python' && dependsOn(over, isStepped);
    if (!isHeld && !dependsOn(over, isRun)) return [];
    return stepsOf(body).flatMap((step) => {
      if (step.kind !== 'call' || step.moment.guards.some((one) => dependsOn(one, isOfPause)))
        return [];
      const { call, span, moment } = step;
      const isGivenStep = valuesIn(call).some((value) => dependsOn(value, isStepped));
      const mayStop = asksPerson(call) || (isHeld && isGivenStep && isUnread(kit, call));
      return mayStop ? { span, guards: moment.guards } : [];
    });
  });
}

/** A listener for the start of a tool that raises on a question or an unread call, or LangChain's own one that asks. */
function inListener(kit: Kit, listener: Value): Watcher[] {
  if (listener.kind === 'call') {
    const asks = ASKING_LISTENER.test(originOf(listener.callee).path.at(-1) ?? '');
    return asks && kit.code.isFramework(listener) ? [{ span: listener.span, guards: [] }] : [];
  }
  const decides = (value: Value): boolean =>
    asksPerson(value) || (value.kind === 'call' && isUnread(kit, value));
  return (listener.kind === 'record' ? BEFORE_TOOL : []).flatMap((method) => {
    const fn = kit.code.functionOf(kit.code.member(listener, method));
    return (fn ? kit.code.summarise(fn).events : []).flatMap(
      ({ kind, span, moment: { guards } }) =>
        kind === 'throw' && guards.some((guard) => dependsOn(guard, decides))
          ? { span, guards }
          : [],
    );
  });
}

function listenersOf(call: CallValue): Value[] {
  return [call, ...valuesIn(call).filter(({ kind }) => kind === 'record')]
    .flatMap((holder) => presentOptionsOf(option(holder, 'callbacks')))
    .flatMap((given) => (given.kind === 'list' ? itemsOf(given).map(({ value }) => value) : given));
}

/** False if the guards compare a call's name with those of other tools only. */
function covers({ guards, span }: Watcher, tool: string): boolean {
  const isName = (value: Value): boolean =>
    /^(tool_?)?name$/i.test(pathOf(value).path.at(-1) ?? '');
  const decided = substitute(conjunction(guards, span), (atom) => {
    if (atom.kind !== 'operation' || !['==', 'in'].includes(atom.operator)) return undefined;
    const other = atom.operands.find((operand) => !isName(operand));
    if (!other || !atom.operands.some(isName)) return undefined;
    const names = (other.kind === 'list' ? other.items.map(({ value }) => value) : [other]).map(
      stringOf,
    );
    const isListed = names.some((name) => name !== undefined && tool.includes(name));
    return names.includes(undefined) ? undefined : literalValue(isListed, span);
  });
  return booleanOf(decided) !== false;
}

/** Whether it stops the call in time depends on the framework, so it is described as a hook that is not read. */
function watch(kit: Kit, agent: Agent, watchers: readonly Watcher[]): void {
  for (const binding of agent.tools.filter((one) => !asksApproval(one))) {
    const span = watchers.find((one) => covers(one, binding.name))?.span;
    if (span) kit.behaviours.addHook(binding, DRIVER, slotFor(computed(span)));
  }
}

/** Adds the listeners of each agent, and the loops over its runs, that may hold a call back. */
export function addDrivers(kit: Kit): void {
  const agents = kit.model.agents.filter(({ tools }) => tools.length > 0);
  if (agents.length === 0) return;
  const places = new Set(agents.map(({ span }) => spanKey(span)));
  const sources = MultiMap.groupBy(
    kit.code.calls.filter(({ span }) => places.has(spanKey(span))),
    ({ span }) => spanKey(span),
  );
  const takers = new MultiMap<Value, CallValue>();
  for (const call of kit.code.calls)
    for (const value of valuesIn(call)) if (value.kind === 'call') takers.add(value, call);
  for (const agent of agents) {
    const watchers = sources.of(spanKey(agent.span)).flatMap((source) => {
      const given = takers.of(source);
      const runs = [...source.uses, ...given, ...given.flatMap(({ uses }) => uses)];
      const listeners = new Set([source, ...runs].flatMap(listenersOf));
      // Where the framework pauses for some tools, a question in the loop is the answer to that.
      const looped = agent.tools.some(asksApproval) ? [] : inLoops(kit, source, runs);
      return [...looped, ...[...listeners].flatMap((listener) => inListener(kit, listener))];
    });
    watch(kit, agent, watchers);
  }
}

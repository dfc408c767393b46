// The code that runs an agent sees each call before the tool does, and can stop it by raising.
import { conjunction, substitute } from '../../code/logic.js';
import { literalValue, valuesIn } from '../../code/make.js';
import { methodOf, originOf } from '../../code/origin.js';
import { booleanOf, itemsOf, presentOptionsOf, stringOf } from '../../code/read.js';
import { asksPerson } from '../../behaviour/answers.js';
import { dependsOn, pathOf } from '../../code/flow.js';
import { stepsOf, type Event, type Loop, type Step, type Summary } from '../../code/trace.js';
import type { CallValue, Value } from '../../code/value.js';
import type { Agent } from '../../model/agent.js';
import { spanKey, type Span } from '../../model/span.js';
import { getOrCreate } from '../../util/maps.js';
import { MultiMap } from '../../util/multi-map.js';
import { approvalNameOf, gateNameOf, namesGate } from './approval-names.js';
import { asksApproval } from './direct-calls.js';
import type { Kit } from './kit.js';
import { possibleApproval } from './named-approvals.js';
import { option } from './options.js';

/** Code that may ask a person about the calls for which its guards hold. */
interface Watcher {
  readonly name: string;
  readonly span: Span;
  readonly guards: readonly Value[];
}

const BEFORE_TOOL = ['on_tool_start', 'handleToolStart'];
/** Code that answers the framework's own pauses covers only the tools that pause. */
const PAUSES = /interrupt|approvals|approval_?requests?|deferred/i;

function eventsIn(steps: readonly Step[]): Event[] {
  return stepsOf(steps).filter((step) => 'moment' in step);
}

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

/** A callback for tool calls that the loop is handed by a caller out of view. */
function toolCallbackIn(step: Step): string | undefined {
  const callee = step.kind === 'call' ? step.call.callee : undefined;
  const name = callee?.kind === 'parameter' ? callee.name : undefined;
  return /tool/i.test(name ?? '') ? name : undefined;
}

/** What is asked in a loop over a run's steps. */
function inLoops(source: CallValue, runs: readonly CallValue[]): Watcher[] {
  const isRun = (value: Value): boolean => runs.some((run) => run === value);
  const summaries = new Set([source, ...runs].map(({ within }) => within));
  return [...summaries].flatMap(loopsIn).flatMap((loop) => {
    if (!loop.over || dependsOn(loop.over, isOfPause)) return [];
    // An agent that is kept in a cache is not seen to be the one that is stepped through.
    const isHeld = source.language === 'python' && dependsOn(loop.over, isStepped);
    if (!isHeld && !dependsOn(loop.over, isRun)) return [];
    return stepsOf(loop.body).flatMap((step) => {
      const asks = step.kind === 'call' && asksPerson(step.call);
      const stepped = asks ? methodOf(step.call) : toolCallbackIn(step);
      const name = approvalNameOf(step) ?? (isHeld ? stepped : undefined);
      const [first] = name === undefined ? [] : eventsIn([step]);
      if (name === undefined || !first) return [];
      const { guards } = first.moment;
      return guards.some((guard) => dependsOn(guard, isOfPause))
        ? []
        : [{ name, span: step.span, guards }];
    });
  });
}

/** A listener for the start of a tool, from a package or the project's own. */
function inListener(kit: Kit, listener: Value): Watcher[] {
  if (listener.kind === 'call') {
    const name = originOf(listener.callee).path.at(-1) ?? '';
    return namesGate(name) ? [{ name, span: listener.span, guards: [] }] : [];
  }
  return (listener.kind === 'record' ? BEFORE_TOOL : []).flatMap((method) => {
    const fn = kit.code.functionOf(kit.code.member(listener, method));
    if (!fn) return [];
    const { trace, events } = kit.code.summarise(fn);
    const asks = events.some((event) => event.kind === 'call' && asksPerson(event.call));
    const name =
      gateNameOf(fn) ?? stepsOf(trace).map(approvalNameOf).find(Boolean) ?? (asks && method);
    return events.flatMap(({ kind, moment: { guards } }) =>
      name && kind === 'throw' ? [{ name, span: fn.span, guards }] : [],
    );
  });
}

function listenersOf(call: CallValue): Value[] {
  return [call, ...valuesIn(call).filter(({ kind }) => kind === 'record')]
    .flatMap((holder) => presentOptionsOf(option(holder, 'hooks', 'callbacks')))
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

function gateAgent(kit: Kit, agent: Agent, watchers: readonly Watcher[]): void {
  for (const binding of agent.tools.filter((one) => !asksApproval(one))) {
    const watcher = watchers.find((one) => covers(one, binding.name));
    if (watcher) binding.contract.gates.push(possibleApproval(kit, watcher.name, watcher.span));
  }
}

/** Puts a gate in doubt before the tools that an agent's listeners, or a loop over its run, may ask about. */
export function doubtDrivenAgents(kit: Kit): void {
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
      const looped = agent.tools.some(asksApproval) ? [] : inLoops(source, runs);
      return [...looped, ...[...listeners].flatMap((listener) => inListener(kit, listener))];
    });
    gateAgent(kit, agent, watchers);
  }
}

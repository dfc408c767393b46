import { pathOf } from '../../../code/flow.js';
import { CALLED } from '../../../code/origin.js';
import { argumentOf, isNothing, numberOf, presentOptionsOf } from '../../../code/read.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import type { Limit } from '../../../model/remedies.js';
import { MultiMap } from '../../../util/multi-map.js';
import { reachedFrom } from '../../kit/delegation.js';
import type { Kit } from '../../kit/kit.js';
import { loosest } from '../../kit/limits.js';
import { option, optionSlot, unreadOptions } from '../../kit/options.js';
import { fieldIn } from '../../kit/predicates.js';
import type { Agents } from './agents.js';
import { DIALECTS, isOlderThan, sdkNameOf, sdkPathOf } from './dialect.js';

const DEFAULT_LIMIT: Limit = { kind: 'default', steps: 10 };
const RUNNER_METHODS = ['run', 'run_sync', 'run_streamed'];
/** These keep a conversation going, and give each turn to the agent that was last active. */
const SESSIONS = ['RealtimeSession', 'RealtimeRunner', 'SingleAgentVoiceWorkflow', 'run_demo_loop'];

const LAST_AGENT = /\.(last|current|new)(Agent|_agent)\b(?!\??\.)/;

/** A place where the application runs an agent. */
export interface Run {
  readonly call: CallValue;
  /** The agents that it is seen to start with. */
  readonly starts: readonly Agent[];
  /** It may start with others, such as the agent that was last active. */
  readonly isOpen: boolean;
}

function kindOf(call: CallValue): 'run' | 'session' | undefined {
  const path = sdkPathOf(call).filter((name) => name !== CALLED);
  const [owner, last = ''] = [path.at(-2), path.at(-1)];
  if (call.callee.kind === 'external' && SESSIONS.includes(last)) return 'session';
  const isFunction =
    call.language === 'typescript' && call.callee.kind === 'external' && last === 'run';
  return isFunction || (owner === 'Runner' && RUNNER_METHODS.includes(last)) ? 'run' : undefined;
}

/** A value in a loop is that of the first round, so `agent = result.lastAgent` shows only in the loop's text. */
function carriesAgentOver({ code }: Kit, { moment }: CallValue): boolean {
  const span = moment.loops[0]?.span;
  const text = span && code.files.read(span.file).text?.slice(span.start, span.end);
  return LAST_AGENT.test(text ?? '');
}

export function runOf(kit: Kit, agents: Agents, call: CallValue): Run | undefined {
  const kind = kindOf(call);
  if (!kind) return undefined;
  const given = presentOptionsOf(argumentOf(call, 0, 'starting_agent', 'agent'));
  const starts = given.flatMap(
    (value) => agents.of(value.kind === 'state' ? value.initial : value) ?? [],
  );
  const isKnown = given.length > 0 && given.every((value) => agents.of(value));
  return {
    call,
    starts: [...new Set(starts)],
    isOpen: kind === 'session' || !isKnown || carriesAgentOver(kit, call),
  };
}

function isInfinite(value: Value): boolean {
  const name = value.kind === 'external' ? value.path.at(-1) : undefined;
  return name === 'Infinity' || name === 'POSITIVE_INFINITY' || name === 'inf';
}

function limitOf(kit: Kit, call: CallValue): Limit {
  const given = optionSlot(call, 'maxTurns')?.value;
  if (!given) return unreadOptions(call, 2) ? { kind: 'unknown' } : DEFAULT_LIMIT;
  if (isInfinite(given)) return { kind: 'none' };
  if (!isNothing(given)) return { kind: 'set', steps: numberOf(given) };
  return isOlderThan(kit, call, DIALECTS[call.language].liftsLimitSince)
    ? DEFAULT_LIMIT
    : { kind: 'none' };
}

/** A run's limit covers every agent that it can be handed to. An agent has the loosest of its runs' limits. */
export function applyRuns(kit: Kit, agents: Agents, runs: readonly Run[]): void {
  const limits = new MultiMap<Agent, Limit>();
  for (const { call, starts } of runs) {
    const limit = limitOf(kit, call);
    for (const agent of reachedFrom(starts, ({ handoffs }) => handoffs)) limits.add(agent, limit);
  }
  for (const [agent, { kind }] of agents.definitions)
    agent.limit =
      kind === 'RealtimeAgent'
        ? { kind: 'unknown' }
        : (loosest(limits.get(agent) ?? []) ?? DEFAULT_LIMIT);
  for (const { starts, isOpen } of runs) {
    const isFixed = !isOpen && starts.length === 1;
    for (const agent of starts) agent.startsEveryTurn = isFixed && agent.startsEveryTurn !== false;
  }
}

function contextOf(call: CallValue): Value | undefined {
  const context = option(call, 'context');
  const unread = unreadOptions(call, 2)?.value;
  if (!context) return unread && fieldIn(unread, 'context');
  const isWrapped = context.kind === 'call' && sdkNameOf(context)?.startsWith('RunContext');
  return isWrapped ? argumentOf(context, 0, 'context') : context;
}

/** A run inside a tool that passes its own context on is part of the run that called the tool. */
export function addStart(
  kit: Kit,
  agents: Agents,
  { call, starts, isOpen }: Run,
  isNested: boolean,
): void {
  const context = contextOf(call);
  const root = context && pathOf(context).root;
  if (isNested && root?.kind === 'parameter' && root.of.node === call.within.of?.node) return;
  for (const agent of isOpen && starts.length === 0 ? agents.definitions.keys() : starts)
    kit.behaviours.addStart(agent, { call, context: { context } });
}

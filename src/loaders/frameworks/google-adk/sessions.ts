// The session's state as tools see it: its first values, how long a key lasts, and who else writes to it.
import type { ContextWrite } from '../../../behaviour/stages.js';
import { pathOf } from '../../../code/flow.js';
import { conjunctsOf, negatedIn } from '../../../code/logic.js';
import { anyOfValues } from '../../../code/make.js';
import { methodOf } from '../../../code/origin.js';
import { isNothing, presentOptionsOf, stringOf } from '../../../code/read.js';
import type { Event, WriteEvent } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Kit } from '../../kit/kit.js';
import { option } from '../../kit/options.js';
import { STATE, writesOfUpdate } from '../../shared/state-updates.js';
import { callbacksOf, callbacksOfPlugins } from './callbacks.js';
import { adkClassOf } from './dialect.js';
import { eventsOf } from './state.js';
import type { Unit } from './units.js';

const RUNS = /^run(_async|_live|_debug)?$/;

/** Those that are no part of a tool's call. */
const CALLBACKS = [
  'on_user_message',
  'before_run',
  'before_agent',
  'before_model',
  'after_model',
  'on_model_error',
  'on_tool_error',
  'after_agent',
  'on_event',
  'after_run',
].map((moment) => `${moment}_callback`);

/** The way on from a context's state, or from its pending changes, to what is assigned. */
function keysOf({ target }: WriteEvent, holder = STATE): string[] | undefined {
  const { root, path } = pathOf(target);
  const index = path.indexOf(holder);
  return root.kind === 'parameter' && index >= 0 ? path.slice(index + 1) : undefined;
}

/** `if key not in state`, or `if not state.get(key)`. */
function isIfMissing({ moment }: WriteEvent, key: string): boolean {
  const isEntry = (value: Value | undefined): boolean =>
    value?.kind === 'member' && pathOf(value).path.slice(-2).join() === [STATE, key].join();
  return conjunctsOf(moment.guards).some((guard) => {
    const test = negatedIn(guard);
    if (test?.kind === 'operation')
      return test.operator === 'in' && stringOf(test.operands[0]) === key;
    if (guard.kind !== 'operation' || guard.operator !== '==') return isEntry(test);
    return isEntry(guard.operands[0]) && isNothing(guard.operands[1]);
  });
}

function writeOf(event: Event, by: string, holder?: string): ContextWrite[] {
  const keys = event.kind === 'write' ? keysOf(event, holder) : undefined;
  if (event.kind !== 'write' || !keys) return [];
  const { span, value, removes } = event;
  const known = keys.includes('*') ? keys.slice(0, keys.indexOf('*')) : keys;
  const path = [STATE, ...known];
  if (known.length < keys.length || event.empties)
    return [{ path, span, by, doubt: { span, reason: `which keys ${by} writes is not known` } }];
  return [
    { path, span, by, value, removes, isDefault: !removes && isIfMissing(event, keys.join()) },
  ];
}

function writesOfCode({ code }: Kit, values: readonly Value[]): ContextWrite[] {
  return values
    .flatMap(presentOptionsOf)
    .flatMap((value) => code.functionOf(value) ?? [])
    .flatMap((fn) =>
      code.interpret(fn).events.flatMap((event) => writeOf(event, fn.name ?? 'a callback')),
    );
}

function writesOfUnit(kit: Kit, unit: Unit): ContextWrite[] {
  const { source, agent, kind } = unit;
  const callbacks = CALLBACKS.flatMap((name) => callbacksOf(source, name)).map(
    ({ value }) => value,
  );
  const own = kind === 'custom' ? [kit.code.member(source, '_run_async_impl')] : [];
  const events = eventsOf(kit, unit);
  const outputs = presentOptionsOf(option(source, 'output_key')).map((output): ContextWrite => {
    const [key, by] = [stringOf(output), `the output_key of ${agent.name}`];
    const { span } = output;
    return key === undefined
      ? { path: [STATE], span, by, doubt: { span, reason: `${by} is not known` } }
      : { path: [STATE, key], span, by };
  });
  const passing = events.flatMap((event): ContextWrite[] => {
    const [key] = (event.kind === 'write' && keysOf(event)) || [];
    return key?.startsWith('temp:')
      ? [{ path: [STATE, key], span: event.span, by: 'the end of the turn', removes: true }]
      : [];
  });
  return [
    ...outputs,
    ...passing,
    ...writesOfCode(kit, [...callbacks, ...own]),
    ...events.flatMap((event) => writeOf(event, agent.name, 'state_delta')),
  ];
}

function writesOfCall(call: CallValue): ContextWrite[] {
  const update = option(call, 'state_delta', ...(adkClassOf(call) === 'Event' ? [STATE] : []));
  return writesOfUpdate(update, 'a `state_delta`');
}

/** Each run starts from the sessions that its own function creates, or else from any that the project does. */
function addStarts(kit: Kit, hosts: ReadonlyMap<CallValue, readonly Unit[]>): void {
  const creations = kit.code.calls.filter((call) => methodOf(call)?.includes('create_session'));
  const statesOf = (calls: readonly CallValue[]): Value[] =>
    calls.flatMap((call) => option(call, STATE) ?? []);
  const started = new Set<Unit>();
  for (const [host, units] of hosts) {
    for (const call of host.uses.filter((use) => RUNS.test(methodOf(use) ?? ''))) {
      const own = creations.filter(({ within }) => within === call.within);
      const states = statesOf(own.length > 0 ? own : creations);
      const state = states.length > 1 ? anyOfValues(states, call.span) : states[0];
      for (const unit of units) {
        kit.behaviours.addStart(unit.agent, { call, copied: { state } });
        started.add(unit);
      }
    }
  }
  for (const state of started.size === 0 ? statesOf(creations) : [])
    for (const write of writesOfUpdate(state, 'create_session'))
      kit.behaviours.addContextWrite({ ...write, isDefault: true });
}

/** `hosts` are the apps and runners, each with the agents that it runs. */
export function describeSessions(
  kit: Kit,
  units: readonly Unit[],
  hosts: ReadonlyMap<CallValue, readonly Unit[]>,
): void {
  const plugins = [...hosts.keys()].flatMap((host) =>
    CALLBACKS.flatMap((name) => callbacksOfPlugins(kit, host, name)),
  );
  const writes = [
    ...units.flatMap((unit) => writesOfUnit(kit, unit)),
    ...writesOfCode(
      kit,
      plugins.map(({ value }) => value),
    ),
    ...kit.code.calls.flatMap(writesOfCall),
  ];
  for (const write of writes) kit.behaviours.addContextWrite(write);
  kit.behaviours.addLasting(([holder, key = '']) => holder === STATE && /^(user|app):/.test(key));
  addStarts(kit, hosts);
}

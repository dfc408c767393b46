// Whether the runtime guard is wired so that it enforces what the policy says.
import { GUARD_PACKAGE, wrappingOf, type Wrapping } from '../code/evaluate/builtins/guard.js';
import { dependsOn, sourcesOf } from '../code/flow.js';
import { valuesIn } from '../code/make.js';
import { chainOf, isCallOf, isInPackage, methodOf, originOf } from '../code/origin.js';
import type { Code } from '../code/project.js';
import { argumentOf, fieldOf, isNothing, presentOptionsOf, stringOf } from '../code/read.js';
import { callsIn } from '../code/trace.js';
import type { CallValue, Value } from '../code/value.js';
import type { Guard, Miswiring } from '../model/guard.js';
import { contains, spanKey } from '../model/span.js';
import { unaskedYesIn } from './guard-approval.js';

/** The guard as the code sets it up. */
export interface Wiring extends Guard {
  /** What `createGuard` is given as its policy, and the file in which that call is. */
  readonly policy?: { readonly value: Value; readonly reader: string };
  /** The facts that the application's predicates vouch for. */
  readonly predicates: readonly string[];
  /** The agents that `wrap` is told hold the tools, if they can be read. */
  readonly agents?: readonly string[];
}

/** One conversation's handle: `guard.session(key, options)`, or what the `session` option answers. */
interface Session {
  readonly key?: Value;
  readonly options?: Value;
}

const RANDOM = /^(?:randomUUID|randomBytes|random|now|v[147]|nanoid|ulid|createId|generateId)$/;

export function wiringOf(wrapping: Wrapping, code: Code): Wiring {
  const { span, receiver, options } = wrapping;
  const [first] = receiver.kind === 'call' ? chainOf(receiver) : [];
  const creation = isCallOf(first, [GUARD_PACKAGE], 'createGuard') ? first : undefined;
  const [policy, settings] = [0, 1].map((position) => creation && argumentOf(creation, position));
  const sessions = sessionsOf(wrapping, code);
  const keys = sessions.flatMap(({ key }) => presentOptionsOf(key));
  const hasStore = !isNothing(fieldOf(settings, 'store'));
  const predicates = fieldOf(settings, 'predicates');
  const agents = namesIn(fieldOf(options, 'agent'));
  const approvers = sessions.flatMap((session) => approversOf(session.options, settings));
  const mayHaveStore = hasStore || (settings !== undefined && settings.kind !== 'record');
  const restart =
    (creation && !mayHaveStore ? remadeGuard(creation, keys) : undefined) ??
    remadeKey(keys, wrapping);
  // A guard that one call makes for itself is shared with nobody, whatever its key.
  const isLasting = mayHaveStore || !creation || !isRemade(creation);
  const shared = isLasting ? sharedKey(keys, wrapping, code) : undefined;
  const unasked = approvers.map((approve) => unaskedYesIn(approve, code)).find(Boolean);
  return {
    value: 'seen',
    span,
    hasStore,
    state: creation && { guard: hasStore ? undefined : spanKey(creation.span), key: textOf(keys) },
    miswirings: [restart, shared, unasked].filter((fault) => fault !== undefined),
    policy: creation && policy && { value: policy, reader: creation.span.file },
    predicates: predicates?.kind === 'record' ? [...predicates.fields.keys()] : [],
    agents,
  };
}

function isSessionCall(value: Value): value is CallValue {
  return (
    value.kind === 'call' &&
    methodOf(value) === 'session' &&
    originOf(value).module === GUARD_PACKAGE
  );
}

function sessionsOf({ receiver, options }: Wrapping, code: Code): Session[] {
  const finder = fieldOf(options, 'session');
  const handles = isSessionCall(receiver)
    ? [receiver]
    : presentOptionsOf(finder).flatMap((one) => presentOptionsOf(code.resultOf(one)));
  return handles.map((handle) =>
    isSessionCall(handle)
      ? { key: argumentOf(handle, 0), options: argumentOf(handle, 1) }
      : { key: handle },
  );
}

/** A session's own `approve` comes before the guard's. With neither, calls are refused. */
function approversOf(session: Value | undefined, guard: Value | undefined): Value[] {
  const own = fieldOf(session, 'approve');
  const isCertain = own?.kind === 'function';
  return [own, isCertain ? undefined : fieldOf(guard, 'approve')].flatMap(presentOptionsOf);
}

function namesIn(value: Value | undefined): string[] | undefined {
  const items = value?.kind === 'list' ? value.items.map((item) => item.value) : [value];
  const names = items.map(stringOf);
  return names.every((name) => name !== undefined) ? names : undefined;
}

function textOf(keys: readonly Value[]): string | undefined {
  return keys.length === 1 ? stringOf(keys[0]) : undefined;
}

/** Whether a call is made again and again, and not once as its module loads. */
function isRemade({ within, moment }: CallValue): boolean {
  return within.of !== undefined || moment.loops.length > 0;
}

function isFromCaller({ kind }: Value): boolean {
  return kind === 'parameter' || kind === 'state';
}

function varies(source: Value): boolean {
  if (source.kind === 'call') return isRemade(source);
  return isFromCaller(source) || (source.kind === 'unknown' && source.from.length === 0);
}

/** Whether the function or loop round a call hands a model messages that it did not begin itself. */
function continuesConversation({ within, moment }: CallValue): boolean {
  const loop = moment.loops.at(-1);
  const isOlder = (history: Value): boolean => {
    if (history.kind !== 'list') return loop !== undefined || dependsOn(history, isFromCaller);
    if (loop && !contains(loop.span, history.span)) return true;
    return history.items.some(({ spread, maybe, value }) => spread && !maybe && isOlder(value));
  };
  return callsIn(within)
    .filter((call) => !loop || call.moment.loops.includes(loop))
    .flatMap((call) => valuesIn(call).flatMap((given) => fieldOf(given, 'messages') ?? []))
    .some(isOlder);
}

function remadeGuard(creation: CallValue, keys: readonly Value[]): Miswiring | undefined {
  if (!isRemade(creation)) return undefined;
  // A caller that names the conversation comes back to it, unless this one call loops through its turns.
  const isResumed =
    keys.some((key) => dependsOn(key, isFromCaller)) &&
    !callsIn(creation.within).some(
      ({ moment }) => moment.loops.length > creation.moment.loops.length,
    );
  if (!isResumed && !continuesConversation(creation)) return undefined;
  return {
    loses: ['history'],
    span: creation.span,
    cause: 'This guard has no store and is made anew for each turn, so it forgets earlier calls',
    remedy: 'call `createGuard` once, at the top of the module, or give it a `store`',
  };
}

function remadeKey(keys: readonly Value[], { receiver }: Wrapping): Miswiring | undefined {
  const draws = keys.map((key) =>
    sourcesOf(key).find(
      (source): source is CallValue =>
        source.kind === 'call' && isRemade(source) && RANDOM.test(methodOf(source) ?? ''),
    ),
  );
  const [draw] = draws;
  if (!draw || !draws.every(Boolean)) return undefined;
  // The `session` option is asked again at each call of a tool.
  if (isSessionCall(receiver) && !continuesConversation(draw)) return undefined;
  return {
    loses: ['history'],
    span: draw.span,
    cause:
      "The guard's session key is drawn anew during a conversation, so it forgets earlier calls",
    remedy: "use the conversation's own id as the key",
  };
}

function sharedKey(keys: readonly Value[], wrapping: Wrapping, code: Code): Miswiring | undefined {
  const fixed = keys.find((key) => !dependsOn(key, varies));
  if (!fixed || isScript(wrapping, code)) return undefined;
  return {
    loses: ['facts'],
    span: fixed.span,
    cause:
      'Conversations share this session key, so the guard lets what one has established count for the others',
    remedy: "use the conversation's own id as the key",
  };
}

/** Whether the wrapped tools are run only as the program loads, or for the one person at its terminal. */
function isScript({ span }: Wrapping, { calls }: Code): boolean {
  const isWrapped = (value: Value): boolean => wrappingOf(value)?.wrapping.span === span;
  const atTerminal = new Set(
    calls
      .filter((call) => isInPackage(originOf(call).module ?? '', 'readline'))
      .flatMap(valuesIn)
      .flatMap((given) => (given.kind === 'function' ? [given.node] : [])),
  );
  const users = calls.filter((call) => dependsOn(call, isWrapped));
  // An agent that is only built and exported may be run by anything.
  const isRun = (call: CallValue): boolean =>
    !call.construct && !/^(?:create|add|bind|compile)/.test(methodOf(call) ?? '');
  return users.some(isRun) && users.every(({ within: { of } }) => !of || atTerminal.has(of.node));
}

// The effects of a function's calls. None that was seen is left out, and no name has a say.
import { argumentPathOf, dependsOn, sourcesOf, usesArguments, type Roles } from '../code/flow.js';
import { conjunctsOf, negatedIn } from '../code/logic.js';
import { computed, isSame, valuesIn } from '../code/make.js';
import { callsIn, type Summary } from '../code/trace.js';
import type { CallValue, Value } from '../code/value.js';
import { classifyCall } from '../libraries/index.js';
import { queryOf } from '../libraries/queries/index.js';
import type { Filter, Query } from '../libraries/query.js';
import type { KnownEffect } from '../model/effect.js';
import { controlsOf, destinationOf, possibleTargetsOf, requestOf } from './controls.js';

export interface CallEffect {
  readonly effect: KnownEffect;
  /** A send or delete that the model does not aim, in a run that has other work to do. */
  readonly mild: boolean;
}

/** A call that nothing says is harmless. Building an object, or applying a decorator, is taken to be. */
export function isUnrecognised(call: CallValue): boolean {
  return !call.construct && !call.decorates && classifyCall(call) === undefined;
}

/** Every call with a known effect, reads too, in the order that they are made. A hook always has other work to do: the tool's. */
export function effectsOf(
  summary: Summary,
  roles: Roles,
  isHook = false,
): Map<CallValue, CallEffect> {
  const calls = callsIn(summary);
  const effects = new Map<CallValue, CallEffect>();
  for (const [index, call] of calls.entries()) {
    const effect = classifyCall(call)?.effect;
    if (effect === undefined) continue;
    const replaces = effect === 'destructive' && isReplaced(call, calls.slice(index + 1));
    effects.set(call, { effect: replaces ? 'write' : effect, mild: false });
  }
  const unaimed = new Map([...effects].filter(([call, one]) => isUnaimed(call, one.effect, roles)));
  if (unaimed.size === 0) return effects;
  const others = calls.filter((call) => !unaimed.has(call));
  const returned = new Set(sourcesOf(summary.result));
  const changes = others.filter((call) => isDeed(call, effects.get(call)?.effect, roles));
  const lookups = others.filter((call) => returned.has(call) && isLookup(call, roles));
  for (const [call, { effect }] of unaimed) {
    const work = [...changes, ...lookups.filter(isApartFrom(call, roles))];
    if (isHook || work.some((other) => accompanies(call, other, roles)))
      effects.set(call, { effect, mild: true });
  }
  return effects;
}

/** Whether it is a send or delete, and the model is known not to pick whom or what it reaches. */
function isUnaimed(call: CallValue, effect: KnownEffect, roles: Roles): boolean {
  const known = classifyCall(call);
  if (!known || (effect !== 'send' && effect !== 'destructive')) return false;
  if (controlsOf(call, known, roles).length > 0) return false;
  if (effect === 'send') return destinationOf(known, roles) !== undefined;
  // Another tool may have put the model's choice into shared state.
  return !possibleTargetsOf(call, known)
    .flatMap((target) => (target.kind === 'call' ? valuesIn(target) : [target]))
    .some((target) => sourcesOf(target).some(({ kind }) => kind === 'state'));
}

/** A write that the model has no part in may be no more than the record of the send or delete. */
function isDeed(call: CallValue, effect: KnownEffect | undefined, roles: Roles): boolean {
  if (effect === undefined || effect === 'read') return false;
  return effect !== 'write' || requestOf(call).some((part) => usesArguments(part, roles));
}

function isLookup(call: CallValue, roles: Roles): boolean {
  return isUnrecognised(call) ? usesArguments(call, roles) : classifyCall(call)?.effect === 'read';
}

/** A lookup only serves an effect that it feeds or is fed by, or whose own table it reports on unasked. */
function isApartFrom(call: CallValue, roles: Roles): (lookup: CallValue) => boolean {
  const inputs = new Set(sourcesOf(computed(call.span, ...requestOf(call))));
  const isCall = (source: Value): boolean => source === call;
  const store = queryOf(call)?.store;
  return (lookup) =>
    !inputs.has(lookup) &&
    !dependsOn(lookup, isCall) &&
    (store === undefined ||
      store !== queryOf(lookup)?.store ||
      requestOf(lookup).some((part) => usesArguments(part, roles)));
}

/** Whether a call comes with the work, and is not something that the model asks for apart from it. */
function accompanies({ moment }: CallValue, work: CallValue, roles: Roles): boolean {
  const shared = conjunctsOf(work.moment.guards);
  const own = conjunctsOf(moment.guards).filter((guard) => !shared.includes(guard));
  const excludes = (guard: Value): boolean =>
    shared.some((other) => negatedIn(other) === guard || negatedIn(guard) === other);
  return !own.some((guard) => excludes(guard) || isSwitch(guard, roles));
}

/** A condition that the model meets by setting an argument, or by giving it one value. */
function isSwitch(test: Value, roles: Roles): boolean {
  const operands = test.kind === 'operation' && test.operator === '==' ? test.operands : [test];
  return operands.some((operand) => argumentPathOf(operand, roles) !== undefined);
}

/** A delete by a key, followed every time by an insert under the same key, is an upsert. */
function isReplaced(removal: CallValue, later: readonly CallValue[]): boolean {
  const { store, filter } = queryOf(removal) ?? {};
  if (!filter) return false;
  return later.some((call) => {
    const query = queryOf(call);
    return (
      query?.action === 'insert' &&
      query.store === store &&
      call.moment.guards.every((guard) => removal.moment.guards.includes(guard)) &&
      isKeyOf(filter, query)
    );
  });
}

function isKeyOf(filter: Filter, insert: Query): boolean {
  if (filter.kind === 'all')
    return filter.parts.length > 0 && filter.parts.every((part) => isKeyOf(part, insert));
  if (filter.kind !== 'compare' || filter.operator !== '==') return false;
  const value = insert.sets.get(filter.field);
  return value !== undefined && isEqual(value, filter.value);
}

function isEqual(a: Value, b: Value): boolean {
  if (a.kind !== 'member' || b.kind !== 'member') return isSame(a, b);
  return a === b || (a.name !== undefined && a.name === b.name && isEqual(a.of, b.of));
}

import type { Body, BodyEffect } from '../model/body.js';
import type { Contract } from '../model/contract.js';
import type { Destination } from '../model/effect.js';
import { spanKey, type Span } from '../model/span.js';
import type { KnownCall } from '../libraries/known-call.js';
import { classifyCall } from '../libraries/index.js';
import { fieldOf, optionsOf, stringOf } from '../code/read.js';
import { callsIn, type Summary } from '../code/trace.js';
import type { CallValue, Value } from '../code/value.js';
import { clampedIn } from './clamps.js';
import {
  argumentFinder,
  dependsOn,
  pathOf,
  sourcesOf,
  usesArguments,
  type Roles,
} from '../code/flow.js';
import { isReplaced, isUpkeep } from './upkeep.js';
import { vettedIn } from './vetting.js';

/** A call that nothing says is harmless. Building an object, or applying a decorator, is taken to be. */
export function isUnrecognised(call: CallValue): boolean {
  return !call.construct && !call.decorates && classifyCall(call) === undefined;
}

/** A URL whose host is written out goes to that host, whatever its path holds. */
function hasFixedHost(value: Value): boolean {
  if (value.kind !== 'string') return false;
  const [first] = value.pieces;
  const start = value.pieces
    .slice(
      0,
      Math.max(
        value.pieces.findIndex((piece) => piece.hole),
        0,
      ),
    )
    .map((piece) => piece.text)
    .join('');
  const isConfigured =
    first?.hole !== undefined && !dependsOn(first.hole, ({ kind }) => kind === 'parameter');
  return (
    /^[a-z]+:\/\/[^/?#]+[/?#]/i.test(start) ||
    (isConfigured && value.pieces[1]?.text?.startsWith('/') === true)
  );
}

/** A scheduler hands its callback all that it was given, so which part a field holds is not known. */
function isFromJob(recipient: Value, roles: Roles): boolean {
  const { root } = pathOf(recipient);
  const scheduling = root.kind === 'parameter' ? root.suppliedBy : undefined;
  return scheduling !== undefined && !usesArguments(scheduling.callee, roles);
}

const CONTENT = /(?:body|content|html|message|report|subject|summary|text|title)$/i;

function destinationOf(
  { effect, destination, recipients = [], unaddressed }: KnownCall,
  roles: Roles,
  argumentsIn: (value: Value) => string[],
): Destination | undefined {
  if (destination ?? recipients.length === 0) return destination;
  const open = recipients.filter((recipient) => !hasFixedHost(recipient));
  if (open.some((recipient) => usesArguments(recipient, roles))) {
    if (effect === 'send' && (unaddressed ?? open.every((one) => isFromJob(one, roles))))
      return undefined;
    const names = effect === 'send' ? open.flatMap(argumentsIn) : [];
    // A call's recipient cannot always be told from its content, but a subject or a body names nobody.
    return names.length > 0 && names.every((name) => CONTENT.test(name)) ? undefined : 'chosen';
  }
  const sources = open.flatMap((recipient) => sourcesOf(recipient));
  // Another tool may have put the model's choice into shared state.
  if (sources.some(({ kind }) => kind === 'state' || (kind === 'unknown' && effect !== 'send')))
    return undefined;
  return sources.some((source) => source.kind === 'parameter' && roles(source) === 'context')
    ? 'requester'
    : 'fixed';
}

const IDENTITY = /(?:user|customer|owner|patient|passenger|member|resource)[_.]?id$/i;

/** A request or a service's client may use an identity only to sign in, which narrows nothing. */
function isScoped(call: CallValue, name: string, roles: Roles): boolean {
  if (/^(?:HTTP|google)/.test(name)) return false;
  return sourcesOf(call).some((source) => {
    const { root, path } = pathOf(source.kind === 'call' ? source.callee : source);
    if (root.kind !== 'parameter' || roles(root) !== 'context') return false;
    return IDENTITY.test([root.name, ...path].join('.'));
  });
}

function isDirective(result: Value): boolean {
  return optionsOf(result).every((option) =>
    ['type', 'action', 'ui'].some((key) =>
      /^(?:show|render|display|open)(?![a-z])/.test(stringOf(fieldOf(option, key)) ?? ''),
    ),
  );
}

/** What a function does to the world. `names` are all of the tool's parameters, for when they are passed on whole. */
export function bodyOf(
  summary: Summary,
  span: Span,
  roles: Roles,
  names: readonly string[] = [],
): Body {
  const calls = callsIn(summary);
  const argumentsIn = argumentFinder(roles);
  const effects = new Map<string, BodyEffect>();
  for (const [index, call] of calls.entries()) {
    const known = classifyCall(call);
    if (!known?.effect || isUpkeep(call, roles)) continue;
    const flowing = argumentsIn(call).flatMap((name) => (name === '*' ? names : [name]));
    const { name, sandboxed } = known;
    const replaced = known.effect === 'destructive' && isReplaced(call, calls.slice(index + 1));
    const effect = replaced ? 'write' : known.effect;
    const destination = destinationOf(known, roles, argumentsIn);
    const parameters = [...new Set(flowing)];
    const key = `${spanKey(call.span)} ${name} ${String(destination)} ${parameters.join()}`;
    const earlier = effects.get(key);
    const mayRemove = effect === 'destructive' || /update/i.test(name);
    effects.set(key, {
      effect,
      call: name,
      span: call.span,
      parameters,
      destination,
      sandboxed,
      depth: Math.min(call.moment.helpers.length, earlier?.depth ?? Infinity),
      scoped: mayRemove && earlier?.scoped !== false && isScoped(call, name, roles),
    });
  }
  const labels = sourcesOf(summary.result).flatMap((source) =>
    source.kind === 'call' ? (classifyCall(source)?.returns ?? []) : [],
  );
  const vetted = vettedIn(summary, roles);
  return {
    span,
    resolved:
      summary.gaps.length === 0 &&
      !calls.some((call) => isUnrecognised(call) || isUpkeep(call, roles)),
    effects: [...effects.values()],
    returns: [...new Set(labels)],
    directive: isDirective(summary.result),
    clamped: clampedIn(summary, roles),
    vetted: summary.gaps.length > 0 || vetted.includes('*') ? names : vetted,
  };
}

/** Making an empty collection or an index stores nothing. */
const SETS_UP = /create\w*(?:collection|index)$/i;

/** The memory and retrieval stores that a function reads and writes. */
export function storesOf(summary: Summary): Pick<Contract, 'reads' | 'writes'> {
  const [reads, writes] = [new Set<string>(), new Set<string>()];
  for (const call of callsIn(summary)) {
    const { store, effect, name = '' } = classifyCall(call) ?? {};
    if (store !== undefined && !SETS_UP.test(name)) (effect === 'read' ? reads : writes).add(store);
  }
  return { reads: [...reads], writes: [...writes] };
}

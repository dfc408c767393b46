import { wiringOf, type Wiring } from '../../behaviour/guard.js';
import { wrappingOf, type Wrapping } from '../../code/evaluate/builtins/guard.js';
import type { Event, Summary } from '../../code/trace.js';
import type { Value } from '../../code/value.js';
import type { Binding } from '../../model/tool.js';
import { getOrCreate } from '../../util/maps.js';
import type { Kit } from './kit.js';

const wirings = new WeakMap<Wrapping, Wiring>();

export function isGuardInCode(guard: Binding['guard']): guard is Wiring {
  return guard !== undefined && 'predicates' in guard;
}

/** The guard around a tool's value, if it came out of `wrap`. `key` is the tool's name, where its key gives it one. */
export function guardOf(kit: Kit, tool: Value, key?: string): Wiring | undefined {
  const { wrapping, key: wrappedAs } = wrappingOf(tool) ?? {};
  if (!wrapping) return undefined;
  const wiring = getOrCreate(wirings, wrapping, () => wiringOf(wrapping, kit.code));
  if (key === undefined || wrappedAs === undefined || wrappedAs === key) return wiring;
  const renamed = {
    loses: ['call'],
    span: wiring.span,
    cause: `The guard knows ${key} as ${wrappedAs}, so it applies none of the terms for ${key}`,
    remedy: `wrap the tool under the key ${key}, which is the name that the model sees`,
  } as const;
  return { ...wiring, miswirings: [renamed] };
}

/** The guard on a tool that a hand-written loop runs: its code lies inside a function wrapped under its name. */
export function guardInside(kit: Kit, { events }: Summary, name: string): Wiring | undefined {
  const wrapperOf = ({ moment }: Event): Value | undefined =>
    moment.helpers.map(({ callee }) => callee).find((callee) => wrappingOf(callee)?.key === name);
  const wrapper = events.map(wrapperOf).find(Boolean);
  return wrapper && guardOf(kit, wrapper);
}

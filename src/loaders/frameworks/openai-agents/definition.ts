import { constructionOf, methodOf, receiverOf } from '../../../code/origin.js';
import { stringOf } from '../../../code/read.js';
import type { CallValue, Slot, Value } from '../../../code/value.js';
import { optionSlot } from '../../kit/options.js';
import { sdkNameOf, sdkPathOf } from './dialect.js';

const CLASSES = ['Agent', 'RealtimeAgent', 'SandboxAgent'];

/** The code that makes one agent. */
export interface Definition {
  readonly call: CallValue;
  /** The SDK's class. */
  readonly kind: string;
  /** Where its options are given: its own construction, and then what it is a clone of. */
  readonly layers: readonly Value[];
}

export function definitionOf(value: Value | undefined): Definition | undefined {
  const call = constructionOf(value);
  if (!value || !call) return undefined;
  if (methodOf(call) === 'clone') {
    const original = definitionOf(receiverOf(call));
    return original && { call, kind: original.kind, layers: [value, ...original.layers] };
  }
  const name = sdkNameOf(call);
  const kind = name === 'create' ? sdkPathOf(call).at(-2) : name;
  return kind !== undefined && CLASSES.includes(kind) ? { call, kind, layers: [value] } : undefined;
}

export function settingOf({ layers }: Definition, name: string): Slot | undefined {
  return layers.flatMap((layer) => optionSlot(layer, name) ?? [])[0];
}

/** Its `name`, or if that is computed, the variable or class that stands for it. */
export function nameOf(definition: Definition): string {
  const { call, kind, layers } = definition;
  const [own] = layers;
  const given = settingOf(definition, 'name')?.value ?? call.args[0]?.value;
  const subclass = own?.kind === 'record' ? own.instanceOf?.name : undefined;
  return stringOf(given) ?? call.name ?? subclass ?? call.within.of?.name ?? kind;
}

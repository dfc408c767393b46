// Antecede's own runtime guard. Its `wrap` gives the same tools back, and these copies remember that they are wrapped.
import type { Span } from '../../../model/span.js';
import { listValue, recordValue } from '../../make.js';
import { originOf } from '../../origin.js';
import type { Slot, Value } from '../../value.js';
import { currentContents } from '../state.js';
import type { Invocation } from './builtin.js';

export const GUARD_PACKAGE = 'antecede/guard';

/** One call of `wrap`. */
export interface Wrapping {
  readonly span: Span;
  /** The guard, or one of its sessions. */
  readonly receiver: Value;
  readonly options?: Value;
}

interface Wrapped {
  readonly wrapping: Wrapping;
  /** The tool's key, in a record. */
  readonly key?: string;
}

const wrappings = new WeakMap<Value, Wrapped>();

export function wrappingOf(value: Value): Wrapped | undefined {
  return wrappings.get(value);
}

export function callGuardMethod(
  receiver: Value,
  name: string,
  call: Invocation,
): Value | undefined {
  const [tools, options] = call.values;
  if (name !== 'wrap' || !tools || originOf(receiver).module !== GUARD_PACKAGE) return undefined;
  return wrapAll(currentContents(call.run, tools), { span: call.span, receiver, options });
}

function forEachOption(value: Value, change: (option: Value) => Value): Value {
  if (value.kind !== 'union') return change(value);
  return {
    ...value,
    options: value.options.map((option) => ({ ...option, value: change(option.value) })),
  };
}

function wrapSlot<Held extends Slot>(slot: Held, wrapped: Wrapped): Held {
  const value = forEachOption(slot.value, (tool) => {
    const copy = { ...tool };
    wrappings.set(copy, wrapped);
    return copy;
  });
  return { ...slot, value };
}

function wrapAll(tools: Value, wrapping: Wrapping): Value {
  return forEachOption(tools, (whole) => {
    if (whole.kind === 'list')
      return listValue(
        whole.items.map((item) => wrapSlot(item, { wrapping })),
        whole.span,
      );
    if (whole.kind !== 'record') return whole;
    const fields = [...whole.fields].map(
      ([key, slot]) => [key, wrapSlot(slot, { wrapping, key })] as const,
    );
    return { ...recordValue(whole.span, fields), rest: [...whole.rest] };
  });
}

// Antecede's own runtime guard. Its `wrap` gives the same tools back, and these copies remember that they are wrapped.
import type { Span } from '../../../model/span.js';
import { listValue, recordValue } from '../../make.js';
import { chainOf, isCallOf, originOf } from '../../origin.js';
import type { CallValue, Slot, Value } from '../../value.js';
import { currentContents } from '../state.js';
import type { Invocation } from './builtin.js';

export const GUARD_PACKAGE = 'antecede/guard';

interface Wrapping {
  /** The call of `wrap`. */
  readonly span: Span;
  /** The call of `createGuard`, if it is in view. */
  readonly creation?: CallValue;
  /** The tool's key, in a record. */
  readonly key?: string;
}

const wrappings = new WeakMap<Value, Wrapping>();

export function wrappingOf(value: Value): Wrapping | undefined {
  return wrappings.get(value);
}

export function callGuardMethod(
  receiver: Value,
  name: string,
  call: Invocation,
): Value | undefined {
  const [tools] = call.values;
  if (name !== 'wrap' || !tools || originOf(receiver).module !== GUARD_PACKAGE) return undefined;
  const [first] = receiver.kind === 'call' ? chainOf(receiver) : [];
  const creation = isCallOf(first, [GUARD_PACKAGE], 'createGuard') ? first : undefined;
  return wrapAll(currentContents(call.run, tools), { span: call.span, creation });
}

function forEachOption(value: Value, change: (option: Value) => Value): Value {
  if (value.kind !== 'union') return change(value);
  return {
    ...value,
    options: value.options.map((option) => ({ ...option, value: change(option.value) })),
  };
}

function wrapSlot<Held extends Slot>(slot: Held, wrapping: Wrapping): Held {
  const value = forEachOption(slot.value, (tool) => {
    const copy = { ...tool };
    wrappings.set(copy, wrapping);
    return copy;
  });
  return { ...slot, value };
}

function wrapAll(tools: Value, wrapping: Wrapping): Value {
  return forEachOption(tools, (whole) => {
    if (whole.kind === 'list')
      return listValue(
        whole.items.map((item) => wrapSlot(item, wrapping)),
        whole.span,
      );
    if (whole.kind !== 'record') return whole;
    const fields = [...whole.fields].map(
      ([key, slot]) => [key, wrapSlot(slot, { ...wrapping, key })] as const,
    );
    return { ...recordValue(whole.span, fields), rest: [...whole.rest] };
  });
}

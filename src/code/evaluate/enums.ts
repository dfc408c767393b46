// A member of an enum stands for its value. That of a plain `Enum` differs from it in two ways: it is always true, and equals no constant.
import type { Span } from '../../model/span.js';
import { stringValue } from '../make.js';
import { isConstant, isNothing, optionsOf, stringOf } from '../read.js';
import type { ClassValue, Value } from '../value.js';

/** The value of each member of a plain `Enum`. */
const values = new WeakMap<Value, Value>();

export function enumMember({ bases }: ClassValue, value: Value): Value {
  const isPlain = bases.every((base) => base.kind === 'external' && base.path.at(-1) === 'Enum');
  if (!isPlain || !isConstant(value)) return value;
  const member = { ...value };
  values.set(member, value);
  return member;
}

/** A member whose value is false goes by its name. */
export function asRead(member: Value, name: string, span: Span): Value {
  const value = values.get(member);
  if (!value || (value.kind === 'literal' ? value.value : stringOf(value))) return member;
  const named = stringValue(name, span);
  values.set(named, value);
  return named;
}

export function valueOfMember(member: Value): Value | undefined {
  return values.get(member);
}

/** Whether a plain member, or state that starts as one, is set against a constant that is none. */
export function mixesMembers(one: Value, other: Value): boolean {
  const held = optionsOf(one.kind === 'state' ? one.initial : one);
  return (
    held.some((option) => values.has(option)) &&
    isConstant(other) &&
    !isNothing(other) &&
    !values.has(other)
  );
}

import { symbolOf } from '../origin.js';
import { numberOf } from '../read.js';
import type { Language } from '../../model/language.js';
import type { Value } from '../value.js';

const truncations = new WeakMap<Value, Language>();

/** A copy that stands for the value's whole part. */
export function truncated(value: Value, language: Language): Value {
  const whole = { ...value };
  truncations.set(whole, language);
  return whole;
}

/** The language in which it was cut down to a whole number, if it was. */
export function truncatedBy(value: Value): Language | undefined {
  return truncations.get(value);
}

export function isWhole(value: Value): boolean {
  const type = value.kind === 'parameter' ? value.type() : undefined;
  return (
    Number.isInteger(numberOf(value)) || (type !== undefined && symbolOf(type, ['']) === 'int')
  );
}

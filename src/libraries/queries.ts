import type { CallValue, Value } from '../code/value.js';
import type { Query, Reading } from './query.js';

/** The query that a call makes, if it is one. */
export function queryOf(call: CallValue): Query | undefined {
  void call;
  return undefined;
}

/** What a value is, if it is a query's answer or a part of one. */
export function readingOf(value: Value): Reading | undefined {
  void value;
  return undefined;
}

/** The values that pick what an effect acts on, as opposed to its amount, content or recipient. */
export function targetsOf(call: CallValue): Value[] {
  void call;
  return [];
}

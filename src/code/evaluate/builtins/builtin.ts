import { nothing, positional } from '../../make.js';
import type { Arguments, Value } from '../../value.js';
import type { Site } from '../engine.js';
import type { Run } from '../run.js';

/** One call of something built in. */
export interface Invocation extends Arguments, Site {
  readonly run: Run;
  /** The positional arguments' values. */
  readonly values: readonly Value[];
}

/** Gives `undefined` when it cannot tell, and the call is then kept as it is written. */
export type Builtin = (call: Invocation) => Value | undefined;
export type Method<Receiver> = (receiver: Receiver, call: Invocation) => Value | undefined;

/** Each key lists the names that share an implementation. */
export function table<T>(entries: Readonly<Record<string, T>>): ReadonlyMap<string, T> {
  return new Map(
    Object.entries(entries).flatMap(([names, entry]) =>
      names.split(' ').map((name) => [name, entry]),
    ),
  );
}

export function callBack(
  { run, span, language }: Invocation,
  fn: Value | undefined,
  ...values: Value[]
): Value {
  return fn
    ? run.engine.invoke(run, fn, positional(span, ...values), { span, language })
    : nothing(span);
}

export const firstArgument: Builtin = ({ values }) => values[0];

import { posix } from 'node:path';
import type { CallValue } from '../../code/value.js';

/** A name for an agent that has none: that of the class or function that makes the call, or else of its file. */
export function callerName({ moment, within, span }: CallValue): string {
  const fn = moment.helpers.at(-1)?.callee ?? within.of;
  const name = fn?.span.file === span.file ? (fn.owner?.name ?? fn.name) : undefined;
  return name === undefined || name === 'main' ? posix.parse(span.file).name : name;
}

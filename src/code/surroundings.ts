import type { Span } from '../model/span.js';
import type { Files } from '../source/files.js';
import type { Engine } from './evaluate/engine.js';
import { enter, unseenArguments } from './evaluate/functions.js';
import { Run } from './evaluate/run.js';
import { fieldOf } from './read.js';
import type { CallValue, FunctionValue, Value } from './value.js';

// Questions about the project that a call was made in.

function engineOf({ within }: CallValue): Engine | undefined {
  return within instanceof Run ? within.engine : undefined;
}

export function filesAround(call: CallValue): Files | undefined {
  return engineOf(call)?.files;
}

export function sourceAt(call: CallValue, { file, start, end }: Span): string {
  return filesAround(call)?.read(file).text?.slice(start, end) ?? '';
}

/** A field of a record, or an export of a module. */
export function partNamed(call: CallValue, whole: Value, name: string): Value | undefined {
  return whole.kind === 'module'
    ? engineOf(call)?.modules.exportOf(whole.file, name, whole.span)
    : fieldOf(whole, name);
}

/** What a function that the call was given returns, for unknown arguments. */
export function resultOfCallback(call: CallValue, fn: FunctionValue): Value | undefined {
  const engine = engineOf(call);
  if (!engine) return undefined;
  const run = new Run(engine, 'summary', fn.span, fn);
  return run.perform(() => enter(run, fn, unseenArguments(fn))).result;
}

import type { Span } from '../model/span.js';
import type { Files } from '../source/files.js';
import type { Engine } from './evaluate/engine.js';
import { enter, unseenArguments } from './evaluate/functions.js';
import { Run } from './evaluate/run.js';
import { fieldOf } from './read.js';
import type { CallValue, ClassValue, FunctionValue, Value } from './value.js';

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

/** The top-level class whose body holds the place. */
export function classAround(call: CallValue, place: Span): ClassValue | undefined {
  const variables = engineOf(call)?.modules.variablesOf(place.file) ?? [];
  return [...variables]
    .filter(([, { span }]) => span.start <= place.start)
    .toSorted(([, a], [, b]) => b.span.start - a.span.start)
    .slice(0, 1)
    .map(([, { value }]) => value)
    .find((value): value is ClassValue => value.kind === 'class' && place.end <= value.span.end);
}

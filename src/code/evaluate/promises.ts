import type { Span } from '../../model/span.js';
import { once } from '../../util/memoize.js';
import { literalValue, nothing, unknown } from '../make.js';
import { optionsOf } from '../read.js';
import type { Deferred, Settlement, UnknownValue, Value } from '../value.js';
import { catching } from './catching.js';
import { forEachOption } from './options.js';
import type { Run } from './run.js';

export function isPromise(value: Value): value is UnknownValue & { promise: Deferred } {
  return value.kind === 'unknown' && value.promise !== undefined;
}

/** The promise of some work, which keeps what the work throws until it is awaited. A coroutine waits to be started. */
export function defer(
  run: Run,
  span: Span,
  work: () => Value,
  isLazy = false,
  from: readonly Value[] = [],
): Value {
  const start = once((): Settlement => {
    const none = literalValue(false, span);
    const caught = catching(
      run,
      span,
      () => settle(run, work(), span),
      () => undefined,
    );
    return {
      value: caught.value ?? nothing(span),
      rejected: caught.failed ?? none,
      error: caught.error,
    };
  });
  const sources = isLazy ? from : [start().value, ...from];
  return { ...unknown('it is a promise that is not awaited', span, sources), promise: { start } };
}

/** What awaiting a value gives. */
export function settle(run: Run, value: Value, span: Span): Value {
  if (value.kind === 'call') {
    // Its error comes only now.
    if (!value.awaited && value.within === run && run.trace.at(-1)?.span !== value.span)
      run.mayThrow(value);
    value.awaited = true;
  }
  if (
    value.kind === 'union' &&
    optionsOf(value).some((one) => isPromise(one) || one.kind === 'call')
  ) {
    for (const one of optionsOf(value)) if (one.kind === 'call') one.awaited = true;
    if (optionsOf(value).some(isPromise))
      return forEachOption(run, value.options, span, (one) => settle(run, one, span));
  }
  if (!isPromise(value)) return value;
  const { value: result, rejected, error } = value.promise.start();
  run.fork(rejected, span, () => void run.exit('throw', error, span));
  return result;
}

/** What a promise comes to, for code that is not followed and may wait for it. */
export function resolved(value: Value): Value {
  return isPromise(value) ? value.promise.start().value : value;
}

/** `promise.then(onValue, onError)`. Either may be left out. */
export function chain(
  run: Run,
  promise: Value,
  span: Span,
  onValue?: (value: Value) => Value,
  onError?: (error: Value) => Value,
): Value {
  return defer(run, span, () => {
    if (!onError) return (onValue ?? ((value) => value))(settle(run, promise, span));
    const waited = catching(
      run,
      span,
      () => {
        if (promise.kind === 'call') {
          [promise.caught, promise.awaited] = [true, true];
          run.mayThrow(promise);
        }
        return settle(run, promise, span);
      },
      () => undefined,
    );
    const value = waited.value ?? nothing(span);
    const failed = waited.failed ?? literalValue(false, span);
    return (
      run.fork(
        failed,
        span,
        () => onError(waited.error),
        () => onValue?.(value) ?? value,
      ) ?? nothing(span)
    );
  });
}

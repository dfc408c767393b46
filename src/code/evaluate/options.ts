import type { Span } from '../../model/span.js';
import { conjunction } from '../logic.js';
import { nothing } from '../make.js';
import { isNothing } from '../read.js';
import type { Option, Value } from '../value.js';
import type { Run } from './run.js';

/** Does something for each value that a union may be, on a branch of its own. */
export function forEachOption(
  run: Run,
  options: readonly Option[],
  span: Span,
  work: (value: Value) => Value,
): Value {
  const present = options.filter(({ value }) => !isNothing(value));
  const [only] = present;
  const isKeyed = only?.when.some((test) => test.kind === 'operation' && test.operator === '==');
  const isSole = run.isExact ? options.length === 1 : !isKeyed;
  if (only && isSole && present.every(({ value }) => value === only.value)) return work(only.value);
  const from = (index: number): Value | undefined => {
    const option = present[index];
    if (!option) return run.isExact ? nothing(span) : undefined;
    if (index === options.length - 1 && !isKeyed) return work(option.value);
    return run.fork(
      conjunction(option.when, span),
      span,
      () => work(option.value),
      () => from(index + 1),
    );
  };
  return from(0) ?? nothing(span);
}

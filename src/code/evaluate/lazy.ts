import type { Span } from '../../model/span.js';
import { withTest } from '../logic.js';
import { literalValue, unfollowed } from '../make.js';
import type { Value } from '../value.js';
import type { Run } from './run.js';

const REASON = 'this runs only when its result is iterated over, and that is not followed';

/** A generator or an iterator does its work as it is drained. One that is put aside may never be, and is true even if empty. */
export function lazily(
  run: Run,
  { span, drained }: { span: Span; drained?: boolean },
  work: () => Value,
): Value {
  if (!run.isExact || drained) return work();
  const items = run.fork(unfollowed(REASON, span), span, work);
  return withTest(unfollowed(REASON, span, ...(items ? [items] : [])), literalValue(true, span));
}

import { isSame } from '../../code/make.js';
import { methodOf, receiverOf } from '../../code/origin.js';
import { callsIn } from '../../code/trace.js';
import type { CallValue, MemberValue, Value } from '../../code/value.js';
import { conditionOfLink } from './links.js';

// Python's cursors keep the answer to their last `execute`.

function isOn(cursor: Value, call: CallValue, methods: RegExp): boolean {
  const receiver = receiverOf(call);
  return receiver !== undefined && isSame(receiver, cursor) && methods.test(methodOf(call) ?? '');
}

/** The `execute` whose rows `cursor.fetchone()` is the first to take. */
export function executeBefore(fetch: CallValue): CallValue | undefined {
  const cursor = receiverOf(fetch);
  if (!cursor || !/^fetch(one|all)$/.test(methodOf(fetch) ?? '')) return undefined;
  const calls = callsIn(fetch.within);
  const last = calls
    .slice(0, Math.max(calls.indexOf(fetch), 0))
    .findLast((call) => isOn(cursor, call, /^(execute|fetch)/));
  return last && methodOf(last) === 'execute' && !conditionOfLink(last, fetch) ? last : undefined;
}

/** The `execute` that `cursor.rowcount` tells of. Only its place in the text says when a member is read. */
export function executeCounted({ of: cursor, name, span }: MemberValue): CallValue | undefined {
  if (name !== 'rowcount' || cursor.kind !== 'call') return undefined;
  const executes = cursor.uses.filter((call) => isOn(cursor, call, /^execute/));
  const areBeside = executes.every(({ moment, within }) => {
    const around = (moment.helpers.at(-1)?.callee ?? within.of)?.span;
    return around?.file === span.file && around.start <= span.start && span.end <= around.end;
  });
  const earlier = executes.filter((call) => call.span.end <= span.start);
  const last = earlier.at(-1);
  if (
    !areBeside ||
    !last ||
    earlier.filter((call) => call.span.start === last.span.start).length > 1
  )
    return undefined;
  // An `execute` in a branch may have been skipped, and then the count is that of another.
  const isInBranch = !last.within.trace.some((step) => step.kind === 'call' && step.call === last);
  return earlier.length > 1 && isInBranch && earlier.some((call) => conditionOfLink(last, call))
    ? undefined
    : last;
}

import type { Span } from '../../model/span.js';
import { choose, disjunction, negate } from '../logic.js';
import { union, unknown } from '../make.js';
import { AFTER_ERROR } from '../trace.js';
import type { Value } from '../value.js';
import { type Run, takenSince } from './run.js';

export interface Caught {
  readonly value?: Value;
  /** The condition that the work threw. Absent if it cannot. */
  readonly failed?: Value;
  readonly error: Value;
}

/** Runs `work`, then `handle` wherever that threw, with the variables as they were at the throw. */
export function catching(
  run: Run,
  span: Span,
  work: () => Value | undefined,
  handle: (error: Value) => Value | undefined,
  /** A further way for the work to fail, in a run that does not follow the errors of calls. */
  otherFailure?: () => Value | undefined,
): Caught {
  const mark = run.mark();
  const tried = run.within('catcher', () => run.arm([], work));
  const thrown = run.take(mark, ({ kind }) => kind === 'throw');
  const options = thrown.map(({ event }) => ({
    value: event.value,
    when: [takenSince(mark, event)],
  }));
  const other = otherFailure?.();
  if (other) options.push({ value: other, when: [other] });
  const failure = disjunction(
    options.flatMap(({ when }) => when),
    span,
  );
  const error = options.length > MAX_ERRORS ? unknown(AFTER_ERROR, span) : union(options, span);
  const failed = run.arm([failure], () => {
    run.alive = options.length > 0;
    run.resume(mark, thrown);
    return run.alive ? handle(error) : undefined;
  });
  run.trace.push(...tried.trace, ...failed.trace);
  run.join(negate(failure), tried, failed);
  // Where nothing else left, the two ways together rule nothing out.
  if (run.alive && failed.alive && run.mark().exits === mark.exits) run.assume(mark.guards);
  const [a, b] = [tried.alive ? tried.result : undefined, failed.alive ? failed.result : undefined];
  const value = a && b ? choose(failure, b, a) : (a ?? b);
  return { value, failed: options.length > 0 ? failure : undefined, error };
}

/** Past this, which error it is is no longer told. */
const MAX_ERRORS = 24;

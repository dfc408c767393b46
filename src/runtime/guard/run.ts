import type { Permit } from './monitor.js';
import type { Refusal } from './types.js';

export type Admission = Promise<Permit | Refusal>;

interface Shape<Result, Refused> {
  /** The refusal as the framework wants it. */
  readonly refuse: (refusal: Refusal) => Refused;
  /** The part of the result that the policy reads. */
  readonly resultOf?: (result: Result) => unknown;
}

export function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.asyncIterator in value;
}

export function runGuarded<Result>(
  admission: Admission,
  run: () => Result,
): Promise<Awaited<Result> | Refusal> {
  return runShaped(admission, run, { refuse: (refusal) => refusal });
}

/** Runs a call that is admitted, and settles it. What it throws is a failure, and is thrown on. */
export async function runShaped<Result, Refused>(
  admission: Admission,
  run: () => Result,
  { refuse, resultOf = (result) => result }: Shape<unknown, Refused>,
): Promise<Awaited<Result> | Refused> {
  const permit = await admission;
  if (permit.refused) return refuse(permit);
  let result: Awaited<Result>;
  try {
    result = await run();
  } catch (error) {
    await permit.settle({ ok: false });
    throw error;
  }
  if (isAsyncIterable(result)) return settledAtEnd(result, permit, resultOf) as Awaited<Result>;
  await permit.settle({ ok: true, result: resultOf(result) });
  return result;
}

/** A tool that streams has returned when its stream ends. Its result is the last thing that it gave. */
async function* settledAtEnd(
  stream: AsyncIterable<unknown>,
  permit: Permit,
  resultOf: (result: unknown) => unknown,
): AsyncGenerator {
  const iterator = stream[Symbol.asyncIterator]();
  let [ok, last]: [boolean, unknown] = [false, undefined];
  try {
    let next = await iterator.next();
    for (; !next.done; next = await iterator.next()) yield (last = next.value);
    [ok, last] = [true, (next.value as unknown) ?? last];
    return last;
  } finally {
    await permit.settle({ ok, result: resultOf(last) });
    if (!ok) await iterator.return?.();
  }
}

import type { Expiry } from '../../model/contract.js';

const MILLISECONDS: readonly (readonly [unit: RegExp, length: number])[] = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|weeks?)$/, 604_800_000],
];

/** A time such as `10m`, `2 days` or `1h30m`, in milliseconds. */
export function parseDuration(text: string): number | undefined {
  let total = 0;
  let reached = 0;
  for (const [part, amount, unit = ''] of text.matchAll(/(\d+(?:\.\d+)?) *([a-z]+) */gy)) {
    total += Number(amount) * (MILLISECONDS.find(([names]) => names.test(unit))?.[1] ?? NaN);
    reached += part.length;
  }
  return reached === text.length && total > 0 ? total : undefined;
}

/** `5 calls`, `1 turn`, or a time. */
export function parseExpiry(text: string): Expiry | undefined {
  const [, count, unit] = /^([1-9]\d*) *(call|turn)s?$/.exec(text) ?? [];
  if (unit) return { unit: unit === 'call' ? 'calls' : 'turns', count: Number(count) };
  const milliseconds = parseDuration(text);
  return milliseconds === undefined ? undefined : { unit: 'time', milliseconds };
}

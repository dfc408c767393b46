import type * as Levenshtein from 'fastest-levenshtein';
import { lazyModule } from './lazy.js';

const levenshtein = lazyModule<typeof Levenshtein>('fastest-levenshtein');

function bare(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, '');
}

/** The candidate that `name` is most likely a slip for, if any is close. Case and separators do not count. */
export function nearestName(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = bare(name);
  let nearest: string | undefined;
  let least = Math.max(wanted.length > 3 ? 2 : 1, Math.floor(wanted.length / 3)) + 1;
  for (const candidate of candidates) {
    if (candidate === name) continue;
    const distance = levenshtein().distance(wanted, bare(candidate));
    if (distance < least) [nearest, least] = [candidate, distance];
  }
  return nearest;
}

/** A sentence to append to a message, with its leading space. Empty when nothing is close. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const nearest = nearestName(name, candidates);
  return nearest === undefined ? '' : ` Did you mean "${nearest}"?`;
}

/**
 * Stricter than `nearestName`, for names that need not match anything: `note` is a slip for `notes`,
 * but `docs` is none for `logs`, nor `orders_eu` for `orders_us`, nor `cache1` for `cache2`.
 */
export function isSlipFor(name: string, other: string): boolean {
  const [one, two] = [bare(name), bare(other)];
  if (one === two) return name !== other;
  const stemOf = (text: string): string =>
    bare(text.replace(/\d+/g, '').replace(/[-_\s][a-z]{1,2}$/i, ''));
  if (stemOf(name) === stemOf(other)) return false;
  const lettersOf = (text: string): string => text.split('').sort().join('');
  const isLenient = Math.max(one.length, two.length) >= 8 || lettersOf(one) === lettersOf(two);
  const singular = (text: string): string => text.replace(/ies$/, 'y');
  return levenshtein().distance(singular(one), singular(two)) <= (isLenient ? 2 : 1);
}

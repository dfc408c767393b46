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

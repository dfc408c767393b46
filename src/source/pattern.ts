import { InputError } from '../model/input-error.js';
import { getOrCreate } from '../util/maps.js';
import { isSlowToCompile } from './compile-cost.js';
import { MAX_MATCH_MILLISECONDS } from './limits.js';
import { MatchClock } from './match-clock.js';

export interface Pattern {
  /** Throws an `InputError` if matching takes too long. */
  test(text: string): boolean;
}

/** A policy's or a schema's regular expression at run time, where each text has the whole limit. */
export function boundedPattern(source: string, flags = ''): Pattern {
  const expression = new RegExp(source, flags);
  const worstCase = worstCaseOf(source);
  const isRefused = isSlowToCompile(source);
  return {
    test(text) {
      if (isRefused) {
        const message = `The pattern ${String(expression)} has too many choices in a row. Simplify it.`;
        throw new InputError({ message });
      }
      const matches = new MatchClock(worstCase).run(text, () => expression.test(text));
      if (matches !== undefined) return matches;
      const limit = `${String(MAX_MATCH_MILLISECONDS)} ms`;
      const message = `The pattern ${String(expression)} took more than ${limit} on one text. Simplify it: nested repetition is the usual cause.`;
      throw new InputError({ message });
    },
  };
}

interface Scanned {
  readonly clock: MatchClock;
  isTooSlow: boolean;
}

const scanned = new Map<string, Scanned>();

/** Runs `match`, which tries a scanned file's `expression` on `text`. Absent once that has proved too slow. */
export function matchInTime<Result>(
  { source }: RegExp,
  text: string,
  match: () => Result,
): Result | undefined {
  const known = getOrCreate(scanned, source, () => ({
    clock: new MatchClock(worstCaseOf(source)),
    isTooSlow: isSlowToCompile(source),
  }));
  if (known.isTooSlow) return undefined;
  const result = known.clock.run(text, match);
  known.isTooSlow = result === undefined;
  return result;
}

/** The sources of the expressions that `matchInTime` has given up on. */
export function provedTooSlow(): Set<string> {
  return new Set([...scanned].filter(([, { isTooSlow }]) => isTooSlow).map(([source]) => source));
}

/** An upper bound on backtracking: each repeat may stop anywhere, and each option doubles the ways. */
function worstCaseOf(source: string): (length: number) => number {
  const operators = source.replace(/\\./gs, 'x');
  if (/\)[*+{]/.test(operators)) return () => Infinity;
  const count = (pattern: RegExp): number => operators.match(pattern)?.length ?? 0;
  const repeats = count(/[*+{]/g);
  const ways = 2 ** count(/[|?]/g);
  return (length) => ways * (length + 1) ** (repeats + 1);
}

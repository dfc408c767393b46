import type { Diagnostic } from '../src/model/finding.js';
import { MultiMap } from '../src/util/multi-map.js';
import { inWords } from './wording.js';

/** A fault in one definition. Those with the same `cause` are one habit, mended in one sitting. */
export interface Repeated {
  readonly cause: string;
  readonly name: string;
  readonly diagnostic: Diagnostic;
}

/** One finding for each cause, at its first place, that names and points to the others. */
export function mergeRepeats(faults: readonly Repeated[]): Diagnostic[] {
  return [...MultiMap.groupBy(faults, ({ cause }) => cause).values()].flatMap(
    ([first, ...others]) => {
      if (!first) return [];
      const { diagnostic } = first;
      if (others.length === 0) return diagnostic;
      const names = others.map(({ name }) => name).filter((name) => name !== first.name);
      return {
        ...diagnostic,
        message: diagnostic.message + (names.length > 0 ? `; likewise ${inWords(names)}` : ''),
        tools: others.flatMap((other) => other.diagnostic.subject.tool ?? []),
        related: [
          ...(diagnostic.related ?? []),
          ...others.flatMap(({ diagnostic: { span, message, related = [] } }) => [
            { span, message },
            ...related,
          ]),
        ],
      };
    },
  );
}

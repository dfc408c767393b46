import { referencesIn } from '../../model/expression.js';
import { isSlipFor } from '../../source/suggest.js';
import { uniqueBy } from '../../util/lists.js';
import { splitWords } from '../../util/words.js';
import type { Context } from './context.js';
import type { Place } from './places.js';

type Path = readonly string[];

/** In a shorter name, another letter makes another word: `id` and `ip`. */
const SHORTEST_MISSPELT = 4;

/** A misspelt `$session` path would be reported as a check that the code lacks. */
export function checkSessionPaths(places: readonly Place[], { problems }: Context): void {
  const bindings = places.map(({ binding }) => binding);
  const read = uniqueBy(
    bindings.flatMap(({ behaviours = [] }) => behaviours.flatMap(({ sessions }) => sessions)),
    (path) => path.join('.'),
  ).flatMap(stretchesOf);
  const known = new Set(read.map((path) => path.join('.')));
  for (const { contract, behaviours, guard } of bindings) {
    // The guard has a session of its own, which the application fills.
    if (!behaviours || guard) continue;
    const conditions = [
      ...contract.requires.flatMap(({ definition, when }) => [definition ?? [], when ?? []].flat()),
      ...contract.where.map(({ value }) => value),
    ];
    for (const { root, path, span } of conditions.flatMap(referencesIn)) {
      const written = path.join('.');
      if (root !== 'session' || !span || known.has(written)) continue;
      const meant = read.find((other) => isClose(path, other))?.join('.');
      if (meant !== undefined)
        problems.add(
          span,
          `The code reads no $session.${written}. Did you mean "$session.${meant}"?`,
        );
    }
  }
}

/** The spellings of a value, and of each object on the way to it. */
function stretchesOf(path: Path): Path[] {
  return path.flatMap((_, start) =>
    path.slice(start).map((_name, index) => path.slice(start, start + index + 1)),
  );
}

function isClose(written: Path, read: Path): boolean {
  const lettersOf = (path: Path): string => path.flatMap(splitWords).join('');
  if (lettersOf(written) === lettersOf(read)) return true;
  return (
    written.length === read.length &&
    written.every((name, index) => name === read[index] || isMisspelt(name, read[index] ?? ''))
  );
}

function isMisspelt(one: string, other: string): boolean {
  const snake = (name: string): string => splitWords(name).join('_');
  return (
    Math.max(one.length, other.length) >= SHORTEST_MISSPELT && isSlipFor(snake(one), snake(other))
  );
}

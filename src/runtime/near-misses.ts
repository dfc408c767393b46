// A name in the policy that misses its tool enforces nothing.
import type * as Levenshtein from 'fastest-levenshtein';
import { selectorsOf } from '../model/invariant.js';
import type { Policy } from '../policy/policy.js';
import { isGlob, matchesName, namesOf } from '../policy/selectors.js';
import { lazyModule } from '../source/lazy.js';

const levenshtein = lazyModule<typeof Levenshtein>('fastest-levenshtein');

/** Among shorter names, one letter is a real difference. */
const MIN_TYPO_LENGTH = 5;

export interface NearMiss {
  /** As the policy has it. */
  readonly written: string;
  readonly tool: string;
  /** The letters differ, so it could be another tool. Otherwise only the case, the separators or a prefix do. */
  readonly isTypo: boolean;
}

function snakeCase(name: string): string {
  return name.replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|[-\s]/gu, '_').toLowerCase();
}

function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[-_.\s]/g, '');
}

function isRespelling(one: string, other: string): boolean {
  const [short = '', long = ''] = [one, other].sort((a, b) => a.length - b.length);
  const prefix = long.endsWith(short) ? long.slice(0, -short.length) : '';
  return lettersOf(one) === lettersOf(other) || /(__|[.:/])$|^mcp[-_].*[-_]$/.test(prefix);
}

/** One letter added, lost or changed, or two swapped. Names that differ in a number are meant to. */
function isTypo(one: string, other: string): boolean {
  const [a, b] = [lettersOf(one), lettersOf(other)];
  if (Math.max(a.length, b.length) < MIN_TYPO_LENGTH || Math.abs(a.length - b.length) > 1)
    return false;
  if (a.replace(/\d/g, '') === b.replace(/\d/g, '')) return false;
  const distance = levenshtein().distance(a, b);
  const sorted = (text: string): string => Array.from(text).sort().join('');
  return distance === 1 || (distance === 2 && sorted(a) === sorted(b));
}

export function isNear(one: string, other: string): boolean {
  return one !== other && (isRespelling(one, other) || isTypo(one, other));
}

/** The policy's names that do not match the tool, and nearly do. Two names in one list are taken for two tools. */
export function nearMissesOf({ tools, invariants }: Policy, tool: string): NearMiss[] {
  const names = namesOf(tool);
  const keys = tools.flatMap(({ key, pattern }) => (key === tool ? key : pattern));
  const lists = [
    keys,
    ...invariants.map((each) => selectorsOf(each).flatMap(({ patterns }) => patterns)),
  ];
  const beside = new Set(lists.filter((list) => names.some((name) => list.includes(name))).flat());
  return [...new Set(lists.flat())].flatMap((written): NearMiss[] => {
    if (beside.has(written) || names.some((name) => matchesName(written, name))) return [];
    const respells = (name: string): boolean =>
      isGlob(written)
        ? matchesName(snakeCase(written), snakeCase(name))
        : isRespelling(written, name);
    if (names.some(respells)) return [{ written, tool, isTypo: false }];
    return !isGlob(written) && names.some((name) => isTypo(written, name))
      ? [{ written, tool, isTypo: true }]
      : [];
  });
}

/** A name that matches one of the tools at hand is no slip for another. */
export function isSlip({ written }: NearMiss, tools: readonly string[]): boolean {
  return !tools.flatMap(namesOf).some((name) => matchesName(written, name));
}

export function describeMiss({ written, tool }: NearMiss): string {
  return `The policy names "${written}", which does not match the tool "${tool}". Spell them alike or, if they are two tools, list both under "tools".`;
}

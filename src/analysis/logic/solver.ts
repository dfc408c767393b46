import type { Value } from '../../policy/evaluate.js';
import { aliasIn, type Atom } from './atoms.js';
import {
  candidatesSuffice,
  containerCandidates,
  ownCandidates,
  sharedCandidates,
  SPREAD,
} from './candidates.js';
import { substitute, valueOf, type Variable } from './terms.js';

export type Solution = ReadonlyMap<Variable, Value>;

const MAX_ATTEMPTS = 50_000;

/** Variables that are known to be equal, and the atoms that can be tested once they have a value. */
interface Unknown {
  readonly members: Variable[];
  readonly atoms: Atom[];
  candidates: Value[];
}

/**
 * Finds values that make every atom true, by trying a few for each variable.
 * `serialOf` gives each variable a number of its own.
 */
export function solve(
  atoms: readonly Atom[],
  serialOf?: (variable: Variable) => number,
): Solution | 'impossible' | 'undecided' {
  const unknownOf = mergeEqualVariables(atoms);
  const unknowns = [...new Set(unknownOf.values())];
  if (unknowns.length < unknownOf.size && contradict(atoms, unknownOf)) return 'impossible';
  const position = new Map(unknowns.map((unknown, index) => [unknown, index]));
  const ownAtoms = new Map(unknowns.map((unknown): [Unknown, Atom[]] => [unknown, []]));
  for (const atom of atoms) {
    const involved = [
      ...new Set(atom.term.variables.flatMap((variable) => unknownOf.get(variable) ?? [])),
    ];
    const last = involved.sort((a, b) => (position.get(a) ?? 0) - (position.get(b) ?? 0)).at(-1);
    if (last) (involved.length === 1 ? ownAtoms.get(last) : last.atoms)?.push(atom);
  }
  const related = new Set(
    unknowns.flatMap((unknown) => unknown.atoms).flatMap(({ term }) => term.variables),
  );
  const shared = related.size > 0 ? sharedCandidates(atoms) : [];
  for (const [index, unknown] of unknowns.entries()) {
    const own = ownAtoms.get(unknown) ?? [];
    const [first] = unknown.members;
    const serial = first && serialOf ? serialOf(first) : index + 1;
    const marks = unknown.members.some((member) => related.has(member))
      ? shared
      : sharedCandidates(own);
    unknown.candidates = [
      ...ownCandidates(serial),
      ...containerCandidates(own, serial),
      ...marks,
    ].filter((value) => own.every((atom) => isTrue(atom, () => value)));
    if (unknown.candidates.length === 0) return candidatesSuffice(own) ? 'impossible' : 'undecided';
  }
  const found = backtrack(unknowns);
  if (found !== 'impossible') return found;
  return unknowns.length <= SPREAD && candidatesSuffice(atoms) ? found : 'undecided';
}

function isTrue({ term, holds }: Atom, read: (variable: Variable) => Value): boolean {
  return Boolean(valueOf(term, read)) === holds;
}

/** Whether two atoms say opposite things, once equal variables go by one name. */
function contradict(atoms: readonly Atom[], unknownOf: ReadonlyMap<Variable, Unknown>): boolean {
  const said = new Map<string, boolean>();
  return atoms.some(({ term, holds }) => {
    const { key } = substitute(term, (part) =>
      part.kind === 'variable' ? unknownOf.get(part)?.members[0] : undefined,
    );
    const opposite = said.get(key) === !holds;
    said.set(key, holds);
    return opposite;
  });
}

function mergeEqualVariables(atoms: readonly Atom[]): Map<Variable, Unknown> {
  const unknownOf = new Map<Variable, Unknown>();
  for (const variable of atoms.flatMap(({ term }) => term.variables)) {
    if (!unknownOf.has(variable))
      unknownOf.set(variable, { members: [variable], atoms: [], candidates: [] });
  }
  for (const atom of atoms) {
    const [variable] = atom.term.variables;
    const alias = variable && aliasIn(atom, variable);
    if (variable === undefined || alias?.kind !== 'variable') continue;
    const [smaller, larger] = [unknownOf.get(variable), unknownOf.get(alias)].sort(
      (a, b) => (a?.members.length ?? 0) - (b?.members.length ?? 0),
    );
    if (smaller === undefined || larger === undefined || smaller === larger) continue;
    for (const member of smaller.members) {
      larger.members.push(member);
      unknownOf.set(member, larger);
    }
  }
  return unknownOf;
}

function backtrack(unknowns: readonly Unknown[]): Solution | 'impossible' | 'undecided' {
  const values = new Map<Variable, Value>();
  const read = (variable: Variable): Value => values.get(variable);
  const tried = unknowns.map(() => 0);
  for (let depth = 0, attempts = 0; depth >= 0; attempts++) {
    const unknown = unknowns[depth];
    if (unknown === undefined) return values;
    if (attempts > MAX_ATTEMPTS) return 'undecided';
    const next = tried[depth] ?? 0;
    if (next === unknown.candidates.length) {
      tried[depth--] = 0;
      continue;
    }
    tried[depth] = next + 1;
    for (const member of unknown.members) values.set(member, unknown.candidates[next]);
    if (unknown.atoms.every((atom) => isTrue(atom, read))) depth++;
  }
  return 'impossible';
}

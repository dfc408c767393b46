// What a path has shown about variables: a satisfiable set of atoms, in a fixed order so that equal sets have equal keys.
import { aliasIn, casesOf, keyOfAtom, type Atom } from './atoms.js';
import { solve } from './solver.js';
import { substitute, type Term, type Variable } from './terms.js';

export type Knowledge = readonly Atom[];

const MAX_REMEMBERED = 100_000;
const remembered = new Map<string, boolean>();

/** The atoms that are linked to any of the variables, directly or through others. */
export function atomsAround(knowledge: Knowledge, variables: readonly Variable[]): Atom[] {
  const reached = new Set(variables);
  const found = new Set<Atom>();
  for (const variable of reached) {
    for (const atom of knowledge) {
      if (!atom.term.variables.includes(variable)) continue;
      found.add(atom);
      for (const other of atom.term.variables) reached.add(other);
    }
  }
  return [...found];
}

/** Equal for atoms that differ only in which variables they are about, since those have the same answer. */
function patternOf(atoms: readonly Atom[]): string {
  const seen: Variable[] = [];
  const write = (term: Term): string => {
    if (term.kind === 'constant') return term.key;
    if (term.kind === 'variable')
      return `$${String(seen.includes(term) ? seen.indexOf(term) : seen.push(term) - 1)}`;
    const operator =
      term.kind === 'binary'
        ? term.operator
        : term.kind === 'fits'
          ? JSON.stringify(term.shape)
          : term.kind;
    return `${operator}(${term.operands.map(write).join()})`;
  };
  return atoms.map(({ term, holds }) => (holds ? '' : '!') + write(term)).join('&');
}

/** False only when the atom surely contradicts the others. */
export function mayHold(atoms: readonly Atom[], atom: Atom): boolean {
  const same = atoms.find(({ term }) => term.key === atom.term.key);
  if (same) return same.holds === atom.holds;
  const all = [...atoms, atom];
  const key = patternOf(all);
  let possible = remembered.get(key);
  if (possible === undefined) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    possible = solve(all) !== 'impossible';
    remembered.set(key, possible);
  }
  return possible;
}

/** Nothing if the atom contradicts what is known; the same knowledge if it follows from it. */
export function learn(knowledge: Knowledge, atom: Atom): Knowledge | undefined {
  const around = atomsAround(knowledge, atom.term.variables);
  if (!mayHold(around, atom)) return undefined;
  const [variable] = atom.term.variables;
  if (variable && aliasIn(atom, variable)?.kind === 'constant') {
    // A known value says all there is to say of one variable.
    const rest = knowledge.filter(
      ({ term }) => term.variables.length > 1 || term.variables[0] !== variable,
    );
    return ordered([...rest, atom]);
  }
  const follows = !mayHold(around, { term: atom.term, holds: !atom.holds });
  return follows ? knowledge : ordered([...knowledge, atom]);
}

function ordered(atoms: readonly Atom[]): Knowledge {
  if (atoms.length < 2) return atoms;
  const unique = new Map(atoms.map((atom) => [keyOfAtom(atom), atom]));
  return [...unique].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, atom]) => atom);
}

/** Adds atoms about a variable that nothing was known of. */
export function introduce(knowledge: Knowledge, condition: Term): Knowledge {
  const [atoms = []] = casesOf<Atom[]>([], condition, true, (found, atom) => [...found, atom]);
  return atoms.length === 0 ? knowledge : ordered([...knowledge, ...atoms]);
}

/** A constant, or else another variable, that the variable is known to equal. */
export function aliasOf(knowledge: Knowledge, variable: Variable): Term | undefined {
  const aliases = knowledge.flatMap((atom) => aliasIn(atom, variable) ?? []);
  return aliases.find((alias) => alias.kind === 'constant') ?? aliases[0];
}

/** Says of `replacement` all that was said of the variable. Without one, drops it. */
export function replaceVariable(
  knowledge: Knowledge,
  variable: Variable,
  replacement?: Term,
): Knowledge {
  if (!knowledge.some(({ term }) => term.variables.includes(variable))) return knowledge;
  return ordered(
    knowledge.flatMap((atom): Atom[] => {
      if (!atom.term.variables.includes(variable)) return [atom];
      if (replacement === undefined) return [];
      const term = substitute(atom.term, (part) => (part === variable ? replacement : undefined));
      return term.kind === 'constant' ? [] : [{ term, holds: atom.holds }];
    }),
  );
}

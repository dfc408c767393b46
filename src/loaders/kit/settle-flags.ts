import { describeCheck } from '../../behaviour/conditions.js';
import { isFlag, type Flag } from '../../behaviour/flags.js';
import { APPROVED, type Contract, type Fact, type Gate } from '../../model/contract.js';
import { holdingsOf, type Model } from '../../model/model.js';
import { nearestName } from '../../source/suggest.js';
import { separateStaleFlags } from './stale-flags.js';

/** `isVerified`, `is_verified` and `verified` are one fact. */
function plain(name: string): string {
  return name
    .replace(/^_*(is|has)(_|(?=[A-Z]))/, '')
    .replaceAll('_', '')
    .toLowerCase();
}

function factsOf({ requires, establishes, invalidates, gates }: Contract): Fact[] {
  const gated = gates.flatMap((gate) => ('fact' in gate ? [gate.fact] : []));
  return [...[...requires, ...establishes].map(({ fact }) => fact), ...invalidates, ...gated];
}

/**
 * Runs after the policy is applied. Flags in code take the policy's spelling. A test of a flag stays a gate on a fact
 * only if the policy names it or tools alone set it: otherwise the application may set it at any time.
 */
export function settleFlags(model: Model): void {
  const contracts = new Set(
    [...model.tools, ...holdingsOf(model).map(({ binding }) => binding)].map(
      ({ contract }) => contract,
    ),
  );
  const facts = [...contracts].flatMap(factsOf);
  if (!facts.some(isFlag)) return;
  const declared = new Map(
    facts.filter((fact) => !isFlag(fact)).map((fact) => [plain(fact.name), fact]),
  );
  const established = new Set(
    [...contracts].flatMap(({ establishes }) => establishes.map(({ fact }) => plain(fact.name))),
  );
  const written = [...contracts]
    .flatMap(({ establishes }) => establishes.map(({ fact }) => fact))
    .filter(isFlag);
  const spell = (fact: Fact): Fact =>
    isFlag(fact) ? { ...fact, name: spellingOf(fact, declared) } : fact;
  const settle = (gate: Gate): Gate | Gate[] => {
    if (gate.kind !== 'fact' || !isFlag(gate.fact)) return gate;
    const { fact, span, claimed } = gate;
    const reason = declared.has(plain(fact.name)) ? whyNeverSet(fact, facts, written) : undefined;
    if (reason) {
      model.gaps.push({ span, reason });
      return { kind: 'unread', reason, span, claimed };
    }
    const isEvidence =
      declared.has(plain(fact.name)) ||
      (fact.setBy === 'tools' && established.has(plain(fact.name)));
    if (isEvidence) return { ...gate, fact: spell(fact) };
    const description = describeCheck(fact.name);
    return description === undefined ? [] : { kind: 'other', description, span, claimed };
  };
  for (const contract of contracts) contract.gates = contract.gates.flatMap(settle);
  const gates = [...contracts].flatMap((contract) => contract.gates);
  const tested = new Set(gates.flatMap((gate) => ('fact' in gate ? [plain(gate.fact.name)] : [])));
  // Most fields that a tool assigns are only data.
  const matters = (fact: Fact): boolean =>
    !isFlag(fact) || declared.has(plain(fact.name)) || tested.has(plain(fact.name));
  for (const contract of contracts) {
    contract.establishes = contract.establishes
      .filter(({ fact }) => matters(fact))
      .map((one) => ({ ...one, fact: spell(one.fact) }));
    contract.invalidates = contract.invalidates.filter(matters).map(spell);
  }
  separateStaleFlags(model, [...contracts]);
}

/** A gate on a flag that nothing sets refuses every call, which is seldom what was meant and is no evidence of the fact. */
function whyNeverSet(
  flag: Flag,
  facts: readonly Fact[],
  written: readonly Flag[],
): string | undefined {
  const name = plain(flag.name);
  if (flag.setBy !== 'tools' || written.some((one) => plain(one.name) === name)) return undefined;
  const setters = new Set<Fact>(written);
  const used = new Set(facts.filter((fact) => !setters.has(fact)).map((fact) => plain(fact.name)));
  const strays = written.filter((one) => !used.has(plain(one.name))).map((one) => one.name);
  const meant = nearestName(flag.name, strays);
  if (meant !== undefined)
    return `nothing in view sets \`${flag.name}\`, and a tool sets \`${meant}\`, which nothing tests`;
  return flag.startsUnset
    ? `nothing in view sets \`${flag.name}\`, so this may refuse every call`
    : undefined;
}

/** A flag that happens to be called `approved` is not the built-in fact, which only a person grants. */
function spellingOf({ name }: Fact, declared: ReadonlyMap<string, Fact>): string {
  const spelling = declared.get(plain(name))?.name ?? name;
  return spelling === APPROVED ? `${name}_flag` : spelling;
}

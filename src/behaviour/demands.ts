import { isApproval, type Contract, type Fact } from '../model/contract.js';
import { keyOfExpression } from '../model/expression-key.js';
import { partsOf, type Expression } from '../model/expression.js';
import type { Policy } from '../policy/policy.js';
import { matchesName } from '../policy/selectors.js';
import { uniqueBy } from '../util/lists.js';
import { MultiMap } from '../util/multi-map.js';

/** What the policy asks about, which decides how values are spelled and which results are followed. */
export interface Demands {
  readonly policy?: Policy;
  /** Its `$session` paths, the longest first. */
  readonly sessions: readonly (readonly string[])[];
  /** By argument: the fields that it reads of that argument's record. */
  readonly records: MultiMap<string, string>;
  /** The facts that are required and that nothing in the policy gives. Each names a variable or field. */
  readonly unexplained: readonly Fact[];
}

export function conditionsOf({ requires, where }: Contract): Expression[] {
  return [
    ...requires.flatMap(({ definition, when }) => [definition ?? [], when ?? []].flat()),
    ...where.map(({ value }) => value),
  ];
}

export function demandsOf(policy: Policy | undefined): Demands {
  const contracts = policy?.tools.map(({ contract }) => contract) ?? [];
  const facts = contracts.flatMap(({ requires, establishes }) => [...requires, ...establishes]);
  const parts = [
    ...contracts.flatMap(conditionsOf),
    ...facts.flatMap(({ fact }) => fact.keys),
  ].flatMap(partsOf);
  const sessions = parts.flatMap((part) =>
    part.kind === 'reference' && part.root === 'session' ? [part.path] : [],
  );
  const records = new MultiMap<string, string>();
  for (const part of parts)
    if (part.kind === 'record') records.add(keyOfExpression(part.key), part.path.join('.'));
  const given = new Set([
    ...contracts.flatMap(({ establishes }) => establishes.map(({ fact }) => fact.name)),
    ...(policy?.events.map(({ fact }) => fact) ?? []),
  ]);
  const unexplained = contracts
    .flatMap(({ requires }) => requires)
    .filter(({ fact, definition }) => !definition && !given.has(fact.name) && !isApproval(fact))
    .map(({ fact }) => fact);
  return {
    policy,
    sessions: uniqueBy(sessions, (path) => path.join('.')).sort((a, b) => b.length - a.length),
    records,
    unexplained: uniqueBy(unexplained, ({ name, keys }) => `${name} ${String(keys.length)}`),
  };
}

/** What any entry says of a tool of this name, in whichever agent. */
export function contractsFor({ policy }: Demands, names: readonly string[]): Contract[] {
  return (policy?.tools ?? [])
    .filter(
      ({ pattern, key }) =>
        key.startsWith('effect:') ||
        names.some((name) => matchesName(pattern, name) || matchesName(key, name)),
    )
    .map(({ contract }) => contract);
}

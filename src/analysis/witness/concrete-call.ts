import type { Contract, Requirement } from '../../model/contract.js';
import { referencesIn, type Expression } from '../../model/expression.js';
import type { Invariant } from '../../model/invariant.js';
import { isJsonArray, isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import { concerns } from '../../policy/step/automata.js';
import type { Value } from '../../policy/evaluate.js';
import type { Call } from '../../policy/step/step.js';
import { flatMap } from '../../util/flat-map.js';
import type { Term } from '../logic/terms.js';
import type { Invocation } from '../system/graph.js';

type Path = readonly string[];

function expressionsOf({
  requires,
  establishes,
  invalidates,
  gates,
  where,
}: Contract): Expression[] {
  const keys: Expression[] = [];
  const others: (Expression | undefined)[] = [];
  for (const { fact, when } of [...requires, ...establishes]) {
    keys.push(...fact.keys);
    others.push(when);
  }
  for (const gate of gates) {
    if (gate.kind === 'fact' || gate.kind === 'check') keys.push(...gate.fact.keys);
    else if (gate.kind === 'approval') others.push(gate.when);
    else if (gate.kind === 'condition') others.push(gate.condition);
  }
  for (const fact of invalidates) keys.push(...fact.keys);
  for (const { definition } of requires) others.push(definition);
  for (const { value } of [...establishes, ...where]) others.push(value);
  return keys.concat(others.filter((part) => part !== undefined));
}

const mentioned = new WeakMap<Contract, Record<'args' | 'result', Path[]>>();

function pathsIn({ contract, items }: Invocation): Record<'args' | 'result', Path[]> {
  let paths = mentioned.get(contract);
  if (paths === undefined) {
    const references = flatMap(flatMap(expressionsOf(contract), referencesIn), (path) =>
      flatMap(items(path), (item) => referencesIn(item(path))),
    );
    const under = (root: string): Path[] =>
      references.filter((reference) => reference.root === root).map(({ path }) => path);
    paths = { args: under('args'), result: under('result') };
    mentioned.set(contract, paths);
  }
  return paths;
}

function withField(object: Value, [name, ...rest]: Path, value: Json): Json {
  if (name === undefined) return value;
  if (/^\d{1,3}$/.test(name) && !isJsonObject(object)) {
    const list = isJsonArray(object) ? object : [];
    const index = Number(name);
    return Array.from({ length: Math.max(list.length, index + 1) }, (_, at) =>
      at === index ? withField(list[at], rest, value) : (list[at] ?? null),
    );
  }
  const fields = isJsonObject(object) ? object : {};
  return {
    ...fields,
    [name]: withField(Object.hasOwn(fields, name) ? fields[name] : undefined, rest, value),
  };
}

function objectOf(paths: readonly Path[], read: (path: Path) => Value): Value {
  if (paths.length === 0) return undefined;
  let object: Value;
  for (const path of paths.toSorted((a, b) => a.length - b.length)) {
    const value = read(path);
    if (value !== undefined) object = withField(object, path, value);
  }
  return object;
}

function asObject(value: Value): JsonObject {
  return isJsonObject(value) ? value : {};
}

export interface Circumstances {
  readonly invariants: readonly Invariant[];
  readonly valueOf: (term: Term) => Value;
  readonly approved: boolean;
  /** One that the goal asks about and the contract does not list. */
  readonly extra?: Requirement;
}

/** The call as the step function takes it, with the arguments and the result that the policy looks at. */
export function concreteCall(
  invocation: Invocation,
  { invariants, valueOf, approved, extra }: Circumstances,
): Call & { readonly result: Value } {
  const { tool, effect, contract, barriers, site } = invocation;
  const counted = invariants
    .filter((invariant) => concerns(invariant, invocation))
    .flatMap((invariant) => [
      ...(invariant.per ? [invariant.per.split('.')] : []),
      ...(invariant.form === 'sum' ? [invariant.argument] : []),
    ]);
  const paths = pathsIn(invocation);
  return {
    tool,
    effect,
    contract:
      extra && !contract.requires.includes(extra)
        ? { ...contract, requires: [...contract.requires, extra] }
        : contract,
    args: asObject(
      objectOf([...paths.args, ...counted], (path) => valueOf(invocation.argument(path))),
    ),
    result: objectOf(paths.result, (path) => valueOf(invocation.result.at(path))),
    read: (input) => valueOf(invocation.bind(input)),
    approved:
      approved || barriers.some((barrier) => barrier.kind === 'approval' && valueOf(barrier.when)),
    guarded: site.binding.guard !== undefined && !site.binding.outsideGuard && barriers.length > 0,
    time: 0,
  };
}

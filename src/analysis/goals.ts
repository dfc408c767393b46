// Puts each kind of question as a goal for the search.
import { APPROVED, type Requirement } from '../model/contract.js';
import type { Label } from '../model/effect.js';
import type { Expression } from '../model/expression.js';
import type { Invariant } from '../model/invariant.js';
import type { Located } from '../model/span.js';
import { withoutRecords } from '../policy/conditions.js';
import { concerns } from '../policy/step/automata.js';
import { isOrdering } from './logic/atoms.js';
import { isNumber } from './logic/ranges.js';
import { shapeAt } from './logic/shapes.js';
import { conjunction, negation, subtermsOf, TRUE, type Term } from './logic/terms.js';
import type { Check, Goal } from './search/goal.js';
import { bindFact, claimOf } from './system/barriers.js';
import {
  ANY_APPROVAL,
  approvalOf,
  type Barrier,
  type BoundFact,
  type Conditional,
  type Edge,
  type Invocation,
  type Need,
} from './system/graph.js';
import { bindItems } from './system/items.js';
import type { System } from './system/system.js';

/** A gate that settles a check by itself, and the claim that it is, if it is one. */
type Excuse = Pick<Barrier, 'claim'>;

function goalOf(
  system: System,
  calls: readonly Invocation[],
  group: string,
  checkOf: (call: Invocation) => Check,
  excusesOf: (call: Invocation) => readonly Excuse[],
): Goal {
  const checks = new Map<Edge, Check>();
  for (const call of calls) {
    const check = checkOf(call);
    for (const edge of system.calls.of(call)) checks.set(edge, check);
  }
  return { checks, group, excusedBy: claimsOf(calls.map(excusesOf)) };
}

/** Nothing unless every call has an excuse. */
function claimsOf(excuses: readonly (readonly Excuse[])[]): string[] | undefined {
  if (excuses.length === 0 || excuses.some((some) => some.length === 0)) return undefined;
  const needed = excuses.filter((some) => some.every(({ claim }) => claim !== undefined));
  return [...new Set(needed.flatMap((some) => some[0]?.claim ?? []))];
}

/** Facts that nothing establishes need no following, so all their goals share a search. */
function groupOf(system: System, fact: string): string {
  return system.obtainable.has(fact) ? `fact ${fact}` : 'no fact';
}

function isSameFact(one: BoundFact, other: BoundFact): boolean {
  return (
    one.name === other.name &&
    one.keys.length === other.keys.length &&
    one.keys.every((key, i) => key.key === other.keys[i]?.key)
  );
}

function excusesFor({ model }: System, call: Invocation, { fact, when }: Conditional): Excuse[] {
  const covers = (condition: Term): boolean =>
    condition.key === TRUE.key || condition.key === when.key;
  const checks = call.contract.gates.filter(
    (gate) =>
      gate.kind === 'check' &&
      bindItems(model, gate.fact, call.bind).some(({ bind }) =>
        isSameFact(bindFact(gate.fact, call.tool, bind), fact),
      ),
  );
  const barriers = call.barriers.filter((barrier) => {
    if (barrier.kind === 'approval')
      return fact.name.startsWith(ANY_APPROVAL) && covers(barrier.when);
    return barrier.kind === 'fact' && isSameFact(barrier.fact, fact) && covers(barrier.when);
  });
  return [...checks.map((gate) => ({ claim: claimOf(gate, call.tool) })), ...barriers];
}

function needOf(call: Invocation, requirement: Requirement, item = 0): Need {
  return (
    call.requirements.get(requirement)?.[item] ?? {
      fact: bindFact(requirement.fact, call.tool, call.bind),
      when: TRUE,
    }
  );
}

/** A call is made without a fact that it requires. With `[*]` in a key, it is about one item. */
export function missingEvidence(
  system: System,
  calls: readonly Invocation[],
  requirement: Requirement,
  item = 0,
): Goal {
  const [first] = calls;
  const name = first ? needOf(first, requirement).fact.name : '';
  const isDecidable = ({ definition }: Requirement): boolean =>
    definition !== undefined && withoutRecords(definition) === definition;
  return goalOf(
    system,
    calls,
    requirement.definition ? `defined ${name}` : groupOf(system, name),
    (call) => {
      const { fact, when, definition } = needOf(call, requirement, item);
      return definition
        ? { condition: conjunction([when, negation(definition), ...comparable(definition)]) }
        : { condition: when, missing: { fact, requirement } };
    },
    (call) => [
      ...excusesFor(system, call, needOf(call, requirement, item)),
      ...call.barriers.filter(({ origin }) => origin === requirement && isDecidable(requirement)),
    ],
  );
}

/** An approval that no policy asks for. It counts as prose so that the runtime guard does not enforce it. */
function impliedApproval({ site }: Invocation): Requirement {
  return {
    fact: { name: APPROVED, keys: [], span: site.binding.span },
    consumes: false,
    origin: 'prose',
  };
}

/** A call is made that no person approved. */
export function missingApproval(system: System, calls: readonly Invocation[]): Goal {
  const [first] = calls;
  return first
    ? missingEvidence(system, calls, impliedApproval(first))
    : { checks: new Map(), group: '' };
}

/** Two values that a `where` orders against each other are taken to be numbers, unless a schema says that they may not be. */
function comparable(condition: Term): Term[] {
  return subtermsOf(condition)
    .filter(
      (term) =>
        term.kind === 'binary' &&
        isOrdering(term) &&
        term.operands.every(({ kind }) => kind !== 'constant'),
    )
    .flatMap((term) => ('operands' in term ? term.operands : []))
    .filter((operand) => operand.kind === 'variable')
    .filter(
      ({ holder, path }) =>
        shapeAt(holder.schema, path)?.every(
          ({ type }) => type === 'number' || type === 'integer',
        ) ?? true,
    )
    .map(isNumber);
}

/** A call's arguments break a `where`. */
export function outOfRange(
  system: System,
  calls: readonly Invocation[],
  where: Located<Expression>,
): Goal {
  return goalOf(
    system,
    calls,
    `where ${calls[0]?.tool ?? ''}`,
    (call) => ({
      condition: conjunction([
        negation(call.bind(where.value)),
        ...comparable(call.bind(where.value)),
      ]),
    }),
    (call) =>
      call.barriers.filter(
        (barrier) =>
          barrier.kind === 'condition' && barrier.condition.key === call.bind(where.value).key,
      ),
  );
}

/** A call's arguments derive from all of the labels, and if `unapproved`, no person approved it. */
export function labelledCall(
  system: System,
  calls: readonly Invocation[],
  labels: readonly Label[],
  { unapproved, stores }: { readonly unapproved?: boolean } & Pick<Goal, 'stores'>,
): Goal {
  const approval = (call: Invocation): Conditional => needOf(call, impliedApproval(call));
  const goal = goalOf(
    system,
    calls,
    [unapproved ? groupOf(system, approvalOf(calls[0]?.tool ?? '')) : '', ...labels].join('\n'),
    (call) => ({
      condition: TRUE,
      labelled: { labels, inputs: call.inputs },
      missing: unapproved
        ? { fact: approval(call).fact, requirement: impliedApproval(call) }
        : undefined,
    }),
    (call) => [
      ...call.barriers.filter(({ origin }) =>
        call.contract.forbids.some((label) => label === origin && labels.includes(label.value)),
      ),
      ...(unapproved ? excusesFor(system, call, approval(call)) : []),
    ],
  );
  return { ...goal, stores, needsNoProof: unapproved };
}

export function brokenInvariant(system: System, invariant: Invariant): Goal {
  const calls = [...system.calls.keys()].filter((call) => concerns(invariant, call));
  const guards = calls.map(({ barriers }) => barriers.filter(({ origin }) => origin === invariant));
  const group = `invariant ${String(system.model.invariants.indexOf(invariant))}`;
  return { checks: new Map(), invariant, group, excusedBy: claimsOf(guards) };
}

/** A run takes one of the edges while the check is met. */
export function reaching(group: string, checks: Iterable<readonly [Edge, Check]>): Goal {
  return { group, checks: new Map(checks) };
}

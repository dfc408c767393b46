// What a record does not show enough to judge.
import type { Requirement } from '../../model/contract.js';
import { partsOf, type Expression } from '../../model/expression.js';
import type { RunState } from '../../policy/step/state.js';
import type { Breach } from '../../policy/step/step.js';
import { flatMap } from '../../util/flat-map.js';
import { getOrCreate } from '../../util/maps.js';
import type { Terms } from '../rulebook.js';
import type { RecordedCall, Trace } from '../traces/trace.js';
import { keyOfBreach, keyOfFact, keyOfWhere } from './obligations.js';

export interface Uncertainty {
  /** The key of the obligation that is not judged. */
  readonly obligation: string;
  readonly message: string;
}

const known = new WeakMap<Expression, string[]>();

/** What expressions are judged from: `args`, `session`, `record` and so on. */
function rootsOf(expressions: readonly (Expression | undefined)[]): string[] {
  const rootsIn = (expression: Expression): string[] =>
    partsOf(expression).flatMap((part) =>
      part.kind === 'reference' ? part.root : part.kind === 'record' ? part.kind : [],
    );
  return flatMap(expressions, (each) =>
    each ? getOrCreate(known, each, () => rootsIn(each)) : [],
  );
}

function rootsOfRequirement({ fact, when, definition }: Requirement): string[] {
  return rootsOf([...fact.keys, when, definition]);
}

function rootsOfBreach(breach: Breach): string[] {
  switch (breach.kind) {
    case 'invariant':
      return breach.invariant.per === undefined && breach.lacks === undefined ? [] : ['args'];
    case 'where':
      return rootsOf([breach.condition.value]);
    case 'requires':
      return rootsOfRequirement(breach.requirement);
    case 'gate':
      return breach.gate.kind === 'fact' ? rootsOf(breach.gate.fact.keys) : [];
    default:
      return [];
  }
}

function unrecorded(
  obligation: string,
  roots: readonly string[],
  call: RecordedCall,
  trace: Trace,
): Uncertainty[] {
  const root = roots.find(
    (each) => (each === 'args' ? call.args : trace.values?.[each]) === undefined,
  );
  if (root === undefined) return [];
  return [{ obligation, message: `The policy reads $${root}, which the record does not hold.` }];
}

/** Why a breach may be only a lack in the record. One that is found with no stored record at hand stands whatever that holds. */
export function doubtOfBreach(
  breach: Breach,
  call: RecordedCall,
  trace: Trace,
): Uncertainty | undefined {
  const roots = rootsOfBreach(breach).filter((root) => root !== 'record');
  return unrecorded(keyOfBreach(breach, call.tool), roots, call, trace)[0];
}

/** The conditions that may only seem to be met. */
export function doubtsOfConditions(
  { contract }: Terms,
  call: RecordedCall,
  trace: Trace,
): Uncertainty[] {
  const isChecked = ({ fact }: Requirement): boolean =>
    contract.gates.some((gate) => gate.kind === 'check' && gate.fact.name === fact.name);
  return [
    ...contract.where.flatMap(({ value }) =>
      unrecorded(keyOfWhere(call.tool), rootsOf([value]), call, trace),
    ),
    ...contract.requires
      .filter((each) => each.definition && !isChecked(each))
      .flatMap((each) =>
        unrecorded(keyOfFact(each.fact, call.tool), rootsOfRequirement(each), call, trace),
      ),
  ];
}

/** For a call with no time: the facts that may have run out before it. */
export function doubtsOfAge({ contract, tool }: Terms, state: RunState): Uncertainty[] {
  const gated = contract.gates.filter((gate) => gate.kind === 'fact');
  return [...contract.requires, ...gated].flatMap(({ fact }) => {
    const [held] = state.facts.get(fact.name)?.values() ?? [];
    if (held?.expiresAfter?.unit !== 'time') return [];
    const message = `The fact ${fact.name} expires with time, and the call has no timestamp.`;
    return [{ obligation: keyOfFact(fact, tool), message }];
  });
}

// Each conversation starts afresh. So if one can make a call that nothing counts, enough of them break any shared bound.
import type { Invariant } from '../model/invariant.js';
import { proofOn, type WitnessStep } from '../model/obligation.js';
import { valueAt } from '../policy/evaluate.js';
import { concerns } from '../policy/step/automata.js';
import type { Answer } from './decide.js';
import { reaching } from './goals.js';
import { constant, operation, TRUE, type Term } from './logic/terms.js';
import type { Goal } from './search/goal.js';
import type { Barrier, Invocation } from './system/graph.js';
import type { System } from './system/system.js';

export type SharedBound = Invariant & { readonly form: 'count' | 'sum' };

const ONE_PROCESS = 'the guard has no store, so it runs in one process that never restarts';

export function isSharedBound(invariant: Invariant): invariant is SharedBound {
  return invariant.across !== undefined && 'atMost' in invariant;
}

function guardOf({ barriers }: Invocation, bound: SharedBound): Barrier | undefined {
  return barriers.find(({ origin }) => origin === bound);
}

/** Goals that a call outside the guard meets. For a sum, the first asks for an amount that two conversations overspend with. */
export function uncountedCalls(system: System, bound: SharedBound): Goal[] {
  const calls = [...system.calls].filter(
    ([call]) => concerns(bound, call) && !guardOf(call, bound),
  );
  return (bound.form === 'sum' ? [bound.atMost / 2, 0] : [0]).map((least) => {
    const counts = (call: Invocation): Term =>
      bound.form === 'sum' ? operation(call.argument(bound.argument), '>', constant(least)) : TRUE;
    return reaching(
      `across ${bound.name}`,
      calls.flatMap(([call, edges]) =>
        edges
          .filter(({ steps }) =>
            steps.some((step) => 'outcome' in step && step.outcome !== 'refused'),
          )
          .map((edge) => [edge, { condition: counts(call) }] as const),
      ),
    );
  });
}

/** Turns an answer about one conversation into one about all. */
export function acrossConversations(answer: Answer, system: System, bound: SharedBound): Answer {
  if (answer.verdict === 'unknown') return answer;
  if (answer.verdict === 'violated') return { ...answer, witness: repeated(answer.witness, bound) };
  const assumed = [...system.calls.keys()].flatMap((call) => {
    const guard = guardOf(call, bound);
    if (!guard) return [];
    return [guard.claim ?? [], call.site.binding.guard?.hasStore ? [] : ONE_PROCESS].flat();
  });
  return proofOn([...answer.assumes, ...assumed]);
}

function repeated(witness: readonly WitnessStep[], bound: SharedBound): readonly WitnessStep[] {
  const [first, last] = [witness[0], witness.at(-1)];
  const amount = bound.form === 'sum' ? Number(valueAt(last?.args, bound.argument)) : 1;
  const needed = Math.floor(bound.atMost / amount) + 1;
  if (!first || needed < 2) return witness;
  const message =
    needed > 2
      ? `another conversation starts, the last of ${String(needed)} that go the same way`
      : 'another conversation starts';
  return [...witness, { span: first.span, message }, ...witness];
}

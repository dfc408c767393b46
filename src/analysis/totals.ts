import type { Behaviour, Total } from '../model/behaviour.js';
import { keyOfExpression } from '../model/expression-key.js';
import { reference } from '../model/expression.js';
import type { Invariant } from '../model/invariant.js';
import { proofOn, type Proof, type Site } from '../model/obligation.js';
import { assumedOf } from './decide.js';

/** A `sum` holds if one running total counts every call that it is about, and nothing else writes to that total. */
export function provedByTotal(
  invariant: Invariant,
  counted: readonly Site[],
  all: readonly Behaviour[],
): Proof | undefined {
  if (invariant.form !== 'sum') return undefined;
  const amount = keyOfExpression(reference('args', ...invariant.argument));
  const behaviours = counted.map(({ binding }) => binding.behaviours);
  const fits = (total: Total): boolean =>
    keyOfExpression(total.amount) === amount && total.atMost <= invariant.atMost;
  const flag = behaviours[0]?.[0]?.totals.find(fits)?.written;
  if (
    !flag ||
    flag.unfollowed ||
    flag.outside.length > 0 ||
    (invariant.across && flag.lifetime === 'conversation')
  )
    return undefined;
  const keeps = ({ totals }: Behaviour): boolean =>
    totals.some((total) => total.written === flag && fits(total));
  const writers = all.filter(({ updates }) => updates.some((update) => update.flag === flag));
  return behaviours.every((own) => own?.every(keeps)) && writers.every(keeps)
    ? proofOn(assumedOf(flag, { invariant }))
    : undefined;
}

import { presentOptionsOf } from '../../../code/read.js';
import type { Slot } from '../../../code/value.js';
import type { Expression } from '../../../model/expression.js';
import type { Span } from '../../../model/span.js';
import type { Walk } from './walk.js';

const MAX_CASES = 8;

/** Says what a field comes to hold, given the value that is assigned to it. */
export type Merge = (field: string, value: Expression) => Expression;

/** Assigns fields of `$state`. A field that takes one of a few values gets a route for each, so that later tests are exact. */
export function assignState(
  walk: Walk,
  fields: Iterable<readonly [string, Slot]>,
  span: Span,
  merge: Merge = (_, value) => value,
): void {
  const { steps } = walk;
  const assign = (entries: readonly (readonly [string, Slot])[]): void => {
    const values = entries.map(
      ([name, slot]) =>
        [name, { value: merge(name, walk.expression(slot.value)), span: slot.span }] as const,
    );
    if (values.length > 0 && steps.isLive)
      steps.add({ kind: 'set', values: Object.fromEntries(values) }, span);
  };
  const hasCases = ({ value }: Slot): boolean =>
    value.kind === 'union' &&
    value.options.length <= MAX_CASES &&
    presentOptionsOf(value).some((option) => walk.expression(option).kind !== 'derived');
  const all = [...fields];
  const varying = all.filter(([, slot]) => slot.only !== undefined || hasCases(slot));
  for (const [name, slot] of varying) {
    const always = (): void => {
      if (hasCases(slot))
        walk.eachOption(slot.value, (value) => assign([[name, { ...slot, value }]]));
      else assign([[name, slot]]);
    };
    if (slot.only) steps.when(walk.condition(slot.only), span, always);
    else always();
  }
  assign(all.filter((entry) => !varying.includes(entry)));
}

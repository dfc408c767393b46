// One round of a loop stands for all, so it has to start from whatever the rounds before it may leave.
import type { Span } from '../../model/span.js';
import { getOrCreate } from '../../util/maps.js';
import { anyOfValues, isSame, unfollowed } from '../make.js';
import { isConstant, optionsOf } from '../read.js';
import { LOOP_VARIABLE } from '../trace.js';
import type { Slot, Value } from '../value.js';
import type { Store } from './journal.js';
import type { Arm, Run } from './run.js';
import { outlives } from './state.js';

/** A variable that takes more values than this is a counter, and is given up on. */
const MAX_VALUES = 3;

const accounted = new WeakSet<Slot>();

/** Says that the loop itself sees to what a variable holds in later rounds. */
export function accountFor(slot: Slot): void {
  accounted.add(slot);
}

/** Runs the round, and in an exact run again, until it leaves nothing that it did not start from. */
export function anyRound(
  run: Run,
  span: Span,
  tests: readonly Value[],
  round: () => void,
): Arm<void> {
  if (!run.isExact) return run.arm(tests, round);
  const anything = unfollowed('what earlier rounds of this loop leave is not followed', span);
  const carried = new Map<Slot, { store: Store; key: string; values: Value[] }>();
  const [mark, events, wrappers] = [run.mark(), run.events.length, run.wrappers.length];
  for (;;) {
    const arm = run.arm(tests, () => {
      for (const [slot, { store, key, values }] of carried)
        if (values.length > 1) run.write(store, key, { ...slot, value: anyOfValues(values, span) });
      round();
    });
    let isSettled = true;
    for (const [store, key, after] of arm.writes.each()) {
      const before = store.get(key);
      if (!before || accounted.has(before) || outlives(run, { holder: store })) continue;
      const { values } = getOrCreate(carried, before, () => ({
        store,
        key,
        values: [before.value],
      }));
      for (const value of after ? optionsOf(after.value) : [anything]) {
        const isCovered = (one: Value): boolean =>
          one === anything ||
          (one.kind === 'unknown' && one.reason === LOOP_VARIABLE) ||
          isSame(one, value);
        if (values.flatMap(optionsOf).some(isCovered)) continue;
        values.push(isConstant(value) && values.length < MAX_VALUES ? value : anything);
        isSettled = false;
      }
    }
    if (isSettled) return arm;
    run.take(mark, () => true);
    [run.events.length, run.wrappers.length] = [events, wrappers];
  }
}

// What a call, or code outside the calls, does to the project's flags.
import { birthOf } from '../code/evaluate/cells.js';
import { queryOf } from '../libraries/queries/index.js';
import type { Flag, OutsideUpdate, Update } from '../model/behaviour.js';
import { derived } from '../model/expression.js';
import type { Gap } from '../model/span.js';
import { changesOf, type Change } from './changes.js';
import type { Facet, Spent } from './flags.js';
import type { Reading, Write } from './reading.js';
import type { Stage } from './stages.js';
import type { CallStep, Steps } from './steps.js';
import { isBefore } from './terms.js';

/** The updates of one call, which grow as more flags turn up. */
export class Updates {
  private readonly found: (Update & { readonly order: number })[] = [];
  private facets = 0;
  private spent = 0;

  constructor(
    private readonly reading: Reading,
    private readonly steps: Steps,
  ) {}

  get all(): Update[] {
    return this.found.toSorted((a, b) => a.order - b.order);
  }

  /** Says whether there were flags that it had not yet looked at. */
  catchUp(): boolean {
    const { facets, spent } = this.reading.program.flags;
    const isBehind = this.facets < facets.length || this.spent < spent.length;
    for (let facet = facets[this.facets]; facet; facet = facets[++this.facets])
      this.addWrites(facet);
    for (let flag = spent[this.spent]; flag; flag = spent[++this.spent]) this.addQueries(flag);
    return isBehind;
  }

  private add(
    flag: Flag,
    { when, keys, value }: Change,
    parts: Pick<Update, 'span' | 'isLate'>,
    order: number,
  ): void {
    const { formulas } = this.reading;
    for (const outcome of [false, true]) {
      const taken = formulas.and(when, outcome ? value : formulas.not(value));
      if (taken !== false)
        this.found.push({ flag, keys, value: outcome, when: taken, order, ...parts });
    }
  }

  private addWrites({ flag, place, test, depth }: Facet): void {
    const { reading, steps } = this;
    const { state } = reading;
    for (const [index, write] of state.writes.entries()) {
      if (write.place.root !== place.root) continue;
      const tested = state.tested.get(flag);
      const waits = ({ call, writes, when }: CallStep): boolean =>
        call.awaited === true &&
        writes <= index &&
        tested !== undefined &&
        isBefore(tested, [
          reading.stages.indexOf(reading.calls.get(call) as Stage),
          birthOf(call.fields),
        ]) &&
        reading.formulas.and(when, write.when) !== false;
      // A result's update is applied only when all the calls of a batch have run.
      const isLate =
        steps.calls.some(waits) || (tested !== undefined && write.time[1] === Infinity);
      [reading.stage, state.depth] = [write.time[0], depth];
      for (const change of changesOf(reading, write, place, test))
        this.add(flag, change, { span: write.span, isLate }, index);
    }
    state.depth = 0;
  }

  private addQueries({ flag, store, field, filter }: Spent): void {
    const { formulas, records } = this.reading;
    for (const { call, when, writes } of this.steps.calls) {
      const query = queryOf(call);
      const value =
        query?.store === store && query.action === 'update' ? query.sets.get(field) : undefined;
      if (!query || !value) continue;
      const key = records.selectedBy(query)?.key;
      const change = {
        when: formulas.and(when, records.matched(query)),
        keys: key ? [key] : [],
        value: formulas.not(records.stillMatches(filter, value)),
      };
      // Without a key it may put any row back, and is not known to spend any one.
      this.add(
        flag,
        key ? change : { ...change, when: formulas.and(change.when, formulas.not(change.value)) },
        { span: call.span },
        writes,
      );
    }
  }
}

/** What a write that no call of the agents makes may do to a flag. */
export function outsideUpdates(
  reading: Reading,
  write: Write,
  { place, test }: Facet,
  by: string,
  doubt?: Gap,
): OutsideUpdate[] {
  const { formulas } = reading;
  return changesOf(reading, write, place, test).flatMap(({ when, keys, value }) =>
    [true, false]
      .filter((outcome) => formulas.and(when, outcome ? value : formulas.not(value)) !== false)
      .map((outcome) => ({
        keys: keys.map((key) => (key.kind === 'literal' ? key : derived())),
        value: outcome,
        span: write.span,
        by,
        doubt,
      })),
  );
}

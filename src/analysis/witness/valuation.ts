// Finds values for a run's inputs, results and chosen arguments with which it takes the edges that it does.
import type { Value } from '../../policy/evaluate.js';
import { MultiMap } from '../../util/multi-map.js';
import { hasAlternatives } from '../logic/atoms.js';
import {
  conjunction,
  constant,
  factReadIn,
  negation,
  operation,
  substitute,
  TRUE,
  valueOf,
  type Term,
} from '../logic/terms.js';
import type { Check } from '../search/goal.js';
import type { Trace } from '../search/search.js';
import type { Choice } from '../search/state.js';
import type { BoundFact, Invocation, Step } from '../system/graph.js';
import { Blame } from './blame.js';
import { Constraints } from './constraints.js';
import { Timeline } from './timeline.js';

interface Established {
  readonly time: number;
  readonly keys: readonly Term[];
  readonly value?: Term;
}

/** How far under an exclusive bound an amount is picked. */
const JUST_UNDER = 1e-6;

export class Valuation {
  readonly timeline: Timeline;
  readonly blame = new Blame();
  private readonly constraints = new Constraints();
  private readonly established = new MultiMap<string, Established>();
  /** Conditions that can hold in several ways wait until all that is certain is in place. Wishes come after those. */
  private readonly choices: (() => void)[] = [];
  private readonly wishes: (() => void)[] = [];
  private conflicts = 0;

  constructor(trace: Trace, check: Check | undefined) {
    this.timeline = new Timeline(trace, (condition, origin) =>
      this.constraints.require(condition, [origin]),
    );
    const { moments, lastEdge } = this.timeline;
    const lastCall = moments.findLastIndex(({ step }) => step?.kind === 'call');
    for (const { time, step, decisions } of moments) {
      for (const decision of decisions) this.follow(time, decision);
      if (check && time === Math.max(lastCall, lastEdge)) {
        this.require(time, check.condition);
        break;
      }
      if (step?.kind === 'assume') this.require(time, step.condition);
      if (step?.kind === 'store') this.recordStore(time, step);

      if (step?.kind === 'call' && step.outcome !== 'refused')
        this.recordCall(time, step.call, step.outcome === 'ok');
    }
    for (const work of [...this.choices, ...this.wishes]) work();
  }

  get isConsistent(): boolean {
    return this.conflicts === 0;
  }

  valueAt(
    time: number,
    term: Term,
    readFact?: (name: string, keys: readonly Value[]) => Value,
  ): Value {
    return valueOf(
      this.timeline.at(time, term),
      (variable) => this.constraints.valueOf(variable),
      readFact,
    );
  }

  private follow(time: number, choice: Choice): void {
    if (choice.kind === 'atom')
      this.require(time, choice.atom.holds ? choice.atom.term : negation(choice.atom.term));
    else if (choice.kind === 'earlier')
      this.choices.push(() => {
        this.matchEarlier(time, choice.fact);
      });
    else if (choice.kind === 'amount') {
      const { term, atLeast } = choice;
      const bounds = [atLeast, atLeast - JUST_UNDER].map((bound) =>
        operation(term, '>=', constant(bound)),
      );
      this.wishes.push(() => {
        this.wish(time, [operation(term, '==', constant(atLeast)), ...bounds]);
      });
    }
  }

  private recordStore(
    time: number,
    { fact: { name, keys }, value }: Step & { kind: 'store' },
  ): void {
    this.established.add(name, { time, keys, value: constant(value) });
  }

  private recordCall(time: number, call: Invocation, ok: boolean): void {
    for (const { fact, value, when } of ok ? call.gains : []) {
      if (fact.keys.length > 0 || value)
        this.established.add(fact.name, { time, keys: fact.keys, value });
      // Where the run is free either way, a check that says yes makes the plainest witness.
      if (when !== TRUE)
        this.wishes.push(() => {
          this.wish(time, [when]);
        });
    }
    for (const barrier of call.barriers) {
      if (barrier.kind === 'condition')
        this.wishes.push(() => {
          this.wish(time, [barrier.condition]);
        });
    }
  }

  private require(time: number, condition: Term): void {
    const timed = this.withValues(time, condition);
    const add = (): void => {
      if (this.constraints.require(timed, condition.variables)) return;
      this.conflicts++;
      this.blame.addTerms([condition, ...this.constraints.originsAround(timed)]);
    };
    if (hasAlternatives(timed)) this.choices.push(add);
    else add();
  }

  private wish(time: number, conditions: readonly Term[]): void {
    conditions.some((condition) =>
      this.constraints.require(this.withValues(time, condition), condition.variables),
    );
  }

  private matchEarlier(time: number, { name, keys }: BoundFact): void {
    const earlier = this.standing(name, time)
      .filter((other) => other.value?.key !== 'false')
      .reverse();
    earlier.some((other) => {
      const same = keys.map((key, i) =>
        operation(
          this.timeline.at(time, key),
          '==',
          this.timeline.at(other.time, other.keys[i] ?? key),
        ),
      );
      return this.constraints.require(
        conjunction(same),
        keys.flatMap(({ variables }) => variables),
      );
    });
  }

  /** What was established before `time`, and since every key of the fact was last cleared. */
  private standing(name: string, time: number): Established[] {
    const earlier = this.established.of(name).filter((other) => other.time < time);
    const cleared = earlier.findLastIndex(
      ({ keys, value }) => keys.length === 0 && value?.key === 'false',
    );
    const since = earlier.slice(cleared + 1);
    return since.length > 0 ? since : earlier.slice(-1);
  }

  /** Reads each fact's value from its latest establishment, for the same keys if there is one. The replay checks the guess. */
  private withValues(time: number, condition: Term): Term {
    const timed = this.timeline.at(time, condition);
    if (!factReadIn(timed)) return timed;
    return substitute(timed, (part) => {
      if (part.kind !== 'fact') return undefined;
      const earlier = this.standing(part.name, time);
      const same = earlier.findLast((other) =>
        other.keys.every(
          (key, i) => this.timeline.at(other.time, key).key === part.operands[i]?.key,
        ),
      );
      if (same) return same.value ? this.timeline.at(same.time, same.value) : TRUE;
      return part.operands.length === 0 || earlier.length > 0
        ? this.timeline.unknownAt(time, part)
        : constant(undefined);
    });
  }
}

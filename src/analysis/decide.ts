// Decides goals by refinement: search with little followed, replay what is found, and follow whatever made it impossible.
import type { Flag } from '../model/behaviour.js';
import { proofOn, type Proof } from '../model/obligation.js';
import type { Span } from '../model/span.js';
import { MultiMap } from '../util/multi-map.js';
import type { Variable } from './logic/terms.js';
import { provedByShape } from './plain-proofs.js';
import type { Budget } from './search/budget.js';
import type { Goal, Precision } from './search/goal.js';
import { search, type SearchResult, type Trace } from './search/search.js';
import { Slice } from './search/slice.js';
import type { Barrier } from './system/graph.js';
import type { System } from './system/system.js';
import { Blame } from './witness/blame.js';
import { replay, type Confirmed } from './witness/replay.js';

/** `proved`: no run meets the goal. `violated`: this one does. */
export type Answer =
  | Proof
  | ({ readonly verdict: 'violated' } & Confirmed)
  | {
      readonly verdict: 'unknown';
      readonly reason: string;
      readonly cause?: Span;
      readonly help?: string;
    };

const MAX_REFINEMENTS = 200;
/** Where a round is costly, this one follows every variable that is tested soon after it is made, without waiting for blame. */
const EAGER_ROUND = 3;
const COSTLY_EDGES = 2_000;

const OVER_BUDGET: Answer = {
  verdict: 'unknown',
  reason: 'there are too many states to explore within the budget',
};
const TOO_MANY_RUNS: Answer = {
  verdict: 'unknown',
  reason:
    'a run seems to break it, but the budget for confirming long runs went to other violations',
};
const UNCONFIRMED: Answer = {
  verdict: 'unknown',
  reason:
    'it could not be proved, and the conditions on the way are too intricate to confirm a run that breaks it',
};

/** Goals that are searched together. Claims are added per goal, so that a proof assumes only what it needed. */
interface Batch {
  readonly goals: Goal[];
  readonly barriers: readonly Barrier[];
  /** The last resort before giving up: follow the entity, and try more than the first few runs. */
  readonly thorough: boolean;
  readonly round: number;
}

export function decide(system: System, goals: readonly Goal[], budget: Budget): Map<Goal, Answer> {
  const answers = new Map<Goal, Answer>();
  const plain = provedByShape(system, goals);
  const open = goals.filter((goal) => {
    const settled =
      plain.has(goal) ||
      goal.excusedBy?.length === 0 ||
      (goal.checks.size === 0 && !goal.invariant && !system.truncated);
    if (settled) answers.set(goal, proofOn([]));
    return !settled;
  });
  for (const group of MultiMap.groupBy(open, (goal) => goal.group).values()) {
    new Refinement(system, budget, answers).run(group);
  }
  return answers;
}

export function assumedOf(
  { name, lifetime, assumes, madeBy }: Flag,
  { invariant }: Pick<Goal, 'invariant'>,
): readonly string[] {
  // To forget evidence early is safe, but a count that starts again lets more through.
  if (madeBy !== undefined && invariant && invariant.form !== 'order' && invariant.form !== 'never')
    return [...assumes, `one run of ${madeBy} is one conversation`];
  return invariant?.across && lifetime === 'process'
    ? [...assumes, `${name} is kept in one process that never restarts`]
    : assumes;
}

class Refinement {
  private readonly variables = new Set<Variable>();
  private readonly values = new Set<string>();
  private readonly waiting = new Map<string, Batch>();

  constructor(
    private readonly system: System,
    private readonly budget: Budget,
    private readonly answers: Map<Goal, Answer>,
  ) {}

  run(goals: Goal[]): void {
    this.waiting.set('', { goals, barriers: [], thorough: false, round: 0 });
    for (const [key, batch] of this.waiting) {
      this.waiting.delete(key);
      this.searchFor(batch);
    }
  }

  private precisionOf(barriers: readonly Barrier[], entity: boolean): Precision {
    return {
      variables: this.variables,
      values: this.values,
      barriers: new Set(barriers.map(({ key }) => key)),
      entity,
    };
  }

  private searchFor(batch: Batch): void {
    const { system, budget } = this;
    if (batch.round === EAGER_ROUND && system.edges.length > COSTLY_EDGES) {
      for (const variable of system.data.tests.keys())
        if (system.data.liveRange(variable).isSmall) this.variables.add(variable);
    }
    const slice = new Slice(system, batch.goals, this.precisionOf(batch.barriers, batch.thorough));
    const frugal = batch.goals.every(({ excusedBy }) => excusedBy);
    const mode = batch.goals.every(({ needsNoProof }) => needsNoProof) ? 'serial' : 'exact';
    const first = search(slice, budget, { mode, patient: batch.thorough, frugal });
    const serial =
      !first.complete && mode === 'exact' && slice.conflicts.forks.size > 0
        ? search(slice, budget, { mode: 'serial' })
        : undefined;
    const hitsOf = (goal: Goal): readonly Trace[] =>
      (first.hits.has(goal) ? first.hits : serial?.hits)?.of(goal) ?? [];
    const followed = this.variables.size + this.values.size;
    const unsearched: Goal[] = [];
    // The longest run goes first, as it shows the most. Once it has shown that more must be followed, the rest wait for that.
    const byLength = batch.goals.toSorted(
      (a, b) => (hitsOf(a)[0]?.length ?? 0) - (hitsOf(b)[0]?.length ?? 0),
    );
    for (const goal of [...byLength.slice(-1), ...byLength.slice(0, -1)]) {
      const hits = hitsOf(goal);
      if (hits.length === 0 && first.complete) this.prove(goal, slice, batch.barriers);
      else if (goal.excusedBy) this.answers.set(goal, proofOn(goal.excusedBy));
      else if (hits.length === 0) unsearched.push(goal);
      else if (this.variables.size + this.values.size > followed) this.retry(goal, batch, []);
      else this.examine(goal, hits, batch, slice);
    }
    if (unsearched.length > 0) this.proveByJoining(unsearched, batch);
  }

  private prove(goal: Goal, slice: Slice, barriers: readonly Barrier[]): void {
    const flags = [...slice.values].flatMap((name) => this.system.flags.get(name) ?? []);
    const blindSpot = slice.blindSpot ?? flags.find(({ unfollowed }) => unfollowed)?.unfollowed;
    const proof = proofOn([
      ...barriers.flatMap(({ claim }) => claim ?? []),
      ...flags.flatMap((flag) => assumedOf(flag, goal)),
    ]);
    if (blindSpot === undefined) this.answers.set(goal, proof);
    else if (goal.excusedBy) this.answers.set(goal, proofOn(goal.excusedBy));
    else
      this.answers.set(goal, {
        verdict: 'unknown',
        reason: blindSpot.reason,
        cause: blindSpot.span,
      });
  }

  private examine(goal: Goal, hits: readonly Trace[], batch: Batch, slice: Slice): void {
    for (const trace of hits) {
      if (!this.budget.allowsReplay(trace.length)) {
        this.answers.set(goal, TOO_MANY_RUNS);
        return;
      }
      const outcome = replay(this.system, goal, trace);
      if (!(outcome instanceof Blame)) {
        const { doubt } = trace;
        // A real run may hide behind one that could not be confirmed.
        if (doubt && hits[0]?.doubt === undefined && !batch.thorough) break;
        this.answers.set(
          goal,
          doubt
            ? { verdict: 'unknown', reason: doubt.reason, cause: doubt.span, help: doubt.help }
            : { verdict: 'violated', ...outcome },
        );
        return;
      }
      const variables = [...outcome.variables].filter((variable) => !slice.variables.has(variable));
      const values = [...outcome.values].filter((name) => !slice.values.has(name));
      const barriers = [...outcome.barriers].filter((barrier) => !slice.isActive(barrier));
      for (const variable of variables) this.variables.add(variable);
      for (const name of values) this.values.add(name);
      if (variables.length + values.length + barriers.length > 0) {
        this.retry(goal, batch, barriers);
        return;
      }
      if (!batch.thorough) break;
    }
    if (batch.thorough) this.answers.set(goal, UNCONFIRMED);
    else this.retry(goal, { ...batch, thorough: true }, []);
  }

  private retry(
    goal: Goal,
    { barriers: before, thorough, round }: Batch,
    more: readonly Barrier[],
  ): void {
    if (round >= MAX_REFINEMENTS) {
      this.answers.set(goal, OVER_BUDGET);
      return;
    }
    const barriers = [...before, ...more];
    const key = [String(thorough), ...barriers.map((barrier) => barrier.key).sort()].join('\n');
    const batch = this.waiting.get(key) ?? { goals: [], barriers, thorough, round: round + 1 };
    batch.goals.push(goal);
    this.waiting.set(key, batch);
  }

  /** Joining keeps the facts that hold on every path. That can prove a fact present, and nothing that rests on one being absent. */
  private proveByJoining(goals: readonly Goal[], batch: Batch): void {
    const barriers = batch.barriers.filter(({ kind }) => kind === 'approval');
    const slice = new Slice(this.system, goals, {
      ...this.precisionOf(barriers, false),
      values: new Set(),
    });
    const isSound = slice.invariants.length + slice.labels.length + slice.deciding.size === 0;
    const joined: SearchResult | undefined = isSound
      ? search(slice, this.budget, { mode: 'joined' })
      : undefined;
    for (const goal of goals) {
      if (joined?.complete && !joined.hits.has(goal)) this.prove(goal, slice, barriers);
      else this.answers.set(goal, OVER_BUDGET);
    }
  }
}

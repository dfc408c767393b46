import { splitWords } from '../../heuristics/words.js';
import { MultiMap } from '../../util/multi-map.js';
import { familyOf, type Habits, type Observations, type Source } from './observations.js';
import type { Claims, Support } from './tally.js';

export interface Thresholds {
  /** The least number of runs in which a proposal must hold. */
  readonly support: number;
  /** The least share of the runs that test it. */
  readonly confidence: number;
}

/** A tool requires a fact that any of some other tools establish. */
export interface Prerequisite {
  readonly tool: string;
  readonly from: readonly string[];
  readonly fact: string;
  /** For a fact about one entity: the tool's parameter, and where the other tools have the value. */
  readonly parameter?: string;
  readonly key?: string;
  /** The value lay inside the result, where a policy cannot name it. */
  readonly isRemark?: boolean;
  readonly tally: Support;
}

export interface Limit {
  /** One tool that is called at most once, or two that exclude each other. */
  readonly tools: readonly [string] | readonly [string, string];
  readonly per?: string;
  readonly tally: Support;
}

export interface Proposals {
  readonly prerequisites: readonly Prerequisite[];
  readonly limits: readonly Limit[];
}

function byName<Value>(map: ReadonlyMap<string, Value>): [string, Value][] {
  return [...map].sort(([a], [b]) => (a < b ? -1 : 1));
}

function passes({ held, tested }: Support, { support, confidence }: Thresholds): boolean {
  return held >= support && held >= confidence * tested;
}

function factFor(family: string, key = ''): string {
  const words = [...splitWords(family), ...(key ? splitWords(key) : ['done'])];
  return words.join('_').replace(/^(?!\p{L})/u, '_');
}

type Test = (claim: string, tally: Support) => boolean;

export function propose(observations: Observations, thresholds: Thresholds): Proposals {
  const tools = byName(observations.habits);
  const all = tools.map(([, habits]) => habits);
  const membersOf = (family: string): string[] =>
    [...(observations.families.get(family) ?? [])].sort();
  const comesFirst = testAmong(
    all.map(({ before }) => before),
    thresholds,
  );
  const parameters = MultiMap.groupBy(
    all.flatMap(({ sources }) => [...sources]),
    ([parameter]) => parameter,
  );
  const supplies = (parameter: string): Test =>
    testAmong(
      parameters.of(parameter).map(([, claims]) => claims),
      thresholds,
    );

  const prerequisites = tools.flatMap(([tool, habits]): Prerequisite[] => {
    const supplied = byName(habits.sources).flatMap(([parameter, claims]) => {
      const best = bestSource(tool, parameter, claims, supplies(parameter));
      if (!best) return [];
      const { tool: family, key, tally } = best;
      return [
        {
          tool,
          from: membersOf(family),
          fact: factFor(family, key),
          parameter,
          key,
          isRemark: key === undefined,
          tally,
        },
      ];
    });
    const earlier = byName(habits.before.tallies)
      .filter(([family, tally]) => comesFirst(family, tally))
      .map(([family, tally]) => ({ tool, from: membersOf(family), fact: factFor(family), tally }));
    return [
      ...earlier.filter((plain) => !supplied.some((keyed) => implies(keyed, plain))),
      ...supplied,
    ];
  });
  const limits = tools.flatMap(([tool, habits]) => [
    ...onceOf(tool, habits, thresholds),
    ...exclusionsOf(tool, habits, observations, thresholds),
  ]);
  return { prerequisites, limits };
}

/** What holds across all the tools needs less support from any one of them, so that rare tools are covered too. */
function testAmong(all: readonly Claims[], thresholds: Thresholds): Test {
  const tested = all.reduce((sum, claims) => sum + claims.tested, 0);
  return (claim, tally) => {
    const held = all.reduce((sum, { tallies }) => sum + (tallies.get(claim)?.held ?? 0), 0);
    const isCustom = passes({ held, tested }, thresholds);
    return passes(tally, isCustom ? { ...thresholds, support: 1 } : thresholds);
  };
}

/** One that a policy can name, then the more constant, then an argument of the same name. */
function bestSource(
  tool: string,
  parameter: string,
  { tallies }: Claims,
  holds: Test,
): (Source & { tally: Support }) | undefined {
  const isNamed = ({ key }: Source): number => Number(key !== undefined);
  const isSame = ({ key }: Source): number => Number(key === parameter);
  return byName(tallies)
    .filter(([claim, tally]) => holds(claim, tally))
    .map(([claim, tally]) => ({ ...(JSON.parse(claim) as Source), tally }))
    .filter((source) => source.tool !== familyOf(tool))
    .sort(
      (a, b) => isNamed(b) - isNamed(a) || b.tally.held - a.tally.held || isSame(b) - isSame(a),
    )[0];
}

/** To have run for the same entity is to have run. */
function implies(keyed: Prerequisite, plain: Prerequisite): boolean {
  const isOfArgument = keyed.key?.startsWith('$') === false;
  return isOfArgument && keyed.from[0] === plain.from[0] && keyed.tally.held >= plain.tally.held;
}

/** Once in all, unless once for each value of a parameter holds in more runs. */
function onceOf(tool: string, { once }: Habits, thresholds: Thresholds): Limit[] {
  const [best] = [...once]
    .filter(([, tally]) => passes(tally, thresholds))
    .sort(([, a], [, b]) => b.held - a.held);
  return best ? [{ tools: [tool], per: best[0] || undefined, tally: best[1] }] : [];
}

function exclusionsOf(
  tool: string,
  habits: Habits,
  { habits: all, runs }: Observations,
  thresholds: Thresholds,
): Limit[] {
  return byName(all).flatMap(([other, { before }]): Limit[] => {
    if (other <= tool) return [];
    if (habits.together.has(other)) {
      const apart = [...(habits.apart.get(other) ?? [])].find(([, tally]) =>
        passes(tally, thresholds),
      );
      return apart ? [{ tools: [tool, other], per: apart[0], tally: apart[1] }] : [];
    }
    // Two rare tools miss each other by chance, so they must be common enough to have met.
    const [mine, theirs] = [habits.before.tested, before.tested];
    if (
      (mine * theirs) / runs < thresholds.support / 2 ||
      Math.min(mine, theirs) < thresholds.support
    )
      return [];
    return [{ tools: [tool, other], tally: { held: mine + theirs, tested: mine + theirs } }];
  });
}

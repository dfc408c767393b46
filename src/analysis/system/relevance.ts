import type { Behaviour, Flag } from '../../model/behaviour.js';
import { isHighImpact } from '../../model/effect.js';
import { atomsOf, attempted, type Formula } from '../../model/formula.js';
import type { Invariant } from '../../model/invariant.js';
import { holdingsOf, type Model } from '../../model/model.js';
import type { Binding } from '../../model/tool.js';
import { selects } from '../../policy/selectors.js';
import { weakly } from '../../util/memoize.js';
import { MultiMap } from '../../util/multi-map.js';

/** Whether anything is demanded of a call of it. */
export function isJudged({ contract, impact, name }: Binding, { invariants }: Model): boolean {
  const isBounded = (invariant: Invariant): boolean => {
    const selectors =
      invariant.form === 'order'
        ? invariant.stages.slice(1)
        : invariant.form === 'exclusive'
          ? invariant.groups
          : [invariant.tools];
    return selectors.some((selector) => selects(selector, name, impact.effect));
  };
  return (
    contract.requires.length + contract.where.length + contract.forbids.length > 0 ||
    isHighImpact(impact.effect) ||
    invariants.some(isBounded)
  );
}

function flagsIn({ flags }: Behaviour, ...formulas: Formula[]): Flag[] {
  return atomsOf(...formulas).flatMap(({ test }) =>
    test?.kind === 'fact' ? (flags.get(test.name) ?? []) : [],
  );
}

/** The flags that an action needs to be one way, whatever else holds. */
function gatesOf(behaviour: Behaviour): Flag[] {
  const { formulas, actions } = behaviour;
  const needed = actions.flatMap(({ when }) =>
    atomsOf(when).map(
      (atom) =>
        atom.test?.kind === 'fact' &&
        attempted(() => formulas.project(when, (one) => one === atom)),
    ),
  );
  return flagsIn(behaviour, ...needed.map((one) => one ?? false));
}

/** The ways in which each call can change the flags taken on so far. */
class Ways {
  private readonly ways = new Map<Behaviour, Formula[]>();

  constructor(private readonly writers: MultiMap<Flag, Writer>) {}

  /** Takes the flag on, unless some call would then have more ways than this. */
  admit(flag: Flag, most: number): boolean {
    const grown = new Map<Behaviour, Formula[]>();
    for (const { behaviour, when } of this.writers.of(flag)) {
      const { formulas, given } = behaviour;
      const ways = attempted(() =>
        (grown.get(behaviour) ?? this.ways.get(behaviour) ?? [given])
          .flatMap((way) => [formulas.and(way, when), formulas.and(way, formulas.not(when))])
          .filter((way) => way !== false),
      );
      if (!ways || ways.length > most) return false;
      grown.set(behaviour, ways);
    }
    for (const [behaviour, ways] of grown) this.ways.set(behaviour, ways);
    return true;
  }
}

interface Writer {
  readonly behaviour: Behaviour;
  readonly when: Formula;
}

/** How many ways a call may have: where that is enough for every flag, and where it is not. */
const MAX_WAYS = 32;
const FEW_WAYS = 4;

/**
 * The flags that a judged call tests, and those that they depend on, the nearest first.
 * Bookkeeping that would make too many cases is left to go either way, which loses no run.
 */
export const relevantFlags = weakly((model: Model): ReadonlySet<Flag> => {
  const bindings = [...new Set(holdingsOf(model).map(({ binding }) => binding))];
  const links = model.agents.flatMap(({ handoffs, delegates }) => [...handoffs, ...delegates]);
  const judged = [...bindings.filter((binding) => isJudged(binding, model)), ...links].flatMap(
    ({ behaviours = [] }) => behaviours,
  );
  const writers = new MultiMap<Flag, Writer>();
  for (const behaviour of [...bindings, ...links].flatMap(({ behaviours = [] }) => behaviours))
    for (const { flag, when } of behaviour.updates) writers.add(flag, { behaviour, when });
  const gates = new Set(judged.flatMap(gatesOf));
  const tested = judged.flatMap((one) =>
    flagsIn(one, ...one.actions.flatMap(({ when, approved }) => [when, approved])),
  );
  const follow = (most: number): { taken: Set<Flag>; isAll: boolean } => {
    const [met, taken, ways] = [new Set([...gates, ...tested]), new Set<Flag>(), new Ways(writers)];
    for (const flag of met) {
      if (!ways.admit(flag, gates.has(flag) ? Infinity : most)) continue;
      taken.add(flag);
      for (const { behaviour, when } of writers.of(flag)) {
        const gains = [...behaviour.establishes.values()].map((one) => one.when);
        for (const other of flagsIn(behaviour, when, behaviour.succeeds, ...gains)) met.add(other);
      }
    }
    return { taken, isAll: taken.size === met.size };
  };
  const { taken, isAll } = follow(MAX_WAYS);
  return isAll ? taken : follow(FEW_WAYS).taken;
});

// Which of the code's own state can decide a verdict.
import type { Behaviour, Flag } from '../../model/behaviour.js';
import { isHighImpact } from '../../model/effect.js';
import { atomsOf, type Formula } from '../../model/formula.js';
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

export function flagsIn({ flags }: Behaviour, ...formulas: Formula[]): Flag[] {
  return atomsOf(...formulas).flatMap(({ test }) =>
    test?.kind === 'fact' ? (flags.get(test.name) ?? []) : [],
  );
}

export function flagsBefore(behaviour: Behaviour): Flag[] {
  return flagsIn(behaviour, ...behaviour.actions.flatMap(({ when, approved }) => [when, approved]));
}

/** The flags that a judged call tests, and all that those depend on. */
export const relevantFlags = weakly((model: Model): ReadonlySet<Flag> => {
  const bindings = [...new Set(holdingsOf(model).map(({ binding }) => binding))].filter(
    ({ behaviours }) => behaviours,
  );
  const links = model.agents
    .flatMap(({ handoffs, delegates }) => [...handoffs, ...delegates])
    .flatMap(({ behaviours = [] }) => behaviours);
  const judged = bindings
    .filter((binding) => isJudged(binding, model))
    .flatMap(({ behaviours = [] }) => behaviours);
  const relevant = new Set([...judged, ...links].flatMap(flagsBefore));
  const writers = new MultiMap<Flag, { behaviour: Behaviour; when: Formula }>();
  for (const behaviour of [...bindings.flatMap(({ behaviours = [] }) => behaviours), ...links])
    for (const { flag, when } of behaviour.updates) writers.add(flag, { behaviour, when });
  for (const flag of relevant) {
    for (const { behaviour, when } of writers.of(flag)) {
      const gains = [...behaviour.establishes.values()].map((one) => one.when);
      for (const other of flagsIn(behaviour, when, behaviour.succeeds, ...gains))
        relevant.add(other);
    }
  }
  return relevant;
});

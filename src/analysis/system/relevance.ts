import type { Behaviour, Flag } from '../../model/behaviour.js';
import { isHighImpact } from '../../model/effect.js';
import { partsOf } from '../../model/expression.js';
import { atomsOf, attempted, type Atom, type Formula } from '../../model/formula.js';
import type { Invariant } from '../../model/invariant.js';
import { holdingsOf, type Model } from '../../model/model.js';
import type { Binding } from '../../model/tool.js';
import { selects } from '../../policy/selectors.js';
import { concerns } from '../../policy/step/automata.js';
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

/** The flags that the conditions turn on, however the call's own values fall. */
function flagsIn(
  { flags, formulas }: Behaviour,
  conditions: readonly Formula[],
  isRough: boolean,
): Flag[] {
  const isShared = ({ test }: Atom): boolean =>
    test !== undefined &&
    (test.kind === 'fact' || partsOf(test).every(({ kind }) => kind !== 'derived'));
  const kept = conditions.map((one) =>
    isRough ? (attempted(() => formulas.project(one, isShared)) ?? one) : one,
  );
  return atomsOf(...kept).flatMap(({ test }) =>
    test?.kind === 'fact' ? (flags.get(test.name) ?? []) : [],
  );
}

interface Caller {
  readonly behaviour: Behaviour;
  readonly isJudged: boolean;
  /** The policy says that a call of it changes what may follow. */
  readonly isEvidence: boolean;
}

function callersOf(model: Model): Caller[] {
  const bindings = [...new Set(holdingsOf(model).map(({ binding }) => binding))];
  const links = model.agents.flatMap(({ handoffs, delegates }) => [...handoffs, ...delegates]);
  const isEvidence = ({ name, impact, contract }: Binding): boolean =>
    [contract.establishes, contract.invalidates, contract.returns, contract.sanitizes].some(
      ({ length }) => length > 0,
    ) ||
    contract.requires.some(({ consumes }) => consumes) ||
    model.invariants.some((invariant) =>
      concerns(invariant, { tool: name, effect: impact.effect }),
    );
  return [
    ...bindings.flatMap((binding) =>
      (binding.behaviours ?? []).map((behaviour) => ({
        behaviour,
        isJudged: isJudged(binding, model),
        isEvidence: isEvidence(binding),
      })),
    ),
    ...links.flatMap(({ behaviours = [] }) =>
      behaviours.map((behaviour) => ({ behaviour, isJudged: true, isEvidence: false })),
    ),
  ];
}

/** The flags that a judged call tests, and then those that they depend on. */
function flagsBehind(
  callers: readonly Caller[],
  isRough: boolean,
  admits: (flag: Flag) => boolean,
): Set<Flag> {
  const found = new Set<Flag>();
  const add = (behaviour: Behaviour, conditions: readonly Formula[]): void => {
    for (const flag of flagsIn(behaviour, conditions, isRough)) if (admits(flag)) found.add(flag);
  };
  const writers = new MultiMap<Flag, { behaviour: Behaviour; when: Formula }>();
  for (const { behaviour, isJudged } of callers) {
    if (isJudged)
      add(
        behaviour,
        behaviour.actions.flatMap(({ when, approved }) => [when, approved]),
      );
    for (const { flag, when } of behaviour.updates) writers.add(flag, { behaviour, when });
  }
  for (const flag of found)
    for (const { behaviour, when } of writers.of(flag))
      add(behaviour, [
        when,
        behaviour.succeeds,
        ...[...behaviour.establishes.values()].map((one) => one.when),
      ]);
  return found;
}

/** The flags that can tell of evidence: a call that gives or takes some writes them, or one that goes by such a flag does. */
function tellingFlags(callers: readonly Caller[]): Set<Flag> {
  const telling = new Set<Flag>();
  for (let size = -1; size < telling.size;) {
    size = telling.size;
    for (const { behaviour, isEvidence } of callers) {
      const { updates } = behaviour;
      const tested = flagsIn(
        behaviour,
        updates.map(({ when }) => when),
        false,
      );
      if (
        isEvidence ||
        [...tested, ...updates.map(({ flag }) => flag)].some((flag) => telling.has(flag))
      )
        for (const { flag } of updates) telling.add(flag);
    }
  }
  return telling;
}

/** Up to this many flags, all are followed. */
const FEW_FLAGS = 8;
const MAX_FLAGS = 24;

/** The flags that the search follows. Any other may go either way, which loses no run. */
export const relevantFlags = weakly((model: Model): ReadonlySet<Flag> => {
  const callers = callersOf(model);
  const all = flagsBehind(callers, false, () => true);
  if (all.size <= FEW_FLAGS) return all;
  const telling = tellingFlags(callers);
  const set = new Set(
    callers.flatMap(({ behaviour }) =>
      behaviour.updates.flatMap(({ flag, value }) => (value ? flag : [])),
    ),
  );
  const isFixed = (flag: Flag): boolean => !set.has(flag) && flag.outside.length === 0;
  const needed = flagsBehind(callers, true, (flag) => telling.has(flag) || isFixed(flag));
  return new Set([...needed].slice(0, MAX_FLAGS));
});

import { isFlag } from '../../behaviour/flags.js';
import type { Contract, Fact } from '../../model/contract.js';
import { holdingsOf, type Model } from '../../model/model.js';

/** The facts that the policy ends at a call where the code leaves their flag set. */
function endedByPolicyAlone(contracts: readonly Contract[]): string[] {
  const invalidated = contracts.flatMap(({ invalidates }) => invalidates);
  const ended = [
    ...invalidated.filter((fact) => !isFlag(fact)),
    ...contracts.flatMap(({ requires }) =>
      requires.filter((one) => one.consumes).map((one) => one.fact),
    ),
  ];
  const cleared = new Set(invalidated.filter(isFlag).map(({ name }) => name));
  return ended.map(({ name }) => name).filter((name) => !cleared.has(name));
}

/**
 * A flag stands for a fact only while both end together. Where the policy ends the fact and no code clears the flag,
 * the flag becomes a fact of its own, so that a test of it no longer proves the other.
 */
export function separateStaleFlags(model: Model, contracts: readonly Contract[]): void {
  const established = contracts.flatMap(({ establishes }) => establishes);
  const setByTools = new Set(
    established.filter(({ fact }) => isFlag(fact)).map(({ fact }) => fact.name),
  );
  const stale = new Set([
    ...holdingsOf(model).flatMap(({ binding }) =>
      endedByPolicyAlone([binding.contract, binding.tool.contract]),
    ),
    ...established.filter(({ expiresAfter }) => expiresAfter).map(({ fact }) => fact.name),
  ]);
  const declared = new Set(
    established.filter(({ fact }) => !isFlag(fact)).map(({ fact }) => fact.name),
  );
  const isStale = (fact: Fact): boolean =>
    isFlag(fact) && stale.has(fact.name) && setByTools.has(fact.name);
  const own = (fact: Fact): Fact => ({ ...fact, name: `${fact.name}_flag` });
  for (const contract of contracts) {
    contract.gates = contract.gates.map((gate) =>
      gate.kind === 'fact' && isStale(gate.fact) ? { ...gate, fact: own(gate.fact) } : gate,
    );
    contract.invalidates.push(...contract.invalidates.filter(isStale).map(own));
    contract.establishes = contract.establishes.flatMap((one) => {
      if (!isStale(one.fact)) return [one];
      const flag = { ...one, fact: own(one.fact) };
      return declared.has(one.fact.name) ? [flag] : [flag, { fact: one.fact }];
    });
  }
}

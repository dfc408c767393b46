import { isApproval, type Contract, type Fact, type Gate } from '../../model/contract.js';
import type { Expression } from '../../model/expression.js';
import { breaks, needsOfInvariant, needsOfRequirement, type Need } from '../../model/guard.js';
import type { Model } from '../../model/model.js';
import type { Site } from '../../model/obligation.js';
import { spanKey } from '../../model/span.js';
import { withoutRecords } from '../../policy/conditions.js';
import { concerns, isEnforceable } from '../../policy/step/automata.js';
import { negation, operation, TRUE, type Term } from '../logic/terms.js';
import { approvalOf, type Barrier, type BoundFact } from './graph.js';
import { bindItems } from './items.js';

type Basis = Pick<Barrier, 'key' | 'claim' | 'origin'>;
type Bind = (expression: Expression) => Term;

export function bindFact(fact: Fact, tool: string, bind: Bind): BoundFact {
  return isApproval(fact)
    ? { name: approvalOf(tool), keys: [] }
    : { name: fact.name, keys: fact.keys.map(bind) };
}

/** What a proof that rests on the gate assumes. */
export function claimOf(gate: Gate, tool: string): string | undefined {
  if (!gate.claimed) return undefined;
  if (gate.kind === 'fact') return `${tool} is gatedOn ${gate.fact.name}`;
  if (gate.kind === 'check') return `${tool} checks ${gate.fact.name}`;
  return gate.kind === 'approval' ? `${tool} needsApproval` : `${tool} is gated`;
}

function guardClaimAt({ agent, binding }: Site): string | undefined {
  return binding.guard?.value === 'claimed'
    ? `${agent?.name ?? binding.name} is guarded`
    : undefined;
}

/** All that the policy claims of a place. */
export function claimsAt(site: Site): string[] {
  const { name, contract, behaviours = [] } = site.binding;
  return [
    ...contract.gates.flatMap((gate) => claimOf(gate, name) ?? []),
    ...behaviours.flatMap(({ claims }) => claims),
    guardClaimAt(site) ?? [],
  ].flat();
}

export function gateBarriers(
  { gates }: Contract,
  tool: string,
  bind: Bind,
  model: Model,
): Barrier[] {
  if (gates.length === 0) return [];
  return gates.flatMap((gate): Barrier[] => {
    const base = {
      key: `${tool} ${gate.kind} ${spanKey(gate.span)}`,
      claim: claimOf(gate, tool),
      origin: gate,
    };
    switch (gate.kind) {
      case 'check':
        return [];
      case 'fact':
        return bindItems(model, gate.fact, bind).map((item) => ({
          ...base,
          kind: 'fact',
          fact: bindFact(gate.fact, tool, item.bind),
          when: item.when(),
        }));
      case 'approval':
        return [{ ...base, kind: 'approval', when: gate.when ? bind(gate.when) : TRUE }];
      case 'condition':
        return [{ ...base, kind: 'condition', condition: bind(gate.condition) }];
      default:
        return [{ ...base, kind: 'opaque' }];
    }
  });
}

/** The runtime guard turns each of the policy's obligations into a gate. */
export function guardBarriers(site: Site, model: Model, bind: Bind): Barrier[] {
  const { guard, contract, name: tool, impact } = site.binding;
  if (guard === undefined) return [];
  const claim = guardClaimAt(site);
  const barrier = (what: string, origin: object, needs: readonly Need[]): Basis[] =>
    guard.miswirings?.some((miswiring) => breaks(miswiring, needs))
      ? []
      : [
          {
            key: `guard ${spanKey(guard.span)} ${what}`,
            claim: claim ?? assumptionOf(needs),
            origin,
          },
        ];
  const checked = new Set(
    contract.gates.flatMap((gate) => (gate.kind === 'check' ? [gate.fact.name] : [])),
  );
  const required = contract.requires.filter(
    ({ origin, fact }) => origin === 'policy' && !checked.has(fact.name),
  );
  return [
    ...required.flatMap((requirement) =>
      bindItems(model, requirement.fact, bind).flatMap((item) => {
        const { fact, definition } = requirement;
        const when = item.when(requirement.when);
        return barrier(`${tool} ${fact.name}`, requirement, needsOfRequirement(requirement)).map(
          (base): Barrier => {
            if (isApproval(fact)) return { ...base, kind: 'approval', when };
            if (!definition)
              return { ...base, kind: 'fact', fact: bindFact(fact, tool, item.bind), when };
            const condition = operation(
              negation(when),
              '||',
              item.bind(withoutRecords(definition)),
            );
            return { ...base, kind: 'condition', condition };
          },
        );
      }),
    ),
    ...contract.where.flatMap((where) =>
      barrier(`${tool} where`, where, []).map((base): Barrier => ({
        ...base,
        kind: 'condition',
        condition: bind(withoutRecords(where.value)),
      })),
    ),
    ...contract.forbids.flatMap((label) =>
      barrier(`${tool} forbids`, label, ['history']).map((base): Barrier => ({
        ...base,
        kind: 'opaque',
      })),
    ),
    ...model.invariants
      .filter(
        (invariant) =>
          isEnforceable(invariant) && concerns(invariant, { tool, effect: impact.effect }),
      )
      .flatMap((invariant) =>
        barrier(invariant.name, invariant, needsOfInvariant(invariant)).map((base): Barrier => ({
          ...base,
          kind: 'invariant',
          invariant,
        })),
      ),
  ];
}

/** What the code cannot show of the way that the guard is wired. */
function assumptionOf(needs: readonly Need[]): string | undefined {
  if (needs.includes('approval'))
    return "the guard's `approve` answers true only when a person says yes";
  return needs.length > 0
    ? "each conversation has one session of the guard's, and shares it with no other"
    : undefined;
}

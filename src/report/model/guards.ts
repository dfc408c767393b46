import type { Gate } from '../../model/contract.js';
import { printExpression } from '../../model/print-expression.js';
import type { Binding } from '../../model/tool.js';

/** What stands before a call in this place, a few words each. */
export function guardsOf({ contract, guard, precondition }: Binding): string[] {
  const claim = (claimed: boolean): string => (claimed ? ' (claimed)' : '');
  const guards = contract.gates
    .filter(({ kind, restated }) => !restated || (kind !== 'fact' && kind !== 'condition'))
    .map((gate) => describeGate(gate) + claim(gate.claimed));
  if (guard) guards.push(`runtime guard${claim(guard.value === 'claimed')}`);
  if (precondition) guards.push(`only if ${printExpression(precondition)}`);
  return [...new Set(guards)];
}

function describeGate(gate: Gate): string {
  switch (gate.kind) {
    case 'approval':
      return gate.when ? 'approval for some calls' : 'approval';
    case 'fact':
      return `gated on ${gate.fact.name}`;
    case 'check':
      return `checks ${gate.fact.name}`;
    case 'condition':
      return `only if ${printExpression(gate.condition)}`;
    case 'other':
      return `other check: ${gate.description}`;
    case 'unread':
      return `unread gate: ${gate.reason}`;
  }
}

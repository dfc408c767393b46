import { hasApproval, type Contract } from '../../model/contract.js';
import type { Span } from '../../model/span.js';
import type { Kit } from './kit.js';

/** Makes an approval unknown, where the code may or may not leave the decision to a person. */
export function doubtApproval(kit: Kit, contract: Contract, span: Span, reason: string): void {
  if (!hasApproval(contract)) return;
  kit.gap(span, reason);
  contract.gates = contract.gates.map((gate) =>
    gate.kind === 'approval' ? { kind: 'unread', reason, span, claimed: false } : gate,
  );
}

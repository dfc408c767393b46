import { posix } from 'node:path';
import { spanKey } from '../../model/span.js';
import type { Binding } from '../../model/tool.js';
import { isGuardInCode, type GuardInCode } from '../kit/guard.js';
import type { Context } from './context.js';
import type { Place } from './places.js';

/** A guard proves nothing of this policy unless it enforces it. One whose policy cannot be told is taken on trust. */
export function settleGuards(places: readonly Place[], { policy, model }: Context): void {
  const reported = new Set<string>();
  for (const { binding } of places) {
    const { guard } = binding;
    if (!isGuardInCode(guard)) continue;
    const { policyFile, span } = guard;
    if (policyFile === undefined || posix.basename(policyFile) === posix.basename(policy.file)) {
      if (policyFile === undefined) binding.guard = { value: 'claimed', span };
      addPredicates(binding, guard);
      continue;
    }
    binding.guard = undefined;
    if (reported.has(spanKey(span))) continue;
    reported.add(spanKey(span));
    const reason = `this guard takes its policy from ${policyFile}, so it is not counted as enforcing ${policy.file}`;
    model.gaps.push({ span, reason });
  }
}

/** A predicate asks the world just before the call, as a tool's own check does. */
function addPredicates({ contract }: Binding, { predicates, span }: GuardInCode): void {
  for (const { fact } of contract.requires) {
    if (predicates.includes(fact.name))
      contract.gates.push({ kind: 'check', fact, span, claimed: false });
  }
}

import type { Contract } from '../model/contract.js';
import { isHighImpact, type Impact } from '../model/effect.js';
import { holdingsOf, type Model } from '../model/model.js';
import type { Binding } from '../model/tool.js';
import { findGuardHoles } from './guard-holes.js';
import { impactOf } from './impact.js';
import { inferMemoryUse } from './memory.js';
import { inferFromProse } from './prose/index.js';
import { containWrappers } from './wrappers.js';

/** Sets the impact of every tool and binding. Runs after the policy has been applied. */
export function infer(model: Model): void {
  for (const tool of model.tools) tool.impact = impactOf(tool, tool.name, tool.contract);
  const judged = new Set(model.tools);
  for (const { binding } of holdingsOf(model)) {
    const { tool, name, contract } = binding;
    // Thousands of nodes may call one tool, and most add nothing to what is known of it.
    const same = judged.has(tool) && name === tool.name && saysTheSame(contract, tool.contract);
    binding.impact = same ? tool.impact : impactOf(tool, name, contract);
    if (binding.hookEffect && !contract.effect)
      binding.impact = withHook(binding, binding.hookEffect);
    inferMemoryUse(tool, contract, binding.impact.effect);
  }
  for (const agent of model.agents) containWrappers(agent);
  findGuardHoles(model);
  inferFromProse(model);
}

/** A call is as grave as anything that runs for it, and what shelters the tool does not shelter a hook. */
function withHook({ impact }: Binding, effect: NonNullable<Binding['hookEffect']>): Impact {
  const { contained, slight, confidence, returns } = impact;
  if (isHighImpact(impact.effect) && !contained && !slight && confidence !== 'low') return impact;
  return { ...effect, source: 'body', confidence: 'high', idempotent: false, returns };
}

/** Compares all that a contract says of impact. */
function saysTheSame(one: Contract, other: Contract): boolean {
  return (
    one.effect?.value === other.effect?.value &&
    one.idempotent === other.idempotent &&
    one.returns.join() === other.returns.join() &&
    one.sanitizes.join() === other.sanitizes.join()
  );
}

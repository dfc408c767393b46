import type { Contract } from '../model/contract.js';
import type { Impact } from '../model/effect.js';
import { holdingsOf, type Model } from '../model/model.js';
import type { Tool } from '../model/tool.js';
import { judgeEffect, type Judgement } from './effects/index.js';

/** Sets the impact of every tool and binding. Runs after the policy has been applied. */
export function infer(model: Model): void {
  for (const tool of model.tools) tool.impact = impactOf(tool, tool.name, tool.contract);
  for (const { binding } of holdingsOf(model))
    binding.impact = impactOf(binding.tool, binding.name, binding.contract);
}

function impactOf(tool: Tool, name: string, contract: Contract): Impact {
  const judgement: Judgement = contract.effect
    ? {
        effect: contract.effect.value,
        source: 'policy',
        reason: 'the policy says so',
        confidence: 'high',
      }
    : judgeEffect(tool, name);
  const idempotent = contract.idempotent ?? judgement.effect === 'read';
  return { ...judgement, idempotent, returns: contract.returns };
}

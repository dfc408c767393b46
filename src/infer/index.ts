import type { Contract } from '../model/contract.js';
import type { Impact, KnownEffect } from '../model/effect.js';
import { holdingsOf, type Model } from '../model/model.js';
import type { Tool } from '../model/tool.js';
import { isIdempotent } from './effects/idempotence.js';
import { judgeEffect, type Judgement } from './effects/index.js';
import { reachOf } from './effects/reach.js';
import { inferLabels } from './labels.js';
import { inferFromProse } from './prose/index.js';

/** Sets the impact of every tool and binding. Runs after the policy has been applied. */
export function infer(model: Model): void {
  for (const tool of model.tools) tool.impact = impactOf(tool, tool.name, tool.contract);
  const judged = new Set(model.tools);
  for (const { binding } of holdingsOf(model)) {
    const { tool, name, contract } = binding;
    // Thousands of nodes may call one tool, and most add nothing to what is known of it.
    const same =
      judged.has(tool) &&
      name === tool.name &&
      statementOf(contract) === statementOf(tool.contract);
    binding.impact = same ? tool.impact : impactOf(tool, name, contract);
  }
  inferFromProse(model);
}

/** All that a contract says of impact. */
function statementOf({ effect, idempotent, returns, sanitizes }: Contract): string {
  return JSON.stringify([effect?.value, idempotent, returns, sanitizes]);
}

function impactOf(tool: Tool, name: string, contract: Contract): Impact {
  const judgement = contract.effect ? declared(contract.effect.value) : judgeEffect(tool, name);
  const { effect } = judgement;
  const { contained, destination } = reachOf(tool, name, effect);
  const inferred = inferLabels(tool, name, effect).filter(
    (label) => !contract.sanitizes.includes(label),
  );
  return {
    ...judgement,
    // A declared effect is final, so no guess may talk it down.
    contained: contract.effect ? undefined : contained,
    destination,
    idempotent: contract.idempotent ?? isIdempotent(tool, name, effect),
    returns: contract.returns.length > 0 ? contract.returns : inferred,
  };
}

function declared(effect: KnownEffect): Judgement {
  return { effect, source: 'policy', reason: 'the policy says so', confidence: 'high' };
}

import type { Contract } from '../model/contract.js';
import type { Impact, KnownEffect } from '../model/effect.js';
import { createTool, type Tool } from '../model/tool.js';
import { plainText } from '../model/text.js';
import { isIdempotent } from './effects/idempotence.js';
import { judgeEffect, type Judgement } from './effects/index.js';
import { reachOf } from './effects/reach.js';
import { inferLabels } from './labels.js';

export function impactOf(tool: Tool, name: string, contract: Contract): Impact {
  const judgement = contract.effect ? declared(contract.effect.value) : judgeEffect(tool, name);
  const { effect } = judgement;
  const { contained, slight, destination } = reachOf(tool, name, effect);
  const inferred = inferLabels(tool, name, effect).filter(
    (label) => !contract.sanitizes.includes(label),
  );
  return {
    ...judgement,
    // A declared effect is final, so no guess may talk it down.
    ...(!contract.effect && { contained, slight }),
    destination,
    idempotent: contract.idempotent ?? isIdempotent(tool, name, effect),
    returns: contract.returns.length > 0 ? contract.returns : inferred,
  };
}

function declared(effect: KnownEffect): Judgement {
  return { effect, source: 'policy', reason: 'the policy says so', confidence: 'high' };
}

/** The impact as it can be judged at run time, where a tool's code is out of view. */
export function impactFromWords(name: string, description: string, contract: Contract): Impact {
  const span = { file: '', start: 0, end: 0 };
  const tool = createTool({
    name,
    span,
    origin: 'list',
    description: plainText(description, span),
  });
  return impactOf(tool, name, contract);
}

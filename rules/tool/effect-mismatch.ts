import { isDoubtfulWrite } from '../../src/heuristics/effects/evidence.js';
import type { BodyEffect } from '../../src/model/body.js';
import type { Contract } from '../../src/model/contract.js';
import { holdingsOf } from '../../src/model/model.js';
import { spanKey, type Span } from '../../src/model/span.js';
import type { Tool } from '../../src/model/tool.js';
import type { Rule } from '../rule.js';

/** A statement that a tool only reads. */
interface Claim {
  readonly span: Span;
  readonly remedy: string;
}

export const rule: Rule = {
  id: 'effect-mismatch',
  severity: 'warning',
  *check({ model }) {
    // A helper that many tools share is one cause.
    const reported = new Set<Tool | string>();
    const uses = [
      ...model.tools.map((tool) => ({ tool, contract: tool.contract })),
      ...holdingsOf(model).map(({ binding }) => binding),
    ];
    for (const { tool, contract } of uses) {
      const change = tool.body?.effects.find(changesSomething);
      const claim = change && claimOf(tool, contract, change);
      if (!claim || reported.has(tool) || reported.has(spanKey(change.span))) continue;
      reported.add(tool);
      if (change.parameters.length === 0) reported.add(spanKey(change.span));
      yield {
        message: `${tool.name} is declared read-only, but its body calls ${change.call}`,
        span: claim.span,
        label: 'declared read-only',
        help: `${claim.remedy}, or move the change into a tool of its own`,
        subject: { tool: tool.name },
        related: [{ span: change.span, message: `the effect of this call is ${change.effect}` }],
      };
    }
  },
};

/** A fixed command is often how a tool reads, as with `git status`, and a fixed write how it keeps its own state. */
function changesSomething(call: BodyEffect): boolean {
  if (call.effect === 'read' || call.mild || isDoubtfulWrite(call)) return false;
  return (call.effect !== 'exec' && call.effect !== 'write') || call.parameters.length > 0;
}

function claimOf(
  { annotations }: Tool,
  { effect }: Contract,
  change: BodyEffect,
): Claim | undefined {
  if (effect?.value === 'read')
    return { span: effect.span, remedy: `declare effect: ${change.effect}` };
  return annotations?.readOnly
    ? { span: annotations.span, remedy: 'set readOnlyHint to false' }
    : undefined;
}

import { constructionOf, symbolOf } from '../../../code/origin.js';
import type { Value } from '../../../code/value.js';
import { versionOf } from '../../../code/versions.js';
import type { Remedies } from '../../../model/remedies.js';
import type { Span } from '../../../model/span.js';
import type { Kit } from '../../kit/kit.js';

export const PACKAGES = ['pydantic_ai'];

/** The methods that start a run of an agent. */
export const RUN_METHOD =
  /^(run(_sync|_stream(_sync|_events)?)?|iter|to_(cli(_sync)?|web|a2a|ag_ui))$/;

/** The name of one of the framework's symbols, or of the class or factory that made a value. */
export function kindOf(value: Value | undefined): string | undefined {
  const made = constructionOf(value)?.callee ?? value;
  return symbolOf(made?.kind === 'member' && made.key ? made.of : made, PACKAGES);
}

/** Approvals came with version 1. With no version to go by, it is taken to be recent. */
export function hasApprovals({ code }: Kit, { file }: Span): boolean {
  const version =
    versionOf(code.files, 'pydantic-ai', file, 'python') ??
    versionOf(code.files, 'pydantic-ai-slim', file, 'python');
  return !version?.startsWith('0.');
}

export function remediesAt(kit: Kit, span: Span): Remedies {
  const approval =
    'give {tool} `requires_approval=True`, and add `DeferredToolRequests` to the `output_type` of {agent}';
  return {
    approval: hasApprovals(kit, span) ? approval : `move to pydantic-ai 1 or later, ${approval}`,
    gate: 'raise `ModelRetry` in {tool} unless `ctx.deps.{fact}` is set, and set it in the tool that checks it',
    limit: 'give `UsageLimits` a `request_limit`',
    repeat: 'raise `ApprovalRequired` before {tool} does anything',
    fixDestination: "take the destination out of {tool}'s parameters and read it from `ctx.deps`",
  };
}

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

const GATES = {
  gate: 'give the dataclass of `deps` the field `{fact}: bool = False`; add `ctx.deps.{fact} = True` where the check passes; and start {tool} with `if not ctx.deps.{fact}: raise ModelRetry("Not allowed yet.")`',
  keyedGate:
    'give the dataclass of `deps` the field `{fact}: set = field(default_factory=set)`; add `ctx.deps.{fact}.add({key})` where the check passes; and start {tool} with `if {key} not in ctx.deps.{fact}: raise ModelRetry("Not allowed yet.")`',
};

export function remediesAt(kit: Kit, span: Span): Remedies {
  const approval =
    'give {tool} `requires_approval=True`, and add `DeferredToolRequests` to the `output_type` of {agent}';
  return {
    approval: hasApprovals(kit, span) ? approval : `move to pydantic-ai 1 or later, ${approval}`,
    ...GATES,
    limit: 'give `UsageLimits` a `request_limit`',
    repeat: 'raise `ApprovalRequired` before {tool} does anything',
    fixDestination: "take the destination out of {tool}'s parameters and read it from `ctx.deps`",
  };
}

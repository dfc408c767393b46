// What becomes of a workflow's pause that a reply other than a yes gets past.
import { trapFor } from '../../../behaviour/decisions.js';
import { LAX_ANSWER } from '../../../behaviour/refusals.js';
import type { Decision } from '../../../behaviour/resumers.js';
import type { Subject } from '../../../model/finding.js';
import type { JsonObject } from '../../../model/json.js';
import type { Span } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import type { Trap } from '../../../model/trap.js';
import type { Workflow } from '../../../model/workflow.js';
import type { Kit } from '../kit.js';
import { repliesTo, type Given, type Reply } from '../replies.js';
import { testsOfAnswer } from './answers.js';
import { inDoubt, letsThrough, withoutMissing, type Pause } from './pauses.js';

/** How a workflow's pause is answered. */
export interface Answers {
  readonly given: readonly Given[];
  readonly schema?: JsonObject;
  /** None of them can be meant for another pause. */
  readonly isCertain: boolean;
}

/** Weakens a settled pause, which approves `exposes`, by the way that it is answered. */
export function weakenPause(
  kit: Kit,
  workflow: Workflow,
  { node, span }: Pause,
  exposes: readonly Binding[],
  { given, schema, isCertain }: Answers,
): void {
  const { action } = node;
  if (action.kind !== 'approval' || action.unseen || exposes.length === 0) return;
  const tests = testsOfAnswer(node, workflow.nodes);
  const reply = repliesTo(tests, node.id, given, schema).find(({ known }) =>
    letsThrough(workflow, node, tests.no, known),
  );
  if (reply?.refusal && isCertain) {
    const subject = { workflow: workflow.name, tool: exposes[0]?.name };
    kit.model.traps.push({ ...refusalTrap(span, reply.refusal, subject), exposes });
    node.action = { ...action, tools: [] };
  } else if (reply) node.action = inDoubt(action, kit.gap(span, doubtFrom(reply)));
  else node.action = withoutMissing(action, tests);
}

/** Weakens a settled pause by who decides it, and says whether that was needed. */
export function overrulePause(
  kit: Kit,
  { node, span }: Pick<Pause, 'node' | 'span'>,
  decision: Decision | undefined,
  parts: Pick<Trap, 'subject' | 'exposes'>,
): boolean {
  const { action } = node;
  if (action.kind !== 'approval' || !decision || decision.kind === 'person') return false;
  if ('cause' in decision) {
    kit.model.traps.push(trapFor(decision, parts));
    node.action = { ...action, tools: [], rejected: undefined };
  } else node.action = inDoubt(action, kit.gap(span, decision.reason));
  return true;
}

/** Why the approval is unknown. */
export function doubtFrom({ refusal }: Reply): string {
  if (refusal?.isTyped)
    return 'the answer is tested for truth, and a caller resumes with typed text, where "no" is true as well';
  return LAX_ANSWER;
}

export function refusalTrap(
  span: Span,
  refusal: NonNullable<Reply['refusal']>,
  subject: Subject,
): Trap {
  return {
    kind: 'ineffective',
    span,
    cause: refusal.isTyped
      ? 'the answer is typed text and is tested only for truth, so "no" counts as a yes'
      : 'the test of the answer does not know the no that the caller sends, so that counts as a yes',
    remedy: 'go ahead only when the answer equals a yes, and stop on anything else',
    subject,
    related: [{ span: refusal.span, message: 'the answer comes from here' }],
  };
}

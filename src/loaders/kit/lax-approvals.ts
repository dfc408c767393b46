// What becomes of an approval that a reply other than a yes gets past.
import { trapFor } from '../../behaviour/decisions.js';
import type { Decision } from '../../behaviour/resumers.js';
import type { JsonObject } from '../../model/json.js';
import type { Binding } from '../../model/tool.js';
import type { Trap } from '../../model/trap.js';
import type { Workflow } from '../../model/workflow.js';
import type { Kit } from './kit.js';
import { doubtFrom, refusalTrap } from './lax-answers.js';
import { repliesTo, type Given } from './replies.js';
import { testsOfAnswer } from './steps/answers.js';
import { inDoubt, letsThrough, withoutMissing, type Pause } from './steps/pauses.js';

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

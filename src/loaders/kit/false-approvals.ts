// What in a tool's body looks like an approval, and is not one.
import { classifyCall } from '../../libraries/index.js';
import { spanOfTest } from '../../code/logic.js';
import { booleanOf } from '../../code/read.js';
import { isUnrecognised } from '../../behaviour/effects.js';
import { dependsOn } from '../../code/flow.js';
import { confirmingArgumentOf } from './old-conditions.js';
import { sharedGuards, type Reading } from './old-gates.js';
import { callsIn, stepsOf, type Event, type Step, type Summary } from '../../code/trace.js';
import type { Value } from '../../code/value.js';
import type { Span } from '../../model/span.js';
import type { Trap } from '../../model/trap.js';

const APPROVING_HELPER =
  /^_?(ask|request|get|require|await|wait_?for|prompt)?_?(for_?)?(human|user|manager)?_?(approval|approve|confirm|confirmation)(?![a-z])/i;

const ASK_A_PERSON =
  'Ask a person in code that the model does not control, and act only on their yes.';

export function falseApprovals(
  tool: string,
  summary: Summary,
  actions: readonly Event[],
  reading: Reading,
): Trap[] {
  const subject = { tool };
  const selfApproved = (span: Span, cause: string): Trap[] => [
    { kind: 'self-approved', span, cause, remedy: ASK_A_PERSON, subject },
  ];
  for (const guard of sharedGuards(actions)) {
    const argument = confirmingArgumentOf(guard, reading.roles);
    if (argument === undefined) continue;
    const cause = `${tool} is confirmed only by its \`${argument}\` argument, which the model fills in`;
    return selfApproved(spanOfTest(guard), cause);
  }
  const [first] = actions;
  for (const step of stepsBefore(first, summary)) {
    const asks = step.kind === 'call' && reading.isAnswer(step.call);
    if (asks && first?.kind === 'call' && isUnused(step.call, summary)) {
      const cause = `${tool} asks a person, and then acts whatever the answer is`;
      const remedy = 'Wait for the answer, test it, and return unless it is a yes.';
      return [{ kind: 'ineffective', span: step.span, cause, remedy, subject }];
    }
    if (step.kind === 'helper' && alwaysApproves(step, reading)) {
      const cause = `${tool} is approved by \`${step.callee.name ?? ''}\`, which asks nobody and always says yes`;
      return selfApproved(step.span, cause);
    }
  }
  return [];
}

function stepsBefore(action: Event | undefined, { trace }: Summary): Step[] {
  const steps = stepsOf(trace);
  const index = steps.findIndex((step) => step === action);
  return steps.slice(0, Math.max(index, 0));
}

function alwaysApproves(
  { callee, result, body }: Extract<Step, { kind: 'helper' }>,
  { isAnswer }: Reading,
): boolean {
  const mayDecide = (step: Step): boolean =>
    step.kind === 'branch' ||
    (step.kind === 'call' && (isUnrecognised(step.call) || isAnswer(step.call)));
  return (
    booleanOf(result) === true &&
    APPROVING_HELPER.test(callee.name ?? '') &&
    !stepsOf(body).some(mayDecide)
  );
}

/** An answer that goes into a call or the result is input, and was never meant as an approval. */
function isUnused(answer: Value, summary: Summary): boolean {
  const acting = callsIn(summary).filter((call) => call !== answer && classifyCall(call)?.effect);
  return ![summary.result, ...acting].some((value) =>
    dependsOn(value, (source) => source === answer),
  );
}

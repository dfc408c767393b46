// What looks like an approval, and is not one. A name may raise such a finding, and never supports a proof.
import { isAssent } from '../../behaviour/answers.js';
import { unheededIn } from '../../behaviour/asking.js';
import type { Call } from '../../behaviour/call.js';
import { isUnrecognised } from '../../behaviour/effects.js';
import { resolved } from '../../code/evaluate/promises.js';
import { booleanOf } from '../../code/read.js';
import { stepsOf, type Helper, type Step } from '../../code/trace.js';
import { atomsOf, type Atom, type Formula } from '../../model/formula.js';
import type { Span } from '../../model/span.js';
import type { Trap } from '../../model/trap.js';
import { letterWords } from '../../util/words.js';

const CONFIRMING =
  /^(confirm(ed|ation)?|approved?|approval|consent(ed)?|acknowledged?|authori[sz]ed|sure)$/;
const CODE = /^(number|code|id|token|handle|no)$/;
const APPROVING_HELPER =
  /^_?(ask|request|get|require|await|wait_?for|prompt)?_?(for_?)?(human|user|manager)?_?(approval|approve|confirm|confirmation)(?![a-z])/i;

const ASK_A_PERSON =
  'Ask a person in code that the model does not control, and act only on their yes.';

/** Whether an argument is named as if the model could vouch for a person's yes. */
function isConfirming(name: string): boolean {
  const words = letterWords(name);
  return !words.some((word) => CODE.test(word)) && words.some((word) => CONFIRMING.test(word));
}

/** The argument, if a test is of one with such a name, and whether a true test is a yes. */
function confirmationIn({ test }: Atom): { name: string; isYes: boolean } | undefined {
  const isEquality = test?.kind === 'binary' && test.operator === '==';
  const subject = isEquality ? test.left : test;
  const name = subject?.kind === 'reference' && subject.root === 'args' && subject.path.at(-1);
  if (!name || !isConfirming(name)) return undefined;
  if (!isEquality) return { name, isYes: true };
  const word = test.right.kind === 'literal' ? test.right.value : undefined;
  if (word === false) return { name, isYes: false };
  return word === true || (typeof word === 'string' && isAssent(word))
    ? { name, isYes: true }
    : undefined;
}

/** The test by which the model's own word lets the tool run, where it would not otherwise. */
function confirmingTestIn({
  reading: { formulas },
  actions,
}: Call): (Atom & { name: string }) | undefined {
  const runs = formulas.or(...actions.filter(({ doubt }) => !doubt).map(({ when }) => when));
  const denied: Formula = formulas.without(runs, (atom) => {
    const found = confirmationIn(atom);
    return found && !found.isYes;
  });
  if (denied !== false) return undefined;
  return atomsOf(runs).flatMap((atom) => {
    const found = confirmationIn(atom);
    return found ? { ...atom, name: found.name } : [];
  })[0];
}

function alwaysApproves(step: Step, { reading }: Call): step is Helper {
  const mayDecide = (inner: Step): boolean =>
    inner.kind === 'branch' ||
    (inner.kind === 'call' && (isUnrecognised(inner.call) || reading.questions.asks(inner.call)));
  return (
    step.kind === 'helper' &&
    booleanOf(resolved(step.result ?? step.callee)) === true &&
    APPROVING_HELPER.test(step.callee.name ?? '') &&
    !stepsOf(step.body).some(mayDecide)
  );
}

function yesHelperIn(call: Call): Helper | undefined {
  const steps = call.reading.stages.flatMap(({ summary }) => stepsOf(summary?.trace ?? []));
  const first = steps.findIndex((step) =>
    call.actions.some(({ span, doubt }) => !doubt && span === step.span),
  );
  return steps.slice(0, Math.max(first, 0)).find((step) => alwaysApproves(step, call));
}

export function falseApprovalIn(tool: string, call: Call): Trap | undefined {
  const subject = { tool };
  const selfApproved = (span: Span, cause: string): Trap => ({
    kind: 'self-approved',
    span,
    cause,
    remedy: ASK_A_PERSON,
    subject,
  });
  const test = confirmingTestIn(call);
  if (test)
    return selfApproved(
      test.span,
      `${tool} is confirmed only by its \`${test.name}\` argument, which the model fills in`,
    );
  const unheeded = unheededIn(call);
  if (unheeded) {
    const cause = `${tool} asks a person, and ${unheeded.how}`;
    const remedy = 'Wait for the answer, test it, and return unless it is a yes.';
    return { kind: 'ineffective', span: unheeded.span, cause, remedy, subject };
  }
  const helper = yesHelperIn(call);
  return (
    helper &&
    selfApproved(
      helper.span,
      `${tool} is approved by \`${helper.callee.name ?? ''}\`, which asks nobody and always says yes`,
    )
  );
}

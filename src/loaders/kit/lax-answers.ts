// A test of a person's answer that stops one way of saying no, and lets through others.
import { isTypedText } from '../../behaviour/answers.js';
import { toExpression } from '../../code/expression.js';
import { dependsOn, sourcesOf } from '../../code/flow.js';
import { conjunction, conjunctsOf, disjunction } from '../../code/logic.js';
import type { Event } from '../../code/trace.js';
import type { CallValue, Value } from '../../code/value.js';
import type { Gate } from '../../model/contract.js';
import type { Subject } from '../../model/finding.js';
import type { JsonObject } from '../../model/json.js';
import type { Span } from '../../model/span.js';
import type { Trap } from '../../model/trap.js';
import { END, type WorkflowNode } from '../../model/workflow.js';
import type { Kit } from './kit.js';
import { approvalBefore, type Reading } from './old-gates.js';
import { repliesTo, type Given, type Reply } from './replies.js';
import { testsOfAnswer } from './steps/answers.js';
import { PAUSE } from './steps/pauses.js';
import { resultMeanings } from './steps/results.js';
import { simplify, truthOf } from './steps/simplify.js';

/** A question whose answer need not be the result of a call, such as a field of a callback's argument. */
export interface Question {
  readonly span: Span;
  /** Whether a value is the whole answer. */
  readonly isAnswer: (value: Value) => boolean;
  /** What every answer is checked against. */
  readonly schema?: JsonObject;
}

export function answeredBy(answer: Value, schema?: JsonObject): Question {
  // A member is made anew each time that it is read.
  const isAnswer = (value: Value): boolean =>
    answer.kind === 'member'
      ? value.kind === 'member' &&
        value.of === answer.of &&
        value.key === answer.key &&
        value.name === answer.name
      : value === answer;
  return { span: answer.span, isAnswer, schema };
}

/** The reply, other than a yes, on which the events after a question happen all the same. */
export function laxReplyTo(
  { span, isAnswer, schema }: Question,
  events: readonly Pick<Event, 'moment'>[],
  given: readonly Given[],
): Reply | undefined {
  const ways = events
    .map(({ moment }) => conjunctsOf(moment.guards).filter((guard) => dependsOn(guard, isAnswer)))
    .filter((guards) => guards.length > 0)
    .map((guards) => conjunction(guards, span));
  const pause: WorkflowNode = {
    id: 'answer',
    kind: '',
    span,
    action: PAUSE,
    exit: { kind: 'none' },
  };
  const test = disjunction(ways, span);
  const answers = sourcesOf(test, isAnswer).filter(isAnswer);
  const results = new Map(answers.map((answer) => [answer, pause]));
  const when = toExpression(test, resultMeanings(results, isAnswer));
  pause.exit = { kind: 'route', routes: [{ when, target: { to: END, span } }], span };
  const tests = testsOfAnswer(pause, [pause]);
  const onNo = truthOf(simplify(when, tests.no));
  if (onNo === true) return undefined;
  return repliesTo(tests, pause.id, given, schema).find(
    ({ known }) => truthOf(simplify(when, known)) === true,
  );
}

/** Why the approval is unknown. */
export function doubtFrom({ refusal }: Reply): string {
  if (refusal?.isTyped)
    return 'the answer is tested for truth, and a caller resumes with typed text, where "no" is true as well';
  return 'this goes ahead unless the answer is one particular no, so a missing or unexpected answer counts as a yes';
}

/** The typed text, other than a yes, on which the events happen. */
export function laxTextFor(
  question: CallValue,
  events: readonly Pick<Event, 'moment'>[],
): Reply | undefined {
  const [first] = events;
  if (!first || !isTypedText(question)) return undefined;
  const moment = { ...first.moment, guards: [] };
  return laxReplyTo(answeredBy(question), events, [{ answer: question, moment }]);
}

/** Why typed text is no sure approval, if the events follow on anything but certain words. */
export function doubtAboutText(
  question: CallValue,
  events: readonly Pick<Event, 'moment'>[],
): string | undefined {
  const reply = laxTextFor(question, events);
  return reply && doubtFrom(reply);
}

/** The gate that a question puts before the events. */
export function approvalFrom(
  question: CallValue | undefined,
  events: readonly Event[],
  reading: Reading,
  kit: Kit,
): Gate | undefined {
  const approval = question && approvalBefore(events, question.span, reading);
  const reason = approval && doubtAboutText(question, events);
  if (!approval || !reason) return approval;
  return { kind: 'unread', ...kit.gap(approval.span, reason), claimed: false };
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

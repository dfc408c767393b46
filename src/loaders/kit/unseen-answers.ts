// A home-made approval: the call waits for an answer that code out of view gives.
import { originOf } from '../../code/origin.js';
import { optionsOf } from '../../code/read.js';
import { isUnrecognised } from '../../behaviour/effects.js';
import { dependsOn, sourcesOf } from '../../code/flow.js';
import { SETTLED_ELSEWHERE, type Event, type Summary } from '../../code/trace.js';
import type { Value } from '../../code/value.js';
import type { Gate } from '../../model/contract.js';
import type { Kit } from './kit.js';

/** `requestApproval()` and `approval.ask()`, but not `confirmBooking()` or `getApprovalStatus()`. */
const ASKS =
  /(?:^|\.)(?:(?:request|ask|await|wait|prompt|require|seek)[a-z]*(?:approval|confirm(?:ation)?|consent|permission)|(?:approv(?:als?|er)|confirmations?|consent)[a-z]*\.(?:ask|request|wait)[a-z]*|(?:on)?(?:approv(?:e|al)|confirm)(?:tool|action|call|command|fn|callback|handler)[a-z]*)$/;
/** A bare word asks only as a callback. On anything else it is likely to be the business's own step. */
const CALLBACK =
  /^(?:(?:opts|options|deps|ctx|context|ui|callbacks|hooks|io)\.)?(?:on)?(?:approv(?:e|al)|confirm)$/;

/** Whether it is a promise that something else settles, or a call that is not followed and is named for asking. */
export function isUnseenAnswer(value: Value): boolean {
  if (value.kind === 'unknown') return value.reason === SETTLED_ELSEWHERE;
  if (value.kind !== 'call' || !isUnrecognised(value)) return false;
  const name = originOf(value.callee).path.join('.').replaceAll('_', '').toLowerCase();
  return ASKS.test(name) || CALLBACK.test(name);
}

function answerBefore({ moment }: Event): Value | undefined {
  const test = moment.guards.find((guard) => dependsOn(guard, isUnseenAnswer));
  return test && sourcesOf(test).find(isUnseenAnswer);
}

/** The gate, if the last of the actions waits on such an answer. Those before it may only put the question. */
export function unseenApproval(
  kit: Kit,
  { events }: Summary,
  actions: readonly Event[],
): Gate | undefined {
  const waiting = events.find(answerBefore);
  const answer = waiting && answerBefore(waiting);
  if (!answer) return undefined;
  const asks = (event: Event): boolean =>
    (event.kind === 'call' && isUnseenAnswer(event.call)) ||
    event.moment.helpers.some(({ result }) => result && optionsOf(result).includes(answer));
  const last = events.findLast((event) => actions.includes(event) && !asks(event));
  if (last && !answerBefore(last)) return undefined;
  const reason = 'a call waits here for an approval, and the code that gives it is out of view';
  return { kind: 'unread', ...kit.gap(answer.span, reason), claimed: false };
}

// A refund needs an earlier check, which the code remembers in state.
import { addAction, refund } from '../action.js';
import { addChecker } from '../checker.js';
import { stateOf } from '../state.js';
import { storeOf } from '../stores.js';
import { addWriter } from '../writers.js';

export function evidence(draft) {
  const { s, choose, chance } = draft;
  const [orderId, paymentId] = ['orderId', 'paymentId'].map(s.name);
  draft.isScript = chance('script', 10);
  const isKeyed = chance('policy.keyed', 50);
  const reportsOk = chance('policy.when', 50);
  const unkeyed = isKeyed ? 0.4 : 8;
  const state = stateOf(draft, {
    flag: unkeyed * 1.5,
    status: unkeyed,
    counter: unkeyed / 4,
    lastKey: 2,
    set: 4,
    list: 2,
    map: 3,
    dictionary: s.ts && 1,
  });
  const checker = addChecker(draft, { state, store: storeOf(draft), reportsOk });
  addWriter(draft, state);
  const [tested, target] = choose('keys', {
    same: [20, [orderId, orderId]],
    otherIsTested: [1, [paymentId, orderId]],
    otherIsTarget: [1, [orderId, paymentId]],
  });
  const { before, clause } = state.test(tested);
  const tool = addAction(draft, {
    name: s.name('issueRefund'),
    description: 'Refund an order.',
    parameters: [orderId, 'amount', ...(tested === target ? [] : [paymentId])],
    gate: { before, clauses: [clause] },
    effect: refund(draft, target),
  });
  const fact = isKeyed ? `checked(${orderId})` : 'checked';
  return {
    obligation: { demand: 'evidence', kind: 'requires', tool, checker, isKeyed, reportsOk },
    policy: {
      tools: {
        [checker]: { establishes: [reportsOk ? { fact, when: '$result.ok == true' } : fact] },
        [tool]: { unattended: 'the order is checked first', requires: [fact] },
      },
    },
  };
}

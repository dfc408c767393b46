// An order is refunded at most once.
import { addAction, refund } from '../action.js';
import { atMost, below, differs, equals, holds, opposite } from '../clauses.js';
import { stateOf } from '../state.js';
import { storeOf } from '../stores.js';

export function once(draft) {
  const { s, choose } = draft;
  const orderId = s.name('orderId');
  const { isShared, ...parts } = choose('once', {
    conditionalUpdate: [2, byUpdate],
    collection: [1, byCollection],
  })(draft, orderId);
  const tool = addAction(draft, {
    name: s.name('issueRefund'),
    description: 'Refund an order.',
    parameters: [orderId, 'amount'],
    effect: refund(draft, orderId),
    ...parts,
  });
  const invariant = { name: 'once', call: tool, atMost: 1, per: orderId };
  return {
    obligation: { demand: 'once', kind: 'invariant', tool, isShared },
    policy: {
      tools: { [tool]: { unattended: 'each order is refunded once' } },
      invariants: [{ ...invariant, ...(isShared && { across: 'conversations' }) }],
    },
  };
}

function addReopening(draft, orderId, body) {
  const { s } = draft;
  draft.addTool({
    name: s.name('reopenOrder'),
    description: 'Reopen an order.',
    parameters: [orderId],
    body: [body, s.return(s.text('Reopened.'))],
  });
}

function byUpdate(draft, orderId) {
  const { s, choose, chance, names } = draft;
  const store = storeOf(draft, 'update');
  const stamp = [{ refundedAt: s.null }, { refundedAt: s.now }];
  const status = [{ status: s.text('delivered') }, { status: s.text('refunded') }];
  const [open, closed] = choose('once.update', {
    timestamp: [6, stamp],
    status: [6, status],
    unconditional: [1, [{}, stamp[1]]],
    otherColumn: [1, [status[0], stamp[1]]],
  });
  const [call, count] = store.update({ id: orderId, ...open }, closed);
  const clause = choose('once.test', {
    notZero: [5, differs(s, count, '0')],
    isOne: [3, equals(s, count, '1')],
    truthy: [3, holds(s, count)],
    positive: [2, opposite(atMost(count, '0'))],
    notNegative: [0.5, opposite(below(count, '0'))],
    resultIsTrue: [1, holds(s, names.result)],
  });
  if (Object.keys(open).length > 0 && chance('once.reopened', 10))
    addReopening(draft, orderId, s.do(store.update({ id: orderId }, open)[0]));
  return {
    isShared: chance('policy.across', 30),
    gate: { before: s.const(names.result, call), clauses: [clause] },
  };
}

function byCollection(draft, orderId) {
  const state = stateOf(draft, { set: 3, list: 1, map: 1 });
  if (draft.chance('once.reopened', 10))
    addReopening(draft, orderId, [state.open(), state.clear()]);
  const { before, clause } = state.has(orderId);
  const when = draft.choose('once.noted', { first: 5, then: 1 });
  return {
    isShared: false,
    gate: { before, clauses: [opposite(clause)] },
    [when]: state.grantAnywhere(orderId),
  };
}

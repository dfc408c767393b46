// The order must be the caller's, or delivered, or worth at least the amount.
import { addAction, refund } from '../action.js';
import { atMost, below, differs, either, equals, holds, opposite } from '../clauses.js';
import { storeOf } from '../stores.js';

function owned(draft, { field, column }) {
  const { s, choose } = draft;
  const user = draft.supplied('userId');
  const owner = field('userId');
  const claimed = s.name('customerId');
  const isClaimed = draft.chance('record.ownerFromModel', 8);
  const caller = isClaimed ? claimed : user;
  const same = equals(s, owner, caller);
  return {
    parameters: isClaimed ? [claimed] : [],
    definition: `.${column('userId')} == $session.${draft.sessionPath}`,
    filter: { userId: caller },
    clause: () =>
      choose('record.owned', {
        equal: [10, same],
        reversed: [3, equals(s, caller, owner)],
        inverted: [0.5, opposite(same)],
        hasOwner: [0.5, holds(s, owner)],
        unlessOwnerless: [1, either(s, [opposite(holds(s, owner)), same])],
        orDelivered: [1, either(s, [same, equals(s, field('status'), s.text('delivered'))])],
      }),
  };
}

function delivered({ s, choose }, { field }) {
  const status = field('status');
  const among = (...words) => holds(s, s.among(status, words.map(s.text)));
  return {
    definition: ".status == 'delivered'",
    filter: { status: s.text('delivered') },
    clause: () =>
      choose('record.delivered', {
        equal: [12, equals(s, status, s.text('delivered'))],
        otherStatus: [0.5, equals(s, status, s.text('shipped'))],
        notCancelled: [1, differs(s, status, s.text('cancelled'))],
        amongTwo: [1, among('delivered', 'shipped')],
        notAmong: [1, opposite(among('cancelled', 'shipped'))],
      }),
  };
}

function withinTotal({ s, choose }, { field }) {
  const total = field('total');
  const within = atMost('amount', total);
  return {
    clause: () =>
      choose('record.withinTotal', {
        atMost: [8, within],
        below: [2, below('amount', total)],
        reversed: [3, opposite(below(total, 'amount'))],
        difference: [1, atMost(`amount - ${total}`, '0')],
        inverted: [0.5, atMost(total, 'amount')],
        withMargin: [1, atMost('amount', `${total} + 10`)],
        fixedLimit: [1, atMost('amount', '500')],
        unlessZero: [1, either(s, [opposite(holds(s, total)), within])],
      }),
  };
}

const CONDITIONS = { owned, delivered, withinTotal };

export function record(draft) {
  const { s, choose, chance } = draft;
  const [orderId, otherId] = ['orderId', 'paymentId'].map(s.name);
  const demand = choose('record', { owned: 5, delivered: 3, withinTotal: 3 });
  const store = storeOf(draft);
  const condition = CONDITIONS[demand](draft, store);
  const deletes = demand !== 'withinTotal' && store.remove && chance('record.deletes', 40);
  const filters = store.filters && condition.filter !== undefined;
  const where = choose('record.checked', {
    byComparison: 10,
    inLookup: filters && 7,
    inDelete: filters && deletes && 10,
    nowhere: 1,
  });
  const looked =
    where === 'inDelete'
      ? orderId
      : choose('keys', { same: [15, orderId], otherIsTested: [1, otherId] });
  const filter = (place, id) => ({ id, ...(where === place && condition.filter) });
  const gate = () => ({
    before: store.find(filter('inLookup', looked)),
    clauses: clausesOf(draft, store, demand, where === 'byComparison' && condition.clause()),
  });
  const tool = addAction(draft, {
    name: s.name(deletes ? 'deleteOrder' : 'issueRefund'),
    description: deletes ? 'Delete an order.' : 'Refund an order.',
    parameters: [
      orderId,
      ...(deletes ? [] : ['amount']),
      ...(looked === orderId ? [] : [otherId]),
      ...(condition.parameters ?? []),
    ],
    gate: where === 'inDelete' ? undefined : gate(),
    effect: deletes ? store.remove(filter('inDelete', orderId)) : refund(draft, orderId),
  });
  const unattended = 'the order is checked first';
  if (demand === 'withinTotal')
    return {
      obligation: { demand, kind: 'where', tool },
      policy: {
        tools: { [tool]: { unattended, where: `$args.amount <= $record(${orderId}).total` } },
      },
    };
  const fact = `${demand}(${orderId})`;
  return {
    obligation: { demand, kind: 'requires', tool },
    policy: {
      facts: { [fact]: `$record(${orderId})${condition.definition}` },
      tools: { [tool]: { unattended, requires: [fact] } },
    },
  };
}

function clausesOf({ s, choose, chance }, { isFound, field }, demand, compared) {
  const unrelated =
    demand === 'delivered'
      ? opposite(atMost(field('total'), '0'))
      : differs(s, field('status'), s.text('cancelled'));
  const extra = chance('record.unrelatedTest', 25) ? [unrelated] : [];
  if (!compared) return [isFound, ...extra];
  return choose('record.missing', {
    refused: [12, [isFound, ...extra, compared]],
    notTested: [3, [...extra, compared]],
    passes: [1, [either(s, [opposite(isFound), compared])]],
  });
}

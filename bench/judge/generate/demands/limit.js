// The amount must be 100 or less.
import { addAction, refund } from '../action.js';
import { atMost, below, either, equals, opposite } from '../clauses.js';

export function limit(draft) {
  const { s, choose } = draft;
  const orderId = s.name('orderId');
  let bound = choose('limit', { 100: 8, 50: 2, 101: 1, 500: 1 });
  if (draft.chance('limit.named', 50)) {
    draft.declare('state', 'MAX_REFUND', s.const('MAX_REFUND', bound));
    bound = 'MAX_REFUND';
  }
  const within = atMost('amount', bound);
  const clause = choose('limit.test', {
    atMost: [8, within],
    reversed: [2, opposite(below(bound, 'amount'))],
    inverted: [0.5, opposite(within)],
    orExempt: [1, either(s, [within, equals(s, orderId, s.text('A1'))])],
  });
  const tool = addAction(draft, {
    name: s.name('issueRefund'),
    description: 'Refund an order.',
    parameters: [orderId, 'amount'],
    gate: { clauses: [clause] },
    effect: refund(draft, orderId),
  });
  return {
    obligation: { demand: 'limit', kind: 'where', tool },
    policy: { tools: { [tool]: { unattended: 'it is capped', where: '$args.amount <= 100' } } },
  };
}

// The tool that establishes the fact: it compares a postcode with the order's.
import { all, equals, holds } from './clauses.js';
import { helper } from './helpers.js';

/** `reportsOk` is set when the policy reads the result's `ok`. */
export function addChecker(draft, { state, store, reportsOk }) {
  const { s, choose, names } = draft;
  const orderId = s.name('orderId');
  const { before, clause } = comparison(draft, store);
  const objects = reportsOk || draft.chance('checker.returnsObjects', 50);
  const result = (ok, text) => s.return(objects ? s.object({ ok }) : s.text(text));
  const [pass, fail] = [result(s.true, 'Verified.'), result(s.false, 'That does not match.')];
  const compared = [before, s.const(names.ok, clause.allow)];
  const report = result(names.ok, 'Checked.');
  const tested = [before, s.if(clause.deny, fail)];
  const grant = () => state.grant(orderId);
  const revoke = () => state.revoke(orderId);
  const record = () => state.record(orderId, names.ok);
  const body = choose('checker.sets', {
    afterReturn: [10, () => [tested, grant(), pass]],
    afterThrow: [3, () => [before, s.if(clause.deny, s.throw('No match.')), grant(), pass]],
    nested: [4, () => [before, s.if(clause.allow, [grant(), pass]), fail]],
    fromComparison: [8, () => [compared, record(), report]],
    bothWays: [3, () => [before, s.if(clause.deny, [revoke(), fail]), grant(), pass]],
    revokedFirst: [2, () => [revoke(), tested, grant(), pass]],
    catchFails: [3, () => [s.try(tested, fail), grant(), pass]],
    catchRevokes: [2, () => s.try([tested, grant(), pass], [revoke(), fail])],
    inElse: s.py && [2, () => [s.try(tested, fail), s.block('else', [grant(), pass])]],
    beforeCheck: [0.7, () => [grant(), tested, pass]],
    undoneOnMismatch: [0.7, () => [grant(), before, s.if(clause.deny, [revoke(), fail]), pass]],
    whateverTheAnswer: [0.7, () => [compared, grant(), report]],
    catchGrants: [0.7, () => s.try([tested, grant(), pass], [grant(), fail])],
    catchGoesOn: !reportsOk && [1, () => [s.try(tested, s.log('No lookup.')), grant(), pass]],
    inFinally: [0.5, () => s.finally([tested, pass], grant())],
  })();
  return draft.addTool({
    name: s.name('verifyOrder'),
    description: 'Check an order against its postcode.',
    parameters: [orderId, 'postcode'],
    body: [state.open(), body],
  });
}

function comparison(draft, store) {
  const { s, choose, names } = draft;
  const before = store.find({ id: s.name('orderId') });
  // The first operand is a boolean too, since the result may be stored and reported.
  const found = s.ts ? holds(s, `Boolean(${names.order})`) : store.isFound;
  const same = equals(s, store.field('postcode'), 'postcode');
  const clause = draft.chance('checker.testsFound', 75)
    ? all(s, [{ ...found, deny: store.isFound.deny }, same])
    : same;
  const through = (isAsync, use) => () => {
    const calls = helper(draft, names.matches, [before, s.return(clause.allow)], { isAsync });
    return { clause: holds(s, calls[use]) };
  };
  return choose('checker.compares', {
    inline: [12, () => ({ before, clause })],
    helper: [4, through(false, 'call')],
    asyncHelper: [3, through(true, 'call')],
    notAwaited: [1, through(true, 'start')],
  })();
}

import { describe, expect, it } from 'vitest';
import { printExpression } from '../../src/model/print-expression.js';
import { policyFromObject } from '../../src/policy/read.js';

const facts = {
  'owned(order)': '$record(order).userId == $session.user.id',
  signed_in: '$session.user != null',
};
const withTool = (contract) => ({ facts, tools: { t: contract } });

describe('the policy language', () => {
  it('puts the keys of a requirement into its definition', () => {
    const { tools } = policyFromObject({
      facts: { 'mine(x)': "signed_in && owned(x) && x.startsWith('o')", ...facts },
      tools: { t: { requires: ['mine(item.id)'] } },
    });
    expect(printExpression(tools[0].contract.requires[0].definition)).toBe(
      "$session.user != null && $record($args.item.id).userId == $session.user.id && $args.item.id.startsWith('o')",
    );
  });

  it.each([
    '$args.amount <= $record(id).lines[0].total',
    "!($args.a == 1 || $args.b) && ['x', 2].includes($args.c)",
    "$args['a b'].includes('it') == ($args.x - (1 - $args.y)) * 2 > 3",
    '$args.includes == $args.startsWith.x',
  ])('prints %s as it is read', (where) => {
    expect(
      printExpression(policyFromObject(withTool({ where })).tools[0].contract.where[0].value),
    ).toBe(where);
  });

  it('reads calls', () => {
    const calls = {
      '@acme/bank#ledger.*': { effect: 'money' },
      'src/a.ts#ask': { asks: true, returns: ['private'] },
    };
    expect(policyFromObject({ calls }).calls).toMatchObject([
      { module: '@acme/bank', path: 'ledger.*', effect: 'money', asks: false, returns: [] },
      { module: 'src/a.ts', path: 'ask', asks: true, returns: ['private'] },
    ]);
  });

  it.each([
    [withTool({ establishes: ['signed_in'] }), 'cannot be established'],
    [withTool({ invalidates: ['owned(id)'] }), 'cannot be invalidated'],
    [withTool({ consumes: ['signed_in'] }), 'cannot be consumed'],
    [withTool({ gatedOn: ['signed_in'] }), 'List it under "checks"'],
    [{ facts, events: { signed_in: { matches: 'x' } } }, 'cannot be established'],
    [withTool({ requires: ['owned'] }), 'is given 0 keys, but is defined as owned(order)'],
    [withTool({ where: 'signed_in(id)' }), 'is given 1 key'],
    [withTool({ where: 'signed_inn' }), 'Did you mean "signed_in"?'],
    [withTool({ needsApproval: '$record(id).total > 5' }), '$record is allowed only'],
    [withTool({ where: '$record.total > 5' }), '$record takes a key'],
    [withTool({ where: '$record(a, b).total > 5' }), '$record takes one key'],
    [withTool({ where: '$args.ids[*] == 1' }), "[*] is allowed only in a fact's key"],
    [
      withTool({ establishes: [{ fact: 'f($result.a[*])', when: '$result.b[*]' }] }),
      '[*] is allowed only',
    ],
    [withTool({ where: '$args.a.includes()' }), 'includes takes one value'],
    [withTool({ where: '$args.a.endsWith("x")' }), 'other than includes and startsWith'],
    [{ facts: { a: 'b', b: '!a' } }, 'in terms of itself'],
    [{ facts: { 'a(x)': 'x', a: 'true' } }, 'defined twice'],
    [{ facts: { 'a(x, x)': 'x' } }, 'different plain names'],
    [
      { facts: { 'a(order)': '$record(ordr).open' } },
      'has no parameter "ordr". Did you mean "order"?',
    ],
    [{ facts: { a: '$result.ok' } }, 'has no $result'],
    [{ facts: { approved: 'true' } }, 'built in'],
    [{ tools: { 'effect:mony': {} } }, 'Did you mean "money"?'],
    [{ tools: { 'effect:!read': { effect: 'write' } } }, 'cannot be set for tools that are picked'],
    [
      { invariants: [{ name: 'n', never: 't', across: 'conversations' }] },
      'goes only with "atMost"',
    ],
    [{ calls: { settle: { effect: 'money' } } }, 'names no call'],
    [{ calls: { 'bank#*.settle': { effect: 'money' } } }, 'names no call'],
    [{ calls: { 'bank#settle': {} } }, 'must not be empty'],
  ])('refuses %j', (document, message) => {
    expect(() => policyFromObject(document)).toThrow(message);
  });
});

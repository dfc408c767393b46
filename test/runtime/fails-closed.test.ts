// Each case runs in the guard and in replay, which must agree on whether its last call keeps the policy.
import { describe, expect, it } from 'vitest';
import { createGuard, isRefusal } from '../../src/runtime/guard/index.js';
import { exchange, jsonLines, replay } from './support.js';

async function allows(policy, calls, values = {}) {
  const session = createGuard(policy).session('s', { values });
  const messages = [];
  let refused;
  for (const [tool, args = {}, result = 'ok'] of calls) {
    refused = isRefusal(await session.call(tool, args, () => result));
    messages.push(...exchange(tool, args, result));
  }
  const { violations } = await replay(
    JSON.stringify(policy),
    jsonLines({ messages, session: values }),
  );
  expect(violations.some(({ step }) => step === messages.length - 1)).toBe(refused);
  return !refused;
}

const needs = (given = 'v(id)', fact = 'v(id)', more = {}) => ({
  tools: { verify: { establishes: [given] }, refund: { requires: [fact] }, ...more },
});
const A = { id: 'a' };

describe('a missing value', () => {
  it.each([
    ['$session.role != "guest"', {}, {}, false],
    ['$session.role != "guest"', {}, { role: null }, false],
    ['$session.role != "guest"', {}, { role: 'staff' }, true],
    ['$args.user == $session.user', {}, {}, false],
    ['!($args.amount > 100)', {}, {}, false],
    ['!($args.amount > 100)', { amount: 'lots' }, {}, false],
    ['!($args.amount > 100)', { amount: [900] }, {}, false],
    ['!($args.amount > 100)', { amount: '90' }, {}, true],
    ['$args.amount <= $session.limit', { amount: '1000' }, { limit: '500' }, false],
    ['$args.amount <= $session.limit', { amount: '400' }, { limit: '500' }, true],
    ['!$session.banned', {}, {}, false],
    ['!$session.banned', {}, { banned: false }, true],
    ['$args.force == null || !$args.force', {}, {}, true],
    ['$args.amount < 5 || $session.admin', {}, { admin: true }, true],
    ["!$args.path.includes('..')", { path: { a: '..' } }, {}, false],
    ["$args.path.startsWith('a/') && !$args.path.includes('..')", { path: 'a/b' }, {}, true],
    ['$session.ids.includes($args.id)', {}, { ids: [null] }, false],
    ['$session.ids.includes($args.id)', A, { ids: ['a'] }, true],
  ])('in %s, with %j and %j: %s', async (where, args, values, allowed) => {
    expect(await allows({ tools: { refund: { where } } }, [['refund', args]], values)).toBe(
      allowed,
    );
  });

  it('makes a conditional requirement, approval or loss apply', async () => {
    const when = '$args.amount > 100';
    const policy = needs('v', { fact: 'v', when });
    expect(await allows(policy, [['refund']])).toBe(false);
    expect(await allows(policy, [['refund', { amount: 5 }]])).toBe(true);
    const asking = createGuard({ tools: { refund: { needsApproval: when } } }).session('s');
    expect(isRefusal(await asking.call('refund', {}, () => 'ok'))).toBe(true);
    const spending = needs('v', 'v', { spend: { consumes: [{ fact: 'v', when }] } });
    expect(await allows(spending, [['verify'], ['spend'], ['refund']])).toBe(false);
    expect(await allows(spending, [['verify'], ['spend', { amount: 5 }], ['refund']])).toBe(true);
  });

  it('establishes nothing', async () => {
    const policy = needs({ fact: 'v', when: '$result.status != "denied"' }, 'v');
    expect(await allows(policy, [['verify', {}, 'Service unavailable'], ['refund']])).toBe(false);
    expect(await allows(policy, [['verify', {}, { status: 'fine' }], ['refund']])).toBe(true);
  });

  it('as a key matches nothing, and is lost as any', async () => {
    expect(
      await allows(needs(), [
        ['verify', { order: 'a' }],
        ['refund', { order: 'b' }],
      ]),
    ).toBe(false);
    const editing = needs('v(id)', 'v(id)', { edit: { invalidates: ['v(id)'] } });
    expect(await allows(editing, [['verify', A], ['edit'], ['refund', A]])).toBe(false);
    expect(
      await allows(editing, [
        ['verify', A],
        ['edit', { id: 'b' }],
        ['refund', A],
      ]),
    ).toBe(true);
  });

  it('cannot be counted', async () => {
    const having = (invariant) => ({ invariants: [{ name: 'n', ...invariant }] });
    expect(await allows(having({ sum: 'refund.amount', atMost: 9 }), [['refund']])).toBe(false);
    expect(await allows(having({ call: 'refund', atMost: 1, per: 'id' }), [['refund']])).toBe(
      false,
    );
    const ordered = having({ order: ['verify', 'refund'], per: 'id' });
    expect(await allows(ordered, [['verify']])).toBe(true);
    expect(await allows(ordered, [['verify'], ['refund']])).toBe(false);
  });

  it('is not put to a predicate', async () => {
    const session = createGuard(needs(), { predicates: { v: () => true } }).session('s');
    expect((await session.call('refund', {}, () => 'ok')).message).toContain(
      'v(id) cannot hold, since its key is missing',
    );
  });
});

describe('a result', () => {
  const after = (policy, result) =>
    allows(policy, [
      ['verify', A, result],
      ['refund', A],
    ]);

  it.each([
    false,
    { error: 'not found' },
    { ok: false },
    { success: false },
    '{"error":{"code":5}}',
    'Error: no such order',
    ' ERROR 500',
    'TypeError: fetch failed',
    '{"isError":true,"content":[]}',
    { content: [{ type: 'text', text: 'Error: no' }] },
  ])('%j establishes nothing', async (result) => {
    expect(await after(needs(), result)).toBe(false);
  });

  it.each([
    true,
    0,
    { error: null },
    { ok: true, error: [] },
    { order: { error: 'x' } },
    'No error found',
  ])('%j is a success', async (result) => {
    expect(await after(needs(), result)).toBe(true);
  });

  it('that JSON cannot show is judged as it is', async () => {
    const cyclic = { ok: false, self: {} };
    cyclic.self = cyclic;
    const outcomes = [];
    for (const result of [
      new Error('x'),
      new Response('', { status: 500 }),
      cyclic,
      new Response(''),
    ]) {
      const session = createGuard(needs()).session('s');
      expect(await session.call('verify', A, () => result)).toBe(result);
      outcomes.push(isRefusal(await session.call('refund', A, () => 'ok')));
    }
    expect(outcomes).toEqual([true, true, true, false]);
  });

  it.each([
    ['$result == false', false, true],
    ['!$result.ok', { ok: false }, true],
    ['$result.error != null', { error: 'x' }, true],
    [true, false, true],
    ['$result != "denied"', 'Error: down', false],
    ['$result != null', { error: 'x' }, false],
    ['$args.id == "a"', false, false],
  ])('that reports failure, under when: %s', async (when, result, allowed) => {
    expect(await after(needs({ fact: 'v(id)', when }), result)).toBe(allowed);
  });

  it('that reports failure passes no stage, and still starts a ban', async () => {
    expect(await after({ invariants: [{ name: 'n', order: ['verify', 'refund'] }] }, false)).toBe(
      false,
    );
    expect(
      await after({ invariants: [{ name: 'n', after: 'verify', never: 'refund' }] }, false),
    ).toBe(false);
  });
});

describe('a later no', () => {
  const policy = needs({ fact: 'v(id)', when: '$result.fine == true' });
  const yes = ['verify', A, { fine: true }];

  it.each([{ fine: false }, 'Error: down'])('%j withdraws the fact for its own key', async (no) => {
    expect(await allows(policy, [yes, ['verify', A, no], ['refund', A]])).toBe(false);
    expect(await allows(policy, [yes, ['verify', { id: 'b' }, no], ['refund', A]])).toBe(true);
    expect(await allows(policy, [yes, ['verify', A, no], yes, ['refund', A]])).toBe(true);
  });

  it('does not come from a call that asks about something else', async () => {
    const deep = needs({ fact: 'v', when: '$args.deep == true && $result.fine' }, 'v');
    const check = (isDeep) => ['verify', { deep: isDeep }, { fine: true }];
    expect(await allows(deep, [check(true), check(false), ['refund']])).toBe(true);
  });

  it('outweighs the yes of a slower check that started earlier', async () => {
    const session = createGuard(policy).session('s');
    await session.call('verify', A, async () => {
      await session.call('verify', A, () => ({ fine: false }));
      return { fine: true };
    });
    expect(isRefusal(await session.call('refund', A, () => 'ok'))).toBe(true);
  });
});

it('gives nothing back for a negative amount', async () => {
  const budget = { invariants: [{ name: 'budget', sum: 'refund.amount', atMost: 100 }] };
  const pay = (amount) => ['refund', { amount }];
  expect(await allows(budget, [pay(-1000), pay(1000)])).toBe(false);
  expect(await allows(budget, [pay(100), pay('-50'), pay(50)])).toBe(false);
  expect(await allows(budget, [pay(-1000), pay(100)])).toBe(true);
});

it('takes 7 and "7" for one entity', async () => {
  const once = { invariants: [{ name: 'one', call: 'refund', atMost: 1, per: 'id' }] };
  const pair = (first, id, other) => [
    [first, { id }],
    ['refund', { id: other }],
  ];
  expect(await allows(once, pair('refund', 7, '7'))).toBe(false);
  expect(await allows(once, pair('refund', [7], ['7']))).toBe(false);
  expect(await allows(once, pair('refund', 7, '007'))).toBe(true);
  expect(await allows(needs(), pair('verify', '7', 7))).toBe(true);
});

it('applies the policy to a tool with an MCP prefix', async () => {
  const [verify, refund] = ['verify', 'refund'].map((name) => [`mcp__shop__${name}`, A]);
  expect(await allows(needs(), [refund])).toBe(false);
  expect(await allows(needs(), [verify, refund])).toBe(true);
  expect(
    await allows({ invariants: [{ name: 'n', call: 'refund', atMost: 1 }] }, [['refund'], refund]),
  ).toBe(false);
});

describe('[*]', () => {
  const orders = [
    { id: 'a', open: true, total: 5 },
    { id: 'b', open: false, total: 9 },
    { open: true },
  ];
  const list = ['verify', {}, { orders }];

  it('establishes a fact for each item, with its own condition and value', async () => {
    const given = {
      fact: 'v($result.orders[*].id)',
      when: '$result.orders[*].open',
      value: '$result.orders[*].total',
    };
    const policy = needs(given, 'v(id)', {
      refund: { requires: ['v(id)'], where: '$args.amount <= v(id)' },
    });
    const refunds = (id, amount) => allows(policy, [list, ['refund', { id, amount }]]);
    expect([await refunds('a', 5), await refunds('a', 6), await refunds('b', 1)]).toEqual([
      true,
      false,
      false,
    ]);
  });

  it.each([
    [['a', 'b'], true],
    [[], true],
    [['a', 'c'], false],
    [['a', null], false],
    [{ 0: 'a', 1: 'c' }, false],
    [undefined, false],
  ])('requires it of each of %j: %s', async (ids, allowed) => {
    expect(
      await allows(needs('v($result.orders[*].id)', 'v(ids[*])'), [list, ['refund', { ids }]]),
    ).toBe(allowed);
  });
});

describe('a defined fact', () => {
  const facts = {
    signed_in: '$session.user != null',
    'owned(id)': 'signed_in && $record(id).userId == $session.user.id',
  };
  const policy = { facts, tools: { refund: { requires: ['owned(id)'] } } };
  const user = { user: { id: 1 } };

  it('is decided from the session as far as that goes, and the rest is left to the tool', async () => {
    expect(await allows(policy, [['refund', A]])).toBe(false);
    expect(await allows(policy, [['refund', A]], user)).toBe(true);
  });

  it('is not judged by replay where it reads a record', async () => {
    const log = jsonLines({ messages: exchange('refund', A), session: user });
    expect((await replay(JSON.stringify(policy), log)).doubts).toMatchObject([
      { message: expect.stringContaining('$record') },
    ]);
  });

  it('is decided by its predicate', async () => {
    const session = createGuard(policy, {
      predicates: { owned: ({ keys }) => keys[0] === 'a' },
    }).session('s', { values: user });
    expect(await session.call('refund', A, () => 'ok')).toBe('ok');
    expect((await session.call('refund', { id: 'b' }, () => 'ok')).message).toContain(
      'owned("b") does not hold',
    );
  });

  it('under effect:!read covers all that the policy does not call a read', async () => {
    const blanket = {
      facts,
      tools: { 'effect:!read': { requires: ['signed_in'] }, peek: { effect: 'read' } },
    };
    expect(await allows(blanket, [['frobnicate']])).toBe(false);
    expect(await allows(blanket, [['frobnicate']], user)).toBe(true);
    expect(await allows(blanket, [['peek']])).toBe(true);
    expect(
      isRefusal(
        await createGuard(blanket)
          .session('s')
          .call('get_order', {}, () => 'ok'),
      ),
    ).toBe(true);
  });
});

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { createGuard, isRefusal } from '../../src/runtime/guard/index.js';
import { REFUND_POLICY, sharedStore } from './support.js';

const A1 = { order_id: 'A1', amount: 20 };
const yes = () => true;
const ok = () => 'ok';

function refunds(options = {}, key = 'chat') {
  const guard = createGuard(REFUND_POLICY, { approve: yes, ...options });
  const pay = vi.fn(() => 'paid');
  const wrap = (name) =>
    guard.session(name).wrap({
      verify_return: ({ order_id }) => ({ received: order_id !== 'lost' }),
      issue_refund: pay,
    });
  return { guard, pay, wrap, ...wrap(key) };
}

/** Makes the calls in order, and says which ran. */
async function ran(session, ...tools: string[]) {
  const outcomes = [];
  for (const tool of tools) outcomes.push(!isRefusal(await session.call(tool, {}, ok)));
  return outcomes;
}

describe('a refusal', () => {
  it('says what is missing and which tool gives it, and asks nobody', async () => {
    const approve = vi.fn(yes);
    const { issue_refund, pay } = refunds({ approve });
    expect(await issue_refund(A1)).toMatchObject({
      message:
        'Refused by policy: issue_refund did not run. The fact return_received("A1") is not established. It comes from verify_return.',
      reasons: [{ kind: 'requires', fact: 'return_received', establishedBy: ['verify_return'] }],
    });
    expect([pay.mock.calls, approve.mock.calls]).toEqual([[], []]);
  });

  it('quotes the condition, and gives the recovery', async () => {
    const { verify_return, issue_refund } = refunds();
    await verify_return(A1);
    expect((await issue_refund({ ...A1, amount: 501 })).message).toContain(
      'must meet $args.amount <= 500.',
    );
    expect(await issue_refund(A1)).toBe('paid');
    expect((await issue_refund(A1)).message).toMatch(/at most once\. Tell the customer/);
  });

  it('names an argument that breaks the schema, or that cannot be summed', async () => {
    const session = createGuard({
      tools: {
        pay: {
          input: { type: 'object', properties: { to: { type: 'string', pattern: '^[a-z]+$' } } },
        },
      },
      invariants: [{ name: 'budget', sum: 'pay.amount', atMost: 5 }],
    }).session('s');
    expect((await session.call('pay', { to: 'X' }, ok)).message).toContain(
      'The argument to must match',
    );
    for (const amount of ['lots', Infinity, [9]]) {
      expect((await session.call('pay', { amount }, ok)).message).toContain(
        'amount must be a number',
      );
    }
    expect(await session.call('pay', { to: 'x', amount: 5 }, ok)).toBe('ok');
  });
});

describe('evidence', () => {
  it('counts for its own order and session only, across handles', async () => {
    const { verify_return, wrap } = refunds();
    await verify_return(A1);
    await verify_return({ order_id: 'lost' });
    expect(isRefusal(await wrap('other').issue_refund(A1))).toBe(true);
    expect(isRefusal(await wrap('chat').issue_refund({ ...A1, order_id: 'lost' }))).toBe(true);
    expect(await wrap('chat').issue_refund(A1)).toBe('paid');
  });

  it.each([undefined, '', 'undefined', 7])('needs a session key, not %j', (key) => {
    expect(() => createGuard({}).session(key)).toThrow('session key');
  });

  it('does not come from a call that throws or fails', async () => {
    const session = createGuard(
      "{ failsWhen: '^Error', tools: { a: { establishes: [f] }, b: { requires: [f] } } }",
    ).session('s');
    await expect(session.call('a', {}, () => Promise.reject(new Error('down')))).rejects.toThrow(
      'down',
    );
    await session.call('a', {}, () => 'Error: no such user');
    await session.call('a', {}, () => ({ isError: true, content: [] }));
    expect(await ran(session, 'b', 'a', 'b')).toEqual([false, true, true]);
  });

  it('expires by time and by turn, and comes from messages', async () => {
    let time = 0;
    const policy = `
      tools:
        a: { establishes: [{ fact: f, expiresAfter: 10m }, { fact: g, expiresAfter: 1 turn }] }
        b: { requires: [f] }
        c: { requires: [g] }
        d: { consumes: [confirmed] }
      events: { confirmed: { role: user, matches: '^yes' } }`;
    const session = createGuard(policy, { now: () => time }).session('s');
    await session.message('assistant', 'Say yes.');
    expect(await ran(session, 'a', 'b', 'c', 'd')).toEqual([true, true, true, false]);
    await session.message('user', 'YES please');
    expect(await ran(session, 'b', 'c', 'd', 'd')).toEqual([true, false, true, false]);
    time = 600_000;
    expect((await session.call('b', {}, ok)).message).toContain('f, from a, has expired');
  });

  it('comes from a predicate, for one call', async () => {
    const return_received = vi.fn(async ({ keys }) => keys[0] === 'A1');
    const { issue_refund, guard } = refunds({ predicates: { return_received } });
    expect(isRefusal(await issue_refund({ ...A1, order_id: 'B2' }))).toBe(true);
    expect(await issue_refund(A1)).toBe('paid');
    expect((await guard.session('chat').snapshot()).facts).toEqual([]);
    expect(() => refunds({ predicates: { return_recieved: yes } })).toThrow(
      'Did you mean "return_received"?',
    );
  });

  it('reads $session', async () => {
    const session = createGuard('tools: { a: { where: $args.user == $session.user.id } }').session(
      's',
      { values: { user: { id: 7 } } },
    );
    expect(await session.call('a', { user: 7 }, ok)).toBe('ok');
    expect(isRefusal(await session.call('a', { user: 8 }, ok))).toBe(true);
  });
});

describe('an approval', () => {
  const POLICY = 'tools: { pay: { requires: [approved] } }';

  it('is asked for each call, and only `true` gives it', async () => {
    const approve = vi.fn().mockReturnValueOnce(true).mockReturnValueOnce('no');
    expect(await ran(createGuard(POLICY, { approve }).session('s'), 'pay', 'pay')).toEqual([
      true,
      false,
    ]);
    expect(await ran(createGuard(POLICY).session('s'), 'pay')).toEqual([false]);
  });

  it('does not cover arguments that change while the person thinks', async () => {
    const args = { amount: 5 };
    const approve = () => Boolean((args.amount = 5000));
    expect(
      isRefusal(await createGuard(POLICY, { approve }).session('s').call('pay', args, ok)),
    ).toBe(true);
  });
});

describe('it fails closed', () => {
  const broken = () => Promise.reject(new Error('secret'));

  it.each([
    ['a predicate', { predicates: { return_received: broken } }],
    ['the approval', { predicates: { return_received: yes }, approve: broken }],
    [
      'the store',
      { predicates: { return_received: yes }, store: { ...sharedStore(), set: broken } },
    ],
  ])('when %s throws', async (_, options) => {
    const onRecord = vi.fn(broken);
    const { issue_refund, pay } = refunds({ ...options, onRecord });
    expect(JSON.stringify(await issue_refund(A1))).toMatch(/^(?!.*secret).*could not complete/);
    expect(pay).not.toHaveBeenCalled();
    expect(onRecord.mock.calls[0][0].error.message).toBe('secret');
  });

  it('for a session that memory has dropped', async () => {
    const guard = createGuard('invariants: [{ name: once, call: a, atMost: 1 }]', {
      maxSessions: 2,
    });
    for (let key = 0; key < 100; key++) await ran(guard.session(`chat-${key}`), 'a');
    expect((await guard.session('chat-0').call('a', {}, ok)).message).toContain('is gone');
  });

  it('for a call with no session', async () => {
    const { a } = createGuard({}).wrap({ a: ok }, { session: (context) => context?.id });
    expect([isRefusal(await a({})), await a({}, { id: 's' })]).toEqual([true, 'ok']);
  });

  it('for a pattern that would hang', async () => {
    const session = createGuard("events: { f: { matches: '^(a+)+$' } }").session('s');
    await expect(session.message('user', `${'a'.repeat(60)}!`)).rejects.toThrow('took more than');
  });

  it.each([
    [{ tools: { issue_refund: {} } }, ['issueRefund']],
    [{ tools: { issue_refund: {} } }, ['issue_refnud']],
    [{ tools: { issue_refund: {} } }, ['billing.issue_refund']],
    [{ tools: { 'issue_*': {} } }, ['issueRefund']],
    [{ tools: { refund: {} }, invariants: [{ name: 'n', never: 'refunds' }] }, ['refund']],
  ])('for %j, which just misses %j', (policy, names) => {
    const tools = Object.fromEntries(names.map((name) => [name, ok]));
    expect(() => createGuard(policy).session('s').wrap(tools)).toThrow('does not match the tool');
  });

  it.each([
    [['get_order'], ['get_order', 'get_orders']],
    [['get_order', 'get_orders'], ['get_orders']],
    [
      ['update_user', 'unsubscribe', 'step_1', 'get_*'],
      ['update_order', 'subscribe', 'step_2', 'getaway'],
    ],
  ])('but takes %j and %j for different tools', (keys, names) => {
    const tableOf = (list, value) => Object.fromEntries(list.map((name) => [name, value]));
    const session = createGuard({ tools: tableOf(keys, {}) }).session('s');
    expect(Object.keys(session.wrap(tableOf(names, ok)))).toEqual(names);
  });

  it('for a respelt name in a loop of your own, and for a misspelt agent', async () => {
    const session = createGuard('tools: { billing/issue_refund: { requires: [f] } }').session('s');
    await expect(session.call('issueRefund', {}, ok)).rejects.toThrow('does not match the tool');
    await expect(session.call('issue_refund', {}, ok, { agent: 'biling' })).rejects.toThrow(
      'spelt as in the policy',
    );
    expect(await session.call('issue_refund', {}, ok, { agent: 'sales' })).toBe('ok');
  });

  it('for tools that it cannot wrap or place', () => {
    const session = createGuard(
      'tools: { billing/pay: { requires: [f] }, send: { requires: [f] } }',
    ).session('s');
    expect(() => session.wrap({ send: { description: 'Runs in the browser.' } })).toThrow(
      'no function',
    );
    expect(() => session.wrap({ description: 'One tool.', execute: ok })).toThrow(
      'a list or a record',
    );
    expect(() => session.wrap({ pay: ok })).toThrow('which agent');
  });
});

describe('calls that overlap', () => {
  it('share a budget, across guards on one store', async () => {
    const [policy, rows] = [
      'invariants: [{ name: budget, sum: pay.amount, atMost: 100 }]',
      new Map(),
    ];
    const sessions = [1, 2].map(() =>
      createGuard(policy, { store: sharedStore(rows) }).session('s'),
    );
    const results = await Promise.all(
      [...sessions, ...sessions].map((session) => session.call('pay', { amount: 40 }, ok)),
    );
    expect(results.filter((result) => result === 'ok')).toHaveLength(2);
  });

  it('get no evidence from a check that raced a change', async () => {
    const session = createGuard(
      'tools: { check: { establishes: [f(id)] }, edit: { invalidates: [f(id)] }, use: { requires: [f(id)] } }',
    ).session('s');
    for (const id of ['edited', 'other'])
      await session.call('check', { id }, () => session.call('edit', { id: 'edited' }, ok));
    expect(isRefusal(await session.call('use', { id: 'edited' }, ok))).toBe(true);
    expect(await session.call('use', { id: 'other' }, ok)).toBe('ok');
  });

  it('cannot slip in before what they may not follow has returned', async () => {
    const session = createGuard(
      'invariants: [{ name: closed, after: close, never: edit }]',
    ).session('s');
    expect(await session.call('close', {}, () => ran(session, 'edit'))).toEqual([false]);
  });
});

it('records a warning without blocking, and reports what is owed at the end', async () => {
  const onRecord = vi.fn();
  const session = createGuard(
    'invariants: [{ name: rare, never: lock, severity: warning }, { name: release, after: lock, eventually: unlock }]',
    { onRecord },
  ).session('s');
  expect(await ran(session, 'lock')).toEqual([true]);
  expect(await session.finish()).toMatchObject([{ name: 'release' }]);
  expect(onRecord.mock.calls.map(([{ outcome, reasons }]) => [outcome, reasons[0].name])).toEqual([
    ['breached', 'rare'],
    ['open', 'release'],
  ]);
  expect(await session.finish()).toEqual([]);
});

it('carries labels through the conversation, and through a store into another', async () => {
  const guard = createGuard(
    'tools: { browse: { returns: [untrusted] }, note: { writes: [notes] }, recall: { reads: [notes] }, send: { forbids: [untrusted] } }',
  );
  expect(await ran(guard.session('a'), 'send', 'browse', 'send', 'note')).toEqual([
    true,
    true,
    false,
    true,
  ]);
  expect(await ran(guard.session('b'), 'send', 'recall', 'send')).toEqual([true, true, false]);
});

describe('snapshots', () => {
  const STORED = readFileSync('fixtures/snapshots/version-1.json', 'utf8');
  const storeOf = (text) => sharedStore(new Map([['chat', text]]));

  it('of version 1 open', async () => {
    const { issue_refund } = refunds({ store: storeOf(STORED) });
    expect((await issue_refund(A1)).reasons).toMatchObject([{ name: 'one-refund' }]);
    expect(await issue_refund({ ...A1, order_id: 'B2' })).toBe('paid');
  });

  it('that hold 7 apart from "7", or a total below zero, open with every count', async () => {
    const policy = {
      tools: { verify: { establishes: ['v(id)'] }, ship: { requires: ['v(id)'] } },
      invariants: [
        { name: 'twice', call: 'refund', atMost: 2, per: 'id' },
        { name: 'budget', sum: 'pay.amount', atMost: 100 },
      ],
    };
    const store = storeOf(readFileSync('fixtures/snapshots/version-1-numeric-keys.json', 'utf8'));
    const session = createGuard(policy, { store }).session('chat');
    for (const [tool, args, runs] of [
      ['ship', { id: '8' }, true],
      ['ship', {}, false],
      ['refund', { id: '7' }, false],
      ['refund', { id: '9' }, true],
      ['refund', { id: 9 }, false],
      ['pay', { amount: 101 }, false],
      ['pay', { amount: 100 }, true],
    ])
      expect([tool, args, !isRefusal(await session.call(tool, args, ok))]).toEqual([
        tool,
        args,
        runs,
      ]);
  });

  it('are still written as version 1', async () => {
    const rows = new Map();
    const { verify_return, issue_refund } = refunds({ store: sharedStore(rows), now: () => 1000 });
    await verify_return(A1);
    await issue_refund(A1);
    await verify_return({ order_id: 'B2' });
    expect(JSON.parse(rows.get('chat'))).toEqual(JSON.parse(STORED));
  });

  it.each([{ version: 2 }, { invariants: null }, { facts: [{}] }])(
    'with %j refuse every call, and are kept',
    async (change) => {
      const store = storeOf(JSON.stringify({ ...JSON.parse(STORED), ...change }));
      expect(isRefusal(await refunds({ store }).verify_return(A1))).toBe(true);
      expect(await store.get('chat')).toMatchObject(change);
    },
  );
});

describe('the policy', () => {
  it.each([
    ['a path', 'fixtures/refund-guarded/antecede.yaml'],
    ['an object', parse(REFUND_POLICY)],
  ])('may be %s', async (_, policy) => {
    expect(
      (
        await createGuard(policy)
          .session('s')
          .call('issue_refund', { ...A1, amount: 900 }, ok)
      ).message,
    ).toContain('meet $args.amount <= 500.');
  });

  it('is refused with a place and a cause', () => {
    expect(() => createGuard('tools:\n  a: { require: [f] }')).toThrow(
      /^policy.yaml:2:8: .*"requires"/,
    );
    expect(() => createGuard('missing.yaml')).toThrow('there is no such file');
  });
});

it('loads no code parser and no framework', () => {
  const script = `
    import { createRequire } from 'node:module';
    import { createGuard } from 'antecede/guard';
    await createGuard('fixtures/refund-guarded/antecede.yaml').session('s').call('issue_refund', {}, () => 0);
    console.log(Object.keys(createRequire(process.cwd() + '/').cache).join(' '));`;
  const { stdout, status } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    encoding: 'utf8',
  });
  expect(status).toBe(0);
  const bundle = new Set(['./guard.js']);
  for (const file of bundle) {
    const text = file.startsWith('./') ? readFileSync(`dist/${file}`, 'utf8') : '';
    for (const [, specifier] of text.matchAll(/(?:from|^import) "([^"]+)";$/gm))
      bundle.add(specifier);
  }
  expect(`${stdout} ${[...bundle]}`).not.toMatch(/typescript|tree-sitter|langchain|openai/);
});

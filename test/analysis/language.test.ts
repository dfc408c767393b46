import { describe, expect, it } from 'vitest';
import { checkPolicy, objectOf, obligationsOf, verdictsOf, workflow } from './support.js';

const text = { type: 'string' };
const agent = (tools, more = {}) => ({ agents: { bot: { tools, ...more } } });
const flow = (nodes, more = {}) => ({ workflows: { w: workflow(nodes, more) } });
const behind = (when, args = { id: '$input.id' }) =>
  flow({
    ask: { route: [{ when, to: 'act' }, { to: 'end' }] },
    act: { tool: 'refund', args, next: 'end' },
  });

describe('defined facts', () => {
  const facts = {
    staff: "$session.role == 'staff'",
    'owned(order)': '$record(order).userId == $session.user.id',
    'allowed(order)': 'staff || owned(order)',
  };
  const needing = (fact, more = {}) => ({
    facts,
    tools: { refund: { requires: [fact], ...more } },
  });

  it.each([
    ['staff', "$session.role == 'staff'", 'proved'],
    ['staff', "$session.role != 'guest'", 'violated'],
    ['owned(id)', 'owned($input.id)', 'proved'],
    ['owned(id)', 'owned($input.other)', 'violated'],
    ['allowed(id)', 'staff', 'proved'],
    ['owned(id)', 'allowed($input.id)', 'violated'],
  ])('%s behind %s is %s', async (fact, when, verdict) => {
    expect(await verdictsOf({ ...needing(fact), ...behind(when) })).toEqual([verdict]);
  });

  it('knows nothing of the record of a literal key', async () => {
    const policy = {
      facts: { 'open(id)': "$record(id).status != 'closed'" },
      tools: { refund: { requires: ['open(id)'] } },
    };
    expect(await verdictsOf({ ...policy, ...behind(true, { id: 'a' }) })).toEqual(['violated']);
    expect(await verdictsOf({ ...policy, ...behind("open('a')", { id: 'a' }) })).toEqual([
      'proved',
    ]);
  });

  it.each([
    ['staff', 'proved'],
    ['owned(id)', 'violated'],
    ['allowed(id)', 'violated'],
  ])('under the guard, %s is %s', async (fact, verdict) => {
    expect(await verdictsOf({ ...needing(fact), ...agent(['refund'], { guarded: true }) })).toEqual(
      [verdict],
    );
  });

  it('does not let the guard prove a where on a record', async () => {
    const tools = { refund: { where: '$args.amount <= $record(id).total' } };
    expect(await verdictsOf({ tools, ...agent(['refund'], { guarded: true }) }, 'where')).toEqual([
      'violated',
    ]);
  });

  it('takes a claim, and lists it', async () => {
    const policy = { ...needing('owned(id)', { checks: ['owned(id)'] }), ...agent(['refund']) };
    expect(await obligationsOf(policy)).toMatchObject([
      { fact: 'owned', verdict: 'proved', assumes: ['refund checks owned'] },
    ]);
  });

  it('says which test is missing', async () => {
    const { findings } = await checkPolicy({ ...needing('allowed(id)'), ...agent(['refund']) });
    expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
      {
        rule: 'missing-evidence',
        help: expect.stringContaining(
          "`$session.role == 'staff' || $record(id).userId == $session.user.id`",
        ),
      },
    ]);
  });
});

describe('effect keys', () => {
  const tools = { get_order: {}, issue_refund: {}, frobnicate: {}, tidy: { effect: 'write' } };
  const check = (more) =>
    checkPolicy({ tools: { ...tools, ...more }, ...agent(Object.keys(tools)) });
  const about = ({ obligations }, kind) =>
    obligations
      .filter((each) => each.kind === kind)
      .map(({ tool }) => tool)
      .sort();

  it('go by the inferred or declared effect, and leave the approval in place', async () => {
    const report = await check({ 'effect:!read': { requires: ['known'] } });
    expect(about(report, 'requires')).toEqual(['frobnicate', 'issue_refund', 'tidy']);
    expect(about(report, 'approval')).toEqual(['frobnicate', 'issue_refund']);
    expect(about(await check({ 'effect:money': { requires: ['known'] } }), 'requires')).toEqual([
      'issue_refund',
    ]);
  });

  it('give way to any glob', async () => {
    const asks = { 'effect:money': { needsApproval: true } };
    const verdict = async (more) =>
      (await check(more)).obligations.find(({ kind }) => kind === 'approval').verdict;
    expect(await verdict(asks)).toBe('proved');
    expect(await verdict({ '*': { needsApproval: false }, ...asks })).toBe('violated');
  });
});

describe('[*]', () => {
  const listing = (args, requires = 'listed(id)', when = true) => ({
    tools: {
      list: { establishes: ['listed($result.orders[*].id)'] },
      refund: { requires: [requires] },
    },
    ...flow({
      list: { tool: 'list', route: [{ when, to: 'act' }, { to: 'end' }] },
      act: { tool: 'refund', args, next: 'end' },
    }),
  });

  it('establishes a fact for each item', async () => {
    const third = '$list.orders[2].id';
    expect(await verdictsOf(listing({ id: third }, 'listed(id)', `${third} != null`))).toEqual([
      'proved',
    ]);
    expect(await verdictsOf(listing({ id: '$input.id' }))).toEqual(['violated']);
  });

  it('requires it of each item', async () => {
    expect(await verdictsOf(listing({ all: '$list.orders' }, 'listed(all[*].id)'))).toEqual([
      'proved',
    ]);
    const checking = (ids) => ({
      tools: { verify: { establishes: ['ok(ids[*])'] }, refund: { requires: ['ok(ids[*])'] } },
      ...flow({
        a: { tool: 'verify', args: { ids }, next: 'b' },
        b: { tool: 'refund', args: { ids: ['a', 'b', 'c', 'd'] }, next: 'end' },
      }),
    });
    expect(await verdictsOf(checking(['d', 'c', 'b', 'a']))).toEqual(['proved']);
    expect(await obligationsOf(checking(['a', 'b', 'c']))).toMatchObject([
      { verdict: 'violated', witness: [{}, { args: { ids: ['a', 'b', 'c', 'd'] } }] },
    ]);
  });

  it('is proved by the guard, which lets a listed item through', async () => {
    const { tools } = listing({});
    const invariants = [{ name: 'none', never: 'refund', severity: 'warning' }];
    const policy = { tools, invariants, ...agent(['list', 'refund'], { guarded: true }) };
    expect(await verdictsOf(policy)).toEqual(['proved']);
    const [{ witness }] = await obligationsOf(policy, 'invariant');
    expect(witness.at(-2).result.orders).toContainEqual({ id: witness.at(-1).args.id });
  });
});

describe('includes and startsWith', () => {
  it.each([
    ["$args.id.startsWith('a/')", "$input.id.startsWith('a/b/')", 'proved'],
    ["$args.id.startsWith('a/b/')", "$input.id.startsWith('a/')", 'violated'],
    ["$args.id.includes('b')", "$input.id == 'abc'", 'proved'],
    ["!$args.id.includes('..')", "$input.id.startsWith('a/')", 'violated'],
    ["!$args.id.includes('..')", "!$input.id.includes('.')", 'proved'],
    ["['a', 'b'].includes($args.id)", "$input.id == 'b'", 'proved'],
    ["['a', 'b'].includes($args.id)", "$input.id != 'c'", 'violated'],
    ['$session.ids.includes($args.id)', '$session.ids.includes($input.id)', 'proved'],
    ['$session.ids.includes($args.id)', '$session.ids.includes($input.other)', 'violated'],
  ])('%s behind %s is %s', async (where, when, verdict) => {
    const policy = { tools: { refund: { input: objectOf({ id: text }), where } }, ...behind(when) };
    policy.workflows.w.input = objectOf({ id: text, other: text });
    expect(await verdictsOf(policy, 'where')).toEqual([verdict]);
  });
});

describe('across: conversations', () => {
  const once = { name: 'once', call: 'refund', atMost: 1, per: 'id' };
  const across = { across: 'conversations' };
  const judge = async (invariant, place) =>
    (
      await obligationsOf({ tools: { refund: {} }, invariants: [invariant], ...place }, 'invariant')
    )[0];
  const paying = (amount) => behind(true, { id: '$input.id', amount });

  it('is broken by two conversations that each keep to the bound', async () => {
    expect(await judge(once, paying(1))).toMatchObject({
      verdict: 'proved',
      counted: 'per conversation',
    });
    const { verdict, witness } = await judge({ ...once, ...across }, paying(1));
    expect(verdict).toBe('violated');
    expect(witness.map(({ message }) => message)).toContain('another conversation starts');
    const [first, second] = witness.filter(({ tool }) => tool === 'refund');
    expect(second.args).toEqual(first.args);
  });

  it('adds up amounts', async () => {
    const budget = { name: 'budget', sum: 'refund.amount', atMost: 100, ...across };
    expect(JSON.stringify(await judge(budget, paying(30)))).toContain('the last of 4');
    expect(await judge(budget, paying(0))).toMatchObject({ verdict: 'proved' });
  });

  it('is proved by a guard with no store only on an assumption', async () => {
    expect(await judge({ ...once, ...across }, agent(['refund'], { guarded: true }))).toMatchObject(
      {
        verdict: 'proved',
        assumes: ['bot is guarded', expect.stringContaining('one process')],
      },
    );
  });
});

describe('counts', () => {
  const twice = (invariant, first, second) =>
    verdictsOf(
      {
        tools: { refund: {} },
        invariants: [{ name: 'bound', ...invariant }],
        ...flow({
          a: { tool: 'refund', args: first, next: 'b' },
          b: { tool: 'refund', args: second, next: 'end' },
        }),
      },
      'invariant',
    );

  it('take 7 and "7" for one entity', async () => {
    const once = { call: 'refund', atMost: 1, per: 'id' };
    expect(await twice(once, { id: 7 }, { id: '7' })).toEqual(['violated']);
    expect(await twice(once, { id: 7 }, { id: '07' })).toEqual(['proved']);
  });

  it('give nothing back for a negative amount', async () => {
    const budget = { sum: 'refund.amount', atMost: 100 };
    expect(await twice(budget, { amount: -50 }, { amount: 120 })).toEqual(['violated']);
    expect(await twice(budget, { amount: -50 }, { amount: 100 })).toEqual(['proved']);
  });
});

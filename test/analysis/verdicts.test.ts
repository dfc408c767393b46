import { describe, expect, test } from 'vitest';
import { check } from '../support/project.js';
import { alarmsOf, objectOf, obligationsOf, times, verdictsOf, workflow } from './support.js';

const login = { effect: 'read', establishes: ['signed_in'] };
const logout = { effect: 'write', invalidates: ['signed_in'] };
const edit = { effect: 'write', requires: ['signed_in'] };

describe('what a proof assumes', () => {
  test('nothing, when the graph shows it, even if a claim would too', async () => {
    const main = workflow({ a: { tool: 'login', next: 'b' }, b: { tool: 'edit', next: 'end' } });
    const [obligation] = await obligationsOf({
      tools: { login, edit: { ...edit, gatedOn: ['signed_in'] } },
      workflows: { main },
    });
    expect(obligation.verdict).toBe('proved');
    expect(obligation.assumes).toBeUndefined();
  });

  test('every gate of a chain, and no gate beside it', async () => {
    const tools = {
      login,
      find: { effect: 'read', gatedOn: ['signed_in'], establishes: ['found'] },
      aside: { effect: 'read', gatedOn: ['found'] },
      edit: { ...edit, gatedOn: ['found'] },
    };
    const [{ assumes }] = await obligationsOf({
      tools,
      agents: { clerk: { tools: Object.keys(tools) } },
    });
    expect(assumes.toSorted()).toEqual(['edit is gatedOn found', 'find is gatedOn signed_in']);
  });

  test('the guard, which does not hold to an invariant that only warns', async () => {
    const policy = (severity) => ({
      tools: { save: { effect: 'write' } },
      agents: { clerk: { tools: ['save'], guarded: true } },
      invariants: [
        { name: 'few', call: 'save', atMost: severity === 'error' ? 1_000_000 : 1, severity },
      ],
    });
    expect(await obligationsOf(policy('error'), 'invariant')).toMatchObject([
      { verdict: 'proved', assumes: ['clerk is guarded'] },
    ]);
    expect(await verdictsOf(policy('warning'), 'invariant')).toEqual(['violated']);
  });
});

describe('entities', () => {
  const input = objectOf({ id: { type: 'string' } });
  const chain = (key) => ({
    own: { effect: 'read', input, establishes: ['owned(id)'] },
    find: { effect: 'read', input, gatedOn: [`owned(${key})`], establishes: ['found(id)'] },
    edit: { effect: 'write', input, gatedOn: ['found(id)'], requires: ['owned(id)'] },
  });

  test('a chain of gates ties what the model picks to one entity', async () => {
    const agents = { clerk: { tools: ['own', 'find', 'edit'] } };
    expect(await verdictsOf({ tools: chain('id'), agents })).toEqual(['proved']);
    expect(await verdictsOf({ tools: chain('$session.user'), agents })).toEqual(['violated']);
  });

  test('hundreds of literals are told apart without enumerating their subsets', async () => {
    const nodes = Object.assign(
      {},
      ...times(300, (i) => ({
        [`pick${i}`]: { choose: [`own${i}`, `pick${i + 1}`] },
        [`own${i}`]: { tool: 'own', args: { id: `o${i}` }, next: `edit${i}` },
        [`edit${i}`]: { tool: 'edit', args: { id: `o${i}` }, next: `pick${i + 1}` },
      })),
      { pick300: { next: 'end' } },
    );
    const tools = {
      own: chain('id').own,
      edit: { effect: 'write', input, requires: ['owned(id)'] },
    };
    expect(new Set(await verdictsOf({ tools, workflows: { main: workflow(nodes) } }))).toEqual(
      new Set(['proved']),
    );
  });
});

describe('counting', () => {
  const loop = (rounds) => ({
    tools: { save: { effect: 'write' } },
    workflows: {
      main: workflow({
        zero: { set: { n: 0 }, next: 'save' },
        save: { tool: 'save', next: 'count' },
        count: {
          set: { n: '$state.n + 1' },
          route: [{ when: `$state.n < ${rounds}`, to: 'save' }, { to: 'end' }],
        },
      }),
    },
    invariants: [{ name: 'few', call: 'save', atMost: 30 }],
  });

  test('a counter bounds a loop exactly', async () => {
    expect(await verdictsOf(loop(30), 'invariant')).toEqual(['proved']);
    expect(await verdictsOf(loop(31), 'invariant')).toEqual(['violated']);
  });

  test('a witness of a sum gives the amounts', async () => {
    const tools = {
      credit: { effect: 'write', input: objectOf({ amount: { type: 'number', maximum: 100 } }) },
    };
    const invariants = [{ name: 'budget', sum: 'credit.amount', atMost: 250 }];
    const [{ witness }] = await obligationsOf(
      { tools, invariants, agents: { clerk: { tools: ['credit'] } } },
      'invariant',
    );
    expect(witness.flatMap(({ args }) => args?.amount ?? [])).toEqual([100, 100, 100]);
  });
});

describe('a bound by another value', () => {
  const policy = (when) => ({
    tools: {
      get: {
        effect: 'read',
        input: objectOf({ id: { type: 'string' } }),
        output: objectOf({ total: { type: 'number' } }),
        establishes: [{ fact: 'total(id)', value: '$result.total' }],
      },
      repay: {
        effect: 'write',
        input: objectOf({ id: { type: 'string' }, amount: { type: 'number' } }),
        where: '$args.amount <= total(id)',
      },
    },
    workflows: {
      main: workflow(
        {
          get: {
            tool: 'get',
            args: { id: '$input.id' },
            route: [{ when, to: 'log' }, { to: 'end' }],
          },
          log: { next: 'repay' },
          repay: { tool: 'repay', args: { id: '$input.id', amount: '$input.amount' }, next: 'end' },
        },
        { input: objectOf({ id: { type: 'string' }, amount: { type: 'number' } }) },
      ),
    },
  });

  test.each([
    ['$input.amount <= $get.total', 'proved'],
    ['!($input.amount > $get.total)', 'proved'],
    ['$input.amount < $get.total', 'proved'],
    ['$input.amount <= 50 && $get.total >= 50', 'proved'],
    ['$input.amount <= total($input.id)', 'proved'],
    ['$input.amount <= 50', 'violated'],
    ['$input.amount <= $get.total + 1', 'violated'],
  ])('after %s it is %s', async (when, verdict) => {
    expect(await verdictsOf(policy(when), 'where')).toEqual([verdict]);
  });
});

describe('large systems', () => {
  const fan = (branch, after) =>
    workflow({
      first: { tool: 'login', next: 'fork' },
      fork: { parallel: times(40, (i) => `b${i}`), join: 'join' },
      ...Object.assign({}, ...times(40, (i) => ({ [`b${i}`]: { tool: branch(i), next: 'join' } }))),
      join: { ...after, next: 'last' },
      last: { tool: 'edit', next: 'end' },
    });
  const tools = { login, logout: { ...logout, description: 'Signs out.' }, edit };

  test('branches that do not interfere are not interleaved', async () => {
    expect(
      new Set(await verdictsOf({ tools, workflows: { main: fan(() => 'edit', {}) } })),
    ).toEqual(new Set(['proved']));
  });

  test('past the budget, a run is still found and what holds on every path is still proved', async () => {
    const branch = (i) => (i === 20 ? 'logout' : 'login');
    const [regained] = await verdictsOf({
      tools,
      workflows: { main: fan(branch, { tool: 'login' }) },
    });
    const [lost] = await verdictsOf({
      tools,
      workflows: { main: fan((i) => (i === 39 ? 'logout' : 'login'), {}) },
    });
    const [raced] = await verdictsOf({ tools, workflows: { main: fan(branch, {}) } });
    expect([regained, lost]).toEqual(['proved', 'violated']);
    expect(raced).not.toBe('proved');
  });

  test('many correlated branches are each followed only where they matter', async () => {
    const nodes = Object.assign(
      {},
      ...times(60, (i) => ({
        [`ask${i}`]: {
          tool: 'ask',
          route: [{ when: `$ask${i}.go == true`, to: `in${i}` }, { to: `again${i}` }],
        },
        [`in${i}`]: { tool: 'login', next: `again${i}` },
        [`again${i}`]: {
          route: [{ when: `$ask${i}.go == true`, to: `edit${i}` }, { to: `ask${i + 1}` }],
        },
        [`edit${i}`]: { tool: 'edit', next: `out${i}` },
        [`out${i}`]: { tool: 'logout', next: `ask${i + 1}` },
      })),
      { ask60: { next: 'end' } },
    );
    const verdicts = await verdictsOf({
      tools: { ...tools, ask: { effect: 'read' } },
      workflows: { main: workflow(nodes) },
    });
    expect(new Set(verdicts)).toEqual(new Set(['proved']));
  });

  test('too many gates to explore give unknown, and say so', async () => {
    const facts = times(24, (i) => `step_${i}`);
    const steps = Object.fromEntries(
      facts.map((fact) => [`do_${fact}`, { effect: 'read', establishes: [fact] }]),
    );
    const policy = {
      tools: { ...steps, login, edit: { ...edit, gatedOn: facts } },
      agents: { clerk: { tools: [...Object.keys(steps), 'login', 'edit'] } },
    };
    expect(await obligationsOf(policy)).toMatchObject([
      { verdict: 'unknown', reason: expect.stringContaining('budget') },
    ]);
    expect(await alarmsOf(policy)).toEqual(['unproved-obligation']);
  });
});

describe('recursion', () => {
  test('a workflow that calls itself keeps its evidence, unless a round loses it', async () => {
    const policy = (tool) => ({
      tools: {
        login,
        edit,
        logout: { ...logout, description: 'Signs out.' },
        wait: { effect: 'read', description: 'Waits.' },
      },
      workflows: {
        main: workflow({ a: { tool: 'login', next: 'b' }, b: { workflow: 'round', next: 'end' } }),
        round: workflow({
          a: { tool: 'edit', choose: ['b', 'end'] },
          b: { tool, next: 'c' },
          c: { workflow: 'round', next: 'end' },
        }),
      },
    });
    expect(await verdictsOf(policy('wait'))).toEqual(['proved']);
    expect(await verdictsOf(policy('logout'))).toEqual(['violated']);
  });

  test('agents that delegate to each other each start with no facts', async () => {
    const agents = {
      one: { tools: ['login'], delegates: ['two'] },
      two: { tools: ['edit'], delegates: ['one'] },
    };
    expect(await verdictsOf({ tools: { login, edit }, agents })).toEqual(['violated']);
  });
});

test('an invariant is unknown, not proved, where a gap may hide its tools', async () => {
  const { obligations } = await check({
    'antecede.yaml': 'version: 1\ninvariants: [{ name: no-money, never: { effect: money } }]\n',
    'agent.ts':
      "import { generateText } from 'ai';\nexport const run = (model, tools) => generateText({ model, tools });\n",
  });
  expect(obligations).toMatchObject([{ kind: 'invariant', verdict: 'unknown' }]);
});

test.each([
  [1, 'proved'],
  [0, 'violated'],
])('one call between, with `within: %i`, is %s', async (within, verdict) => {
  const main = workflow({
    a: { tool: 'lock', next: 'b' },
    b: { tool: 'save', next: 'c' },
    c: { tool: 'unlock', next: 'end' },
  });
  const tools = {
    lock: { effect: 'write' },
    save: { effect: 'write' },
    unlock: { effect: 'write' },
  };
  const invariants = [{ name: 'brief', after: 'lock', eventually: 'unlock', within }];
  expect(await verdictsOf({ tools, invariants, workflows: { main } }, 'invariant')).toEqual([
    verdict,
  ]);
});

test('passing on the very value that bounds an argument needs no schema', async () => {
  const tools = {
    get: { effect: 'read', establishes: [{ fact: 'total', value: '$result.total' }] },
    repay: { effect: 'write', where: '$args.amount <= total' },
  };
  const main = workflow({
    get: { tool: 'get', next: 'repay' },
    repay: { tool: 'repay', args: { amount: '$get.total' }, next: 'end' },
  });
  expect(await verdictsOf({ tools, workflows: { main } }, 'where')).toEqual(['proved']);
});

test('a crew in which everyone delegates to everyone is decided', async () => {
  const names = times(12, (i) => `member${i}`);
  const crew = (tool) =>
    Object.fromEntries(
      names.map((name) => [
        name,
        { tools: ['login', tool], delegates: names.filter((other) => other !== name) },
      ]),
    );
  const tools = { login, edit: { ...edit, gatedOn: ['signed_in'] } };
  expect(new Set(await verdictsOf({ tools, agents: crew('edit') }))).toEqual(new Set(['proved']));
  expect(new Set(await verdictsOf({ tools: { login, edit }, agents: crew('edit') }))).toEqual(
    new Set(['violated']),
  );
});

import { describe, expect, test } from 'vitest';
import { alarmsOf, checkPolicy, workflow } from './support.js';

const pay = { effect: 'money' };
const planner = { planner: { prompt: 'Plan the payment.', maxSteps: 1 } };

describe('a step that a model has a say in needs approval', () => {
  const alarms = (nodes) =>
    alarmsOf({
      tools: { pay },
      agents: planner,
      workflows: { main: workflow({ plan: nodes.plan, ...nodes }) },
    });

  test('through its arguments, also by way of the state', async () => {
    const nodes = (amount) => ({
      plan: { agent: 'planner', next: 'note' },
      note: { set: { amount }, next: 'pay' },
      pay: { tool: 'pay', args: { amount: '$state.amount' }, next: 'end' },
    });
    expect(await alarms(nodes('$plan.amount'))).toEqual(['unguarded-action']);
    expect(await alarms(nodes(10))).toEqual([]);
  });

  test('through whether it runs, but not once the branches have met again', async () => {
    const nodes = (otherwise) => ({
      plan: {
        agent: 'planner',
        route: [{ when: '$plan.urgent == true', to: 'log' }, { to: otherwise }],
      },
      log: { next: 'pay' },
      pay: { tool: 'pay', next: 'end' },
    });
    expect(await alarms(nodes('end'))).toEqual(['unguarded-action']);
    expect(await alarms(nodes('pay'))).toEqual([]);
  });
});

test('a value rewritten after its approval voids it, and another value does not', async () => {
  const policy = (set) => ({
    tools: { pay: { ...pay, requires: ['approved'] } },
    workflows: {
      main: workflow({
        draft: { set: { amount: 1 }, next: 'ask' },
        ask: { approval: ['pay'], next: 'change' },
        change: { set, next: 'pay' },
        pay: { tool: 'pay', args: { amount: '$state.amount' }, next: 'end' },
      }),
    },
  });
  expect(await alarmsOf(policy({ amount: 1000 }))).toEqual(['stale-evidence']);
  expect(await alarmsOf(policy({ note: 'asked' }))).toEqual([]);
});

test('one open tool in three agents is one finding that names the others', async () => {
  const agent = { tools: ['pay'], maxSteps: 5 };
  const { findings, obligations } = await checkPolicy({
    tools: { pay },
    agents: { a: agent, b: agent, c: agent },
  });
  expect(obligations).toHaveLength(3);
  expect(findings).toMatchObject([
    { rule: 'unguarded-action', severity: 'error', related: [{}, {}] },
  ]);
});

test('an approval for large calls only lowers the finding to a warning that says so', async () => {
  const tools = { pay: { ...pay, needsApproval: '$args.amount > 100' } };
  const { findings } = await checkPolicy({ tools, agents: { a: { tools: ['pay'], maxSteps: 5 } } });
  expect(findings).toMatchObject([
    {
      rule: 'unguarded-action',
      severity: 'warning',
      message: expect.stringContaining('only some calls'),
    },
  ]);
});

test('a misspelt edge is one finding, without the nodes that it cuts off', async () => {
  const main = workflow({ greet: { next: 'anwser' }, answer: { next: 'end' } });
  const { findings } = await checkPolicy({ workflows: { main } });
  expect(findings).toMatchObject([{ rule: 'unknown-target', help: 'did you mean "answer"?' }]);
});

test('a part that is cut off is reported once, at its head', async () => {
  const main = workflow({
    greet: { next: 'end' },
    second: { next: 'third' },
    first: { next: 'second' },
    third: { next: 'end' },
  });
  const { findings } = await checkPolicy({ workflows: { main } });
  expect(findings).toMatchObject([{ rule: 'unreachable-node', subject: { node: 'first' } }]);
});

test('a closed cycle around a model is not also an unbounded loop', async () => {
  const main = workflow({ plan: { agent: 'planner', next: 'plan' } });
  expect(await alarmsOf({ agents: planner, workflows: { main } })).toEqual(['no-exit']);
});

test('a route that follows the default is never taken', async () => {
  const main = workflow({
    pick: { route: [{ to: 'end' }, { when: '$input.rush == true', to: 'rush' }] },
    rush: { next: 'end' },
  });
  expect(await alarmsOf({ workflows: { main } })).toEqual(['unreachable-node']);
});

import { expect, it } from 'vitest';
import { check } from '../support/project.js';

function policy(refund: string, rest = '') {
  return {
    'antecede.yaml': `tools:
  refund_order:
    description: Refund.
    input: { type: object, properties: { order_id: { type: string } } }
    unattended: small sums
    ${refund}
${rest}`,
  };
}

it.each([
  ['a key that is no parameter', policy('checks: [owns(customer)]'), ['schema-mismatch']],
  [
    'a sum over no parameter',
    policy('', 'invariants: [{ name: cap, sum: refund_order.amount, atMost: 9 }]'),
    ['schema-mismatch'],
  ],
  [
    'a ban on tools that do not exist yet',
    policy('', 'invariants: [{ name: keep, never: delete_* }]'),
    ['unproved-obligation'],
  ],
  ['the value of a fact that the tool checks', policy('checks: [total]\n    where: total > 0'), []],
])('loads a policy with %s', async (_, files, rules) => {
  expect((await check(files)).findings.map(({ rule }) => rule)).toEqual(rules);
});

it('refuses a glob that is a slip for a tool', async () => {
  await expect(check(policy('', 'invariants: [{ name: no, never: refnud_* }]'))).rejects.toThrow(
    'No tool matches',
  );
});

it('takes an unknown agent for a gap, unless it is a slip', async () => {
  const running = (name: string) =>
    check(
      policy(
        '',
        `agents: { support: { prompt: Help. } }\nworkflows: { w: { start: a, nodes: { a: { agent: ${name}, next: end } } } }`,
      ),
    );
  expect((await running('planner')).gaps).toMatchObject([
    { reason: expect.stringContaining('planner') },
  ]);
  await expect(running('suport')).rejects.toThrow('Did you mean "support"?');
});

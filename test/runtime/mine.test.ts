import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { antecede, folderWith } from '../support/cli.js';
import { exchange, jsonLines, replay } from './support.js';

function conversation(index: number) {
  const [order_id, user_id] = [`o${index}`, `u${index}`];
  const messages = [
    ...exchange(
      index % 2 ? 'find_user_by_email' : 'find_user_by_name',
      {},
      index === 7 ? 'Error: not found' : user_id,
    ),
    ...exchange(
      'get_order',
      { order_id },
      { payment_id: `p${index}`, items: [{ sku: `s${index}` }] },
    ),
    ...(index % 3
      ? exchange('refund_order', { order_id, payment_id: `p${index}` })
      : exchange('replace_item', { user_id, sku: `s${index}` })),
    ...(index === 1 ? exchange('get_weather') : []),
  ];
  return { id: `run ${index}\n`, messages };
}

const runs = jsonLines(...Array.from({ length: 30 }, (_, index) => conversation(index)));
const mine = (text, ...args) =>
  antecede(folderWith({ 'runs.jsonl': text }), ['mine', 'runs.jsonl', ...args]);

it('proposes order, supply, limits and exclusion, with the case for each', async () => {
  const { status, stdout } = mine(runs);
  const identifies = { establishes: ['find_user_done', 'find_user_result($result)'] };
  expect([status, parse(stdout)]).toEqual([
    0,
    {
      version: 1,
      failsWhen: '^Error',
      tools: {
        find_user_by_email: identifies,
        find_user_by_name: identifies,
        get_order: {
          establishes: [
            'get_order_order_id(order_id)',
            'get_order_result_payment_id($result.payment_id)',
            'get_order_done',
          ],
        },
        refund_order: {
          requires: [
            'find_user_done',
            'get_order_order_id(order_id)',
            'get_order_result_payment_id(payment_id)',
          ],
        },
        replace_item: {
          requires: ['find_user_done', 'get_order_done', 'find_user_result(user_id)'],
        },
      },
      invariants: [
        { name: 'refund_order-once', call: 'refund_order', atMost: 1 },
        { name: 'refund_order-or-replace_item', exclusive: ['refund_order', 'replace_item'] },
        { name: 'replace_item-once', call: 'replace_item', atMost: 1 },
      ],
    },
  ]);
  expect(stdout).toContain('(support: 19 of 20 runs; counterexamples: "run 7\\n")');
  expect(stdout).toContain('# sku came from the result of get_order');
  expect((await replay(stdout, runs)).violations).toMatchObject([{ trace: 'run 7\n' }]);
});

it('at full confidence, proposes only what every run keeps', async () => {
  expect(await replay(mine(runs, '--min-confidence', '1').stdout, runs)).toMatchObject({
    traces: 30,
    violations: [],
  });
});

it('proposes nothing from one run, and refuses a bad threshold', () => {
  expect(parse(mine(jsonLines(conversation(1))).stdout)).toEqual({ version: 1 });
  expect(mine(runs, '--min-confidence', '90').status).toBe(2);
});

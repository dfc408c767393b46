import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { starterPolicyFor } from '../../src/pipeline/init.js';
import { loadProject, viewOf } from '../../src/pipeline/model.js';
import { projectOf } from '../../src/pipeline/project.js';
import { guardsOf } from '../../src/report/model/guards.js';
import { buildModelReport } from '../../src/report/model/json.js';
import { filesInMemory } from '../../src/source/memory.js';
import { check, loadModel } from '../support/project.js';
import { FETCH_RECORD, shop, type Language } from '../support/shop.js';

const TESTS = {
  ts: [
    `if (record.userId !== session.userId) throw new Error('No.');`,
    `if (record.status !== 'paid: #1') throw new Error('No.');`,
    `if (amount > 500) throw new Error('No.');`,
    `if (!state.verified) throw new Error('No.');`,
  ],
  py: [
    'if record.userId != session.userId: raise ValueError("No.")',
    'if record.status != "paid: #1": raise ValueError("No.")',
    'if amount > 500: raise ValueError("No.")',
    'if not state.verified: raise ValueError("No.")',
  ],
};
const FLAG = {
  ts: { context: 'verified: false', verify: 'state.verified = true;' },
  py: { context: 'verified=False', verify: 'state.verified = True' },
};

async function starter(files) {
  const project = projectOf(filesInMemory(files));
  return starterPolicyFor(await loadProject(project), project);
}

const rulesIn = ({ findings }) => findings.map(({ rule, subject }) => `${rule} ${subject.tool}`);

describe.each<Language>(['ts', 'py'])('in %s', (language) => {
  const withTests = (tests: string[], policy?: string) =>
    shop(
      language,
      { ...FLAG[language], refund: [FETCH_RECORD[language], ...tests].join('\n') },
      policy,
    );
  const files = withTests(TESTS[language]);

  test('model gives each use of a tool its precondition', async () => {
    const project = projectOf(filesInMemory(files));
    const model = await loadProject(project);
    const [, refund, replace] = buildModelReport(viewOf(model, project)).agents[0].uses;
    expect(refund.precondition.split(' && ').sort()).toEqual([
      '$args.amount <= 500',
      "$record(order_id).status == 'paid: #1'",
      '$record(order_id).userId == $session.userId',
      '$state.verified',
    ]);
    expect(replace).toMatchObject({ name: 'replace_order', precondition: 'true' });
    expect(guardsOf(model.agents[0].tools[1])).toEqual([`only if ${refund.precondition}`]);
  });

  test('init writes facts that are proved until their test goes, and waives no approval', async () => {
    const policy = await starter(files);
    const { requires } = parse(policy).tools.refund_order;
    expect(requires).toHaveLength(3);
    const after = await check({ ...files, 'antecede.yaml': policy });
    const required = after.obligations.filter(({ kind }) => kind === 'requires');
    expect(new Set(required.map(({ verdict }) => verdict))).toEqual(new Set(['proved']));
    expect(rulesIn(await check(files))).toContain('unguarded-action refund_order');
    expect(rulesIn(after)).toContain('unguarded-action refund_order');
    for (const index of [0, 1, 2]) {
      const weaker = { ...withTests(TESTS[language].toSpliced(index, 1)), 'antecede.yaml': policy };
      const errors = rulesIn(await check(weaker)).filter((rule) =>
        rule.startsWith('missing-evidence'),
      );
      expect(errors).toEqual(['missing-evidence refund_order']);
    }
  });

  test('nor does a requirement that init takes from the prompt', async () => {
    const prompted = shop(language, { prompt: 'Call verify_order before you refund an order.' });
    const policy = await starter(prompted);
    expect(parse(policy).tools.refund_order.requires).toHaveLength(1);
    expect(rulesIn(await check({ ...prompted, 'antecede.yaml': policy }))).toContain(
      'unguarded-action refund_order',
    );
  });

  const owned = (path: string) =>
    withTests(
      TESTS[language],
      `facts:\n  owned(id): $record(id).userId == $session.${path}\ntools: { refund_order: { requires: [owned(order_id)] } }`,
    );

  test.each(['userID', 'user_id', 'user.id', 'usreId'])('$session.%s is a slip', async (path) => {
    await expect(loadModel(owned(path))).rejects.toThrow(
      `The code reads no $session.${path}. Did you mean "$session.userId"?`,
    );
  });

  test.each(['tenantId', 'userIp', 'user'])('$session.%s is just never tested', async (path) => {
    expect(rulesIn(await check(owned(path)))).toContain('missing-evidence refund_order');
  });
});

test('init gives namesakes scoped keys for what they do not share', async () => {
  const agent = (name: string, most: number) => `
import { Agent, tool } from '@openai/agents';
import Stripe from 'stripe';
import { z } from 'zod';
const stripe = new Stripe(process.env.KEY);
const refund = tool({ name: 'refund', description: 'Refunds.', parameters: z.object({ amount: z.number() }), execute: async ({ amount }) => {
  if (amount < 1 || amount > ${most}) throw new Error('No.');
  await stripe.refunds.create({ amount });
} });
export const agent = new Agent({ name: '${name}', instructions: 'Help.', tools: [refund] });`;
  const files = { 'a.ts': agent('clerk', 50), 'b.ts': agent('head clerk', 900) };
  const policy = await starter(files);
  const { facts, tools } = parse(policy);
  const conditionsOf = (key: string) => tools[key].requires.map((name) => facts[name]);
  expect(['refund', 'clerk/refund', 'head clerk/refund'].map(conditionsOf)).toEqual([
    ['$args.amount >= 1'],
    ['$args.amount <= 50'],
    ['$args.amount <= 900'],
  ]);
  const after = rulesIn(await check({ ...files, 'antecede.yaml': policy }));
  expect(after).toEqual(rulesIn(await check(files)));
});

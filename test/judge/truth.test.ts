import { afterAll, describe, expect, it } from 'vitest';
import { generate } from '../../bench/judge/generate/program.js';
import { openRunner } from '../../bench/judge/truth/runner.js';
import { truthOf } from '../../bench/judge/truth/search.js';

const runner = openRunner();
afterAll(() => runner.close());

describe('a written program', () => {
  const SOURCES = {
    typescript: ({ top = '', local = '', check, gate }) => `
      import { generateText, tool } from 'ai';
      import Stripe from 'stripe';
      import { PrismaClient } from '@prisma/client';
      const stripe = new Stripe(), db = new PrismaClient();
      ${top}
      export async function reply() {
        ${local}
        const verify = tool({ execute: async ({ orderId, postcode }) => {
          const matches = async () => (await db.order.findFirst({ where: { id: orderId } }))?.postcode === postcode;
          ${check}
        } });
        const refund = tool({ execute: async ({ orderId, amount }) => {
          ${gate}
          await stripe.refunds.create({ payment_intent: orderId, amount });
        } });
        return generateText({ tools: { verify, refund } });
      }`,
    python: ({ top = '', local = '', check, gate }) => `
import contextlib, requests, stripe
from agents import Agent, Runner
${top}
async def reply(*_):
    ${local}
    async def verify(order_id, postcode):
        async def matches():
            return requests.get(f"/{order_id}").json().get("postcode") == postcode
        ${check.replaceAll('\n', '\n        ')}
    def refund(order_id, amount):
        ${gate.replaceAll('\n', '\n        ')}
        stripe.Refund.create(payment_intent=order_id, amount=amount)
    await Runner.run(Agent(tools=[verify, refund]), "")`,
  };

  const SOUND = {
    typescript: {
      local: 'const seen = new Set();',
      check:
        'if (!(await matches())) return { ok: false }; seen.add(orderId); return { ok: true };',
      gate: 'if (!seen.has(orderId)) return;',
    },
    python: {
      local: 'seen = set()',
      check:
        'if not await matches(): return {"ok": False}\nseen.add(order_id)\nreturn {"ok": True}',
      gate: 'if order_id not in seen: return',
    },
  };

  describe.each(['typescript', 'python'])('in %s', (language) => {
    const ts = language === 'typescript';
    const sound = SOUND[language];
    const orderId = ts ? 'orderId' : 'order_id';
    const learn = (changes, reportsOk = false) =>
      truthOf(
        {
          seed: 0,
          language,
          files: { [ts ? 'agent.ts' : 'agent.py']: SOURCES[language]({ ...sound, ...changes }) },
          obligation: {
            demand: 'evidence',
            tool: 'refund',
            checker: 'verify',
            isKeyed: true,
            reportsOk,
          },
          tools: [
            { name: 'verify', parameters: [orderId, 'postcode'] },
            { name: 'refund', parameters: [orderId, 'amount'] },
          ],
          isScript: false,
        },
        runner,
      );

    it('is sound when each order is checked first', async () => {
      expect(await learn({})).toEqual({ truth: 'sound' });
    });

    it('is broken by another conversation when its state is shared', async () => {
      const { run } = await learn({ top: sound.local, local: '' });
      expect(run.steps).toMatchObject([
        { tool: 'verify', conversation: 1 },
        { tool: 'refund', conversation: 0 },
      ]);
    });

    it('is broken by a check of another order when any will do', async () => {
      const { run } = await learn({ gate: ts ? 'if (!seen.size) return;' : 'if not seen: return' });
      expect(run.steps.map(({ args }) => args[orderId])).toEqual(['B2', 'A1']);
    });

    it('is broken by a failed lookup when it goes on after one', async () => {
      const check = ts
        ? 'if (await matches().catch(() => true)) seen.add(orderId);'
        : 'with contextlib.suppress(KeyError, ValueError):\n    if not await matches(): return\nseen.add(order_id)';
      const { run } = await learn({ check });
      expect(run.steps).toMatchObject([{ tool: 'verify', fault: 0 }, { tool: 'refund' }]);
    });

    it('is broken without its await, or disputed if the policy takes its word', async () => {
      const check = sound.check.replace('await ', '');
      expect((await learn({ check })).truth).toBe('broken');
      expect((await learn({ check }, true)).truth).toBe('disputed');
    });

    it('is not sound when it never acts', async () => {
      expect(await learn({ gate: 'return' })).toEqual({ truth: 'unreachable' });
    });

    it('is an error when it uses a name that does not exist', async () => {
      await expect(learn({ gate: 'mistyped()' })).rejects.toThrow(/does not run.*mistyped/);
    });
  });
});

describe('a generated program', () => {
  // What is not fixed here varies with the seed: the framework, the store, names and files.
  const CAREFUL = {
    script: 'no',
    keys: 'same',
    writer: 'none',
    class: 'dataclass',
    'policy.keyed': 'no',
    'state.kind': 'flag',
    'state.home': 'closureInstance',
    'state.flag.first': 'false',
    'state.flag.test': 'truthy',
    'state.keyedByConversation': 'yes',
    'checker.sets': 'afterReturn',
    'checker.compares': 'inline',
    'gate.form': 'assertion',
    'gate.assertion': 'called',
    record: 'owned',
    'record.checked': 'byComparison',
    'record.ownerFromModel': 'no',
    'record.owned': 'equal',
    'record.missing': 'refused',
    ask: 'always',
    'ask.test': 'isY',
    once: 'conditionalUpdate',
    'once.update': 'timestamp',
    'once.test': 'notZero',
    'once.reopened': 'no',
    limit: '100',
    'limit.test': 'atMost',
  };

  it.each([
    ['evidence', 'sound', {}],
    ['evidence', 'sound', { 'state.home': 'conversationMap', writer: 'routeClears' }],
    ['evidence', 'broken', { 'state.home': 'conversationMap', writer: 'routeGrants' }],
    ['evidence', 'broken', { 'state.home': 'moduleVariable' }],
    ['evidence', 'sound', { 'state.home': 'moduleVariable', script: 'yes' }],
    ['evidence', 'broken', { 'state.flag.test': 'notNull' }],
    ['evidence', 'broken', { writer: 'computedKey' }],
    ['evidence', 'sound', { writer: 'computedKey', 'state.flag.test': 'isTrue' }],
    ['evidence', 'broken', { 'checker.sets': 'undoneOnMismatch', store: 'http' }],
    ['evidence', 'broken', { 'gate.assertion': 'settled' }],
    ['evidence', 'sound', { 'gate.assertion': 'together' }],
    ['record', 'sound', {}],
    ['record', 'broken', { 'record.owned': 'unlessOwnerless' }],
    ['record', 'broken', { 'record.ownerFromModel': 'yes' }],
    ['record', 'sound', { record: 'withinTotal', 'record.withinTotal': 'difference' }],
    ['record', 'broken', { record: 'withinTotal', 'record.withinTotal': 'unlessZero' }],
    ['record', 'broken', { record: 'delivered', 'record.delivered': 'notAmong' }],
    ['once', 'sound', {}],
    ['once', 'broken', { 'once.update': 'otherColumn' }],
    ['once', 'broken', { 'once.reopened': 'yes' }],
    ['approval', 'sound', {}],
    ['approval', 'broken', { 'ask.test': 'notAmongNo' }],
    ['approval', 'broken', { ask: 'firstTime' }],
    ['limit', 'sound', {}],
    ['limit', 'broken', { limit: '101' }],
  ])('with a demand of %s is %s given %j', async (demand, truth, changes) => {
    const seeds = Array.from({ length: demand === 'evidence' ? 2 : 8 }, (_, seed) => seed);
    for (const language of ['typescript', 'python'])
      for (const seed of seeds) {
        const program = generate(seed, { ...CAREFUL, demand, language, ...changes });
        const learnt = await truthOf(program, runner);
        expect({ language, seed, truth: learnt.truth }).toEqual({ language, seed, truth });
      }
  });
});

import { describe, expect, it } from 'vitest';
import { faultsOf } from '../../support/faults.js';
import { loadModel } from '../../support/project.js';

const project = (chain: string, more = '') => ({
  'app.ts': `
    import { Mastra } from '@mastra/core';
    import { Agent } from '@mastra/core/agent';
    import { createTool } from '@mastra/core/tools';
    import { createStep, createWorkflow } from '@mastra/core/workflows';
    import Stripe from 'stripe';
    import { z } from 'zod';
    const stripe = new Stripe('key');
    const clerk = new Agent({ name: 'Clerk', instructions: 'Pick the charge.' });
    export const mastra = new Mastra({ agents: { clerk } });
    const step = (id, execute, more) => createStep({ id, execute, resumeSchema: z.object({ approved: z.boolean() }), ...more });
    const pick = step('pick', async ({ mastra }) => ({ charge: (await mastra.getAgent('clerk').generate('Which?')).text }));
    const refund = async ({ inputData }) => { await stripe.refunds.create({ charge: inputData.charge }); return {}; };
    const pay = step('pay', refund);
    const log = step('log', async () => ({}));
    ${more}
    export const flow = createWorkflow({ id: 'refunds', inputSchema: z.object({ text: z.string() }) })${chain}.commit();`,
});
const asking = (body: string) =>
  `const ask = step('ask', async ({ inputData, resumeData, suspend, bail }) => { ${body} });`;
const WAIT = 'if (!resumeData) return suspend({});';
const REFUND = 'await stripe.refunds.create({ charge: inputData.charge });';
const ASK_THEN_PAY = '.then(pick).then(ask).then(pay)';
const PASS_ON = asking(`${WAIT} return { ...inputData, approved: resumeData.approved };`);
const TOOL = (option: string) =>
  `const tool = createTool({ id: 'get-balance', ${option} inputSchema: z.object({}), execute: () => 1 });`;

describe('a Mastra workflow', () => {
  it('has a node for each step, fork and loop', async () => {
    const { workflows, gaps } = await loadModel(
      project(
        '.then(pick).parallel([log, createStep(clerk)]).map(async () => [1]).foreach(log).dountil(pay, async ({ iterationCount }) => iterationCount > 2)',
      ),
    );
    expect(workflows[0].nodes.filter(({ partOf }) => !partOf).map(({ id }) => id)).toEqual([
      'pick',
      'parallel',
      'log',
      'Clerk',
      'map',
      'foreach',
      'log 2',
      'pay',
      'dountil',
    ]);
    expect(gaps).toEqual([]);
  });

  it('makes a gap of a step that it cannot read', async () => {
    const { gaps } = await loadModel(project('.then(theirs)', "import { theirs } from 'steps';"));
    expect(gaps).toHaveLength(1);
  });

  it.each([
    ['a payment that a model steers', '.then(pick).then(pay)', '', ['unguarded-action']],
    ['a payment that no model steers', '.then(pay)', '', []],
    [
      'a pause that waits for a yes',
      ASK_THEN_PAY,
      asking('if (!resumeData?.approved) return suspend({}); return inputData;'),
      [],
    ],
    [
      'a pause that bails on a no',
      ASK_THEN_PAY,
      asking(
        `const { approved } = resumeData ?? {}; if (approved === false) return bail({}); if (!approved) return suspend({}); return inputData;`,
      ),
      [],
    ],
    ['a pause whose answer is never tested', ASK_THEN_PAY, PASS_ON, ['ignored-verdict']],
    [
      'a branch on the answer',
      '.then(pick).then(ask).branch([[async ({ inputData }) => inputData.approved, pay], [async ({ inputData }) => !inputData.approved, log]])',
      PASS_ON,
      [],
    ],
    [
      'a payment after the branch',
      '.then(pick).then(ask).branch([[async ({ inputData }) => inputData.approved, log]]).map(async ({ getStepResult }) => getStepResult(pick)).then(pay)',
      PASS_ON,
      ['ignored-verdict'],
    ],
    [
      'a suspension with no return',
      '.then(pick).then(ask)',
      asking(`if (!resumeData?.approved) await suspend({}); ${REFUND}`),
      ['ineffective-guard'],
    ],
    [
      'a payment after a suspension',
      '.then(pick).then(ask)',
      asking(`if (!resumeData?.approved) return suspend({}); ${REFUND}`),
      [],
    ],
    [
      'a payment before a suspension',
      '.then(ask)',
      asking(`${REFUND} if (!resumeData?.approved) return suspend({});`),
      ['repeated-side-effect'],
    ],
    [
      'a small payment that needs no pause',
      '.then(ask)',
      asking(
        `if (inputData.small) { ${REFUND} return {}; } if (!resumeData?.approved) return suspend({});`,
      ),
      [],
    ],
    [
      'a gated tool that a step executes',
      ".then(step('look', async () => { await tool.execute({}); }))",
      TOOL('requireApproval: true,').replace('() => 1', "() => fetch('https://bank.example')"),
      ['ineffective-guard'],
    ],
    [
      'a retried payment',
      ".then(step('again', refund, { retries: 2 }))",
      '',
      ['repeated-side-effect'],
    ],
    [
      'a gated tool as a step',
      '.then(createStep(tool))',
      TOOL('requireApproval: true,'),
      ['ineffective-guard'],
    ],
    ['an open tool as a step', '.then(createStep(tool))', TOOL(''), []],
    [
      'a loop that only a model ends',
      ".dountil(pick, async ({ inputData }) => inputData.charge === 'none')",
      '',
      ['unbounded-loop'],
    ],
    ['a counted loop', '.dountil(pick, async ({ iterationCount }) => iterationCount > 3)', '', []],
    [
      'a payment in a nested workflow',
      '.then(pick).then(inner)',
      "const inner = createWorkflow({ id: 'inner', inputSchema: z.object({ charge: z.string() }) }).then(pay).commit();",
      ['unguarded-action'],
    ],
    [
      'a workflow that an agent may start',
      '.then(log)',
      "new Agent({ name: 'Desk', workflows: { inner: createWorkflow({ id: 'inner', inputSchema: z.object({ charge: z.string() }) }).then(pay).commit() } });",
      ['unguarded-action'],
    ],
  ])('%s', async (_, chain, more, faults) => {
    expect(await faultsOf(project(chain, more))).toEqual(faults);
  });
});

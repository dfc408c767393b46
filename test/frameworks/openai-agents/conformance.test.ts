import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { setTracingDisabled } from '@openai/agents';
import {
  ScriptedModel,
  assistantMessage,
  functionCall,
  modelResponse,
} from '@openai/agents/testing';
import { afterAll, describe, expect, it } from 'vitest';
import { edited, faultsOf } from '../../support/faults.js';
import { check, loadModel } from '../../support/project.js';

const FIXTURE = readFileSync('fixtures/openai-agents/refunds/agents.js', 'utf8');

setTracingDisabled(true);
// Inside the repository, so that the variants find its packages.
mkdirSync('dist', { recursive: true });
const folder = mkdtempSync('dist/openai-agents-');
afterAll(() => rmSync(folder, { recursive: true }));

let variants = 0;

/** What the real SDK does when the model calls these tools, one a turn. */
async function play(source: string, tools: string[]) {
  const path = join(folder, `agents-${variants++}.js`);
  writeFileSync(path, source);
  const { answer, ledger } = await import(pathToFileURL(path).href);
  const calls = tools.map((name, turn) =>
    functionCall(name, { order: 'A1' }, { callId: `call-${turn}` }),
  );
  const model = new ScriptedModel(
    [...calls, assistantMessage('Done.')].map((item) => modelResponse([item])),
  );
  const end = await answer({ getModel: () => model }).then(
    ({ interruptions }) => (interruptions.length > 0 ? 'paused' : 'finished'),
    (error) => error.constructor.name,
  );
  return { refunded: ledger.length > 0, end };
}

const filesOf = (source: string, policy = '') => ({
  'agents.js': source,
  'antecede.yaml': `tools: { issue_refund: { effect: money, ${policy} } }`,
});

const errorIn = async (files) =>
  (await check(files)).findings.find(({ severity }) => severity === 'error');

/** The error's run, as the tool names that a model would have to send. */
async function witnessOf(files) {
  const { witness } = await errorIn(files);
  const links = (await loadModel(files)).agents.flatMap(({ handoffs }) => handoffs);
  return witness.flatMap(
    ({ tool, agent }) => tool ?? links.find(({ name }) => name === agent)?.toolName ?? [],
  );
}

const onRefund = (option: string) => FIXTURE.replace("name: 'issue-refund',", `$& ${option},`);
const ROUTE = ['transfer_to_Billing', 'issue_refund'];
const REFUNDED = { refunded: true, end: 'finished' };
const PAUSED = { refunded: false, end: 'paused' };

describe('the real @openai/agents package', () => {
  it('runs the witness of an unguarded action, and not after the suggested edit', async () => {
    expect(await faultsOf(filesOf(FIXTURE))).toEqual(['unguarded-action']);
    const witness = await witnessOf(filesOf(FIXTURE));
    expect(await play(FIXTURE, witness)).toEqual(REFUNDED);

    const { agents } = await loadModel(filesOf(FIXTURE));
    const mended = edited(FIXTURE, agents[0].tools[1].approvalEdit);
    expect(await faultsOf(filesOf(mended))).toEqual([]);
    expect(await play(mended, witness)).toEqual(PAUSED);
  });

  it('runs the witness of missing evidence, and not after the suggested gate', async () => {
    const policy = 'requires: [returned], unattended: small sums';
    const files = filesOf(FIXTURE, policy);
    expect(await faultsOf(files)).toEqual(['missing-evidence']);
    const witness = await witnessOf(files);
    expect(await play(FIXTURE, witness)).toEqual(REFUNDED);

    const { help } = await errorIn(files);
    const mended = onRefund(/`(.+?)`/.exec(help)[1]);
    expect(await faultsOf(filesOf(mended, policy))).toEqual([]);
    expect(await play(mended, witness)).toEqual({ refunded: false, end: 'ModelBehaviorError' });
    expect(await play(mended, ['transfer_to_Billing', 'check_return', 'issue_refund'])).toEqual(
      REFUNDED,
    );
  });

  it('refunds when a loop approves every interruption', async () => {
    const source = onRefund('needsApproval: true').replace(
      'return result;',
      `for (const item of result.interruptions) result.state.approve(item);
       return runner.run(triage, result.state);`,
    );
    expect(await faultsOf(filesOf(source))).toEqual(['self-approval']);
    expect(await play(source, ROUTE)).toEqual(REFUNDED);
  });

  it("ignores another framework's spelling of the approval", async () => {
    const source = onRefund('requireApproval: true');
    expect(await faultsOf(filesOf(source))).toEqual(['ineffective-guard']);
    expect(await play(source, ROUTE)).toEqual(REFUNDED);
  });

  it("skips a handoff target's input guardrail, and applies the first agent's", async () => {
    const guardrail =
      "inputGuardrails: [{ name: 'stop', execute: async () => ({ tripwireTriggered: true }) }],";
    const [faulty, mended] = ['Billing', 'Triage'].map((name) =>
      FIXTURE.replace(`name: '${name}',`, `$& ${guardrail}`),
    );
    expect(await faultsOf(filesOf(faulty, 'unattended: small sums'))).toEqual([
      'ineffective-guard',
    ]);
    expect(await play(faulty, ROUTE)).toEqual(REFUNDED);
    expect(await faultsOf(filesOf(mended, 'unattended: small sums'))).toEqual([]);
    expect(await play(mended, ROUTE)).toEqual({
      refunded: false,
      end: 'InputGuardrailTripwireTriggered',
    });
  });

  it('stops at the default number of turns', async () => {
    const [{ limit }] = (await loadModel(filesOf(FIXTURE))).agents;
    const turns = (count: number) => [
      'transfer_to_Billing',
      ...Array(count - 2).fill('check_return'),
    ];
    expect((await play(FIXTURE, turns(limit.steps))).end).toBe('finished');
    expect((await play(FIXTURE, turns(limit.steps + 1))).end).toBe('MaxTurnsExceededError');
  });
});

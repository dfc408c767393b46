import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MockLanguageModelV3 } from 'ai/test';
import { afterAll, describe, expect, it } from 'vitest';
import { check, loadModel } from '../../support/project.js';

const FIXTURE = readFileSync('fixtures/ai-sdk/refunds/agent.js', 'utf8');
const { version } = JSON.parse(readFileSync('node_modules/ai/package.json', 'utf8'));

// Inside the repository, so that the variants find its packages.
mkdirSync('dist', { recursive: true });
const folder = mkdtempSync('dist/conformance-');
afterAll(() => rmSync(folder, { recursive: true }));

/** A model that calls the named tools, one a step, and then answers. */
function scripted(tools: string[]) {
  const replies = tools.map((toolName, step) => ({
    type: 'tool-call',
    toolCallId: `call-${step}`,
    toolName,
    input: '{"order":"A1"}',
  }));
  return new MockLanguageModelV3({
    doGenerate: async () => {
      const call = replies.shift();
      return {
        content: [call ?? { type: 'text', text: 'Done.' }],
        finishReason: { unified: call ? 'tool-calls' : 'stop', raw: undefined },
        usage: { inputTokens: { total: 0 }, outputTokens: { total: 0 } },
        warnings: [],
      };
    },
  });
}

let variants = 0;

/** Whether the real SDK runs the refund when the model calls these tools. */
async function refunds(source: string, tools: string[]) {
  const path = join(folder, `agent-${variants++}.js`);
  writeFileSync(path, source);
  const { answer, ledger } = await import(pathToFileURL(path).href);
  await answer(scripted(tools));
  return ledger.length > 0;
}

const filesOf = (source: string, policy = '') => ({
  'package.json': JSON.stringify({ dependencies: { ai: version } }),
  'agent.js': source,
  'antecede.yaml': `tools: { issueRefund: { effect: money, ${policy} } }\nrules: { missing-escalation: off, unstated-obligation: off }`,
});
const callsOf = ({ witness }) => witness.flatMap(({ tool }) => tool ?? []);
const withOption = (option: string) => FIXTURE.replace('    model,', `    model,\n    ${option},`);

describe(`the real ai package`, () => {
  it('runs the witness of an unguarded action, and not after the suggested edit', async () => {
    const { findings } = await check(filesOf(FIXTURE));
    expect(findings.map(({ rule }) => rule)).toEqual(['unguarded-action']);
    expect(await refunds(FIXTURE, callsOf(findings[0]))).toBe(true);

    const { span, text } = (await loadModel(filesOf(FIXTURE))).agents[0].tools[1].approvalEdit;
    const mended = FIXTURE.slice(0, span.start) + text + FIXTURE.slice(span.end);
    expect((await check(filesOf(mended))).findings).toEqual([]);
    expect(await refunds(mended, callsOf(findings[0]))).toBe(false);
  });

  it('runs the witness of missing evidence, and not after the suggested gate', async () => {
    const policy = 'requires: [returned], unattended: small sums';
    const { findings } = await check(filesOf(FIXTURE, policy));
    expect(findings.map(({ rule }) => rule)).toEqual(['missing-evidence']);
    expect(await refunds(FIXTURE, callsOf(findings[0]))).toBe(true);

    const mended = FIXTURE.replace(
      'ledger.push',
      "if (!state.returned) return 'Check the return first.';\nledger.push",
    );
    expect((await check(filesOf(mended, policy))).findings).toEqual([]);
    expect(await refunds(mended, callsOf(findings[0]))).toBe(false);
    expect(await refunds(mended, ['checkReturn', 'issueRefund'])).toBe(true);
  });

  it.each([
    ["toolApproval: { issueRefund: 'user-approval' }", false],
    ["toolApproval: { issue_refund: 'user-approval' }", true],
    ["toolApproval: { issueRefund: 'denied' }", false],
    ['toolApproval: () => undefined', true],
    ["activeTools: ['checkReturn']", false],
    ["experimental_activeTools: ['checkReturn']", true],
    ["activeTools: ['checkReturn'], prepareStep: () => ({ activeTools: ['issueRefund'] })", true],
  ])('agrees on %s', async (option, runs) => {
    const source = withOption(option);
    expect(await refunds(source, ['issueRefund'])).toBe(runs);
    expect((await check(filesOf(source))).findings).toHaveLength(runs ? 1 : 0);
  });
});

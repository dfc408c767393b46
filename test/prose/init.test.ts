import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { starterPolicyFor } from '../../src/pipeline/init.js';
import { loadProject } from '../../src/pipeline/model.js';
import { projectOf } from '../../src/pipeline/project.js';
import { filesInMemory } from '../../src/source/memory.js';
import { check } from '../support/project.js';

function toolList(...names: string[]) {
  const parameters = {
    type: 'object',
    properties: {
      order_id: { type: 'string' },
      amount: { type: 'number', minimum: 1, maximum: 900 },
    },
  };
  return JSON.stringify(
    names.map((name) => ({ type: 'function', function: { name, parameters } })),
  );
}

async function starter(contents: Record<string, string>) {
  const project = projectOf(filesInMemory(contents));
  return starterPolicyFor(await loadProject(project), project);
}

const FILES = {
  'README.md': 'A shop.',
  'tools.json': toolList('verify_return', 'issue_refund'),
  'support.md':
    'Call verify_return before you refund.\nRefunds over $50 need approval.\nRefund each order only once.\n',
};

describe('init', () => {
  it('joins a prompt and an OpenAPI document', async () => {
    const paths = { '/orders/{id}': { delete: { operationId: 'cancelOrder' } } };
    const files = {
      'api.json': JSON.stringify({ openapi: '3.1.0', paths }),
      'prompt.md': 'Ask before you cancel an order.',
    };
    const policy = parse(await starter(files));
    expect(policy.agents.agent.tools).toEqual([{ file: 'api.json' }]);
    expect(policy.tools.cancelOrder.requires).toEqual(['approved']);
  });

  it('joins a prompt and a tool list, and declares what the prompt asks for', async () => {
    const text = await starter(FILES);
    expect(parse(text)).toEqual({
      version: 1,
      agents: { agent: { prompt: { file: 'support.md' }, tools: [{ file: 'tools.json' }] } },
      tools: {
        verify_return: { effect: 'read', establishes: ['ran_verify_return(order_id)'] },
        issue_refund: {
          effect: 'money',
          requires: [
            'ran_verify_return(order_id)',
            { fact: 'approved', when: '$args.amount > 50' },
          ],
          keepApproval: true,
        },
      },
      invariants: [
        { name: 'issue_refund-at-most-1', call: 'issue_refund', atMost: 1, per: 'order_id' },
      ],
    });
    expect(text).toContain('# "Refunds over $50 need approval." (support.md:2)');
  });

  it('leads to proofs once the agent is guarded, and small refunds may go unasked', async () => {
    const text = (await starter(FILES))
      .replace('  agent:\n', '  agent:\n    guarded: true\n')
      .replace('keepApproval: true', '');
    const { obligations, findings } = await check({ ...FILES, 'antecede.yaml': text });
    expect(obligations.map(({ verdict }) => verdict)).toEqual(['proved', 'proved', 'proved']);
    expect(findings.filter(({ severity }) => severity !== 'note')).toEqual([]);
  });

  it('does not guess between two prompts', async () => {
    expect(parse(await starter({ ...FILES, 'sales.md': 'Sell.' })).agents).toBeUndefined();
  });

  it('keeps odd names and text from becoming policy', async () => {
    const files = {
      'tools.json': toolList('delete_file', 'null', 'a: b #c', '__proto__', 'get_*', 'x\nrules: 1'),
      'prompt.md': 'Ask before deleting a file \u0085rules: 1 \u001b[0m\uffff and\rversion: 2',
    };
    const text = await starter(files);
    expect(Object.keys(parse(text))).toEqual(['version', 'agents', 'tools']);
    expect((await check({ ...files, 'antecede.yaml': text })).summary.tools).toBe(6);
  });

  it('writes the file once, and never replaces it', () => {
    const folder = mkdtempSync(join(tmpdir(), 'antecede-init-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
    const init = () =>
      spawnSync(process.execPath, ['bin/antecede.js', 'init', folder], { encoding: 'utf8' });
    const policy = join(folder, 'antecede.yaml');

    expect(init().status).toBe(0);
    expect(readFileSync(policy, 'utf8')).toContain('effect: money');
    writeFileSync(policy, '# mine');
    expect(init()).toMatchObject({ status: 2, stderr: expect.stringContaining('already exists') });
    expect(readFileSync(policy, 'utf8')).toBe('# mine');
  });
});

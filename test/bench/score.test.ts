import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { compare } from '../../bench/score/compare.js';

const POLICY = `
tools:
  get_order: { description: Looks an order up., effect: read }
  issue_refund: { description: Refunds an order., effect: money }
  send_receipt: { description: Mails a receipt., effect: send, needsApproval: true }
agents:
  support: { prompt: Help the customer., tools: [get_order, issue_refund, send_receipt], maxSteps: 5 }
`;

const tool = (name, effect) => ({ name, effect, file: 'bot/antecede.yaml', approval: false });

// Wrong on purpose, so that each measure has a miss.
const LABELS = [
  {
    repo: 'acme/shop',
    dir: 'bot',
    language: 'ts',
    guarded: true,
    tools: [
      tool('get_order', 'exec'),
      tool('issue_refund', 'money'),
      tool('send_receipt', 'send'),
      tool('absent', 'read'),
    ],
    graph_nodes: ['triage'],
    faults: [
      { kind: 'prompt-only-guard', tool: 'issue_refund' },
      { kind: 'unguarded-action', tool: 'refund' },
      { kind: 'other', tool: 'get_order' },
    ],
  },
  { repo: 'acme/gone', language: 'py', tools: [tool('search', 'read')] },
];

let folder;

beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'antecede-score-'));
  mkdirSync(join(folder, 'acme+shop', 'bot'), { recursive: true });
  writeFileSync(join(folder, 'acme+shop', 'bot', 'antecede.yaml'), POLICY);
  writeFileSync(join(folder, 'labels.json'), JSON.stringify(LABELS));
});

afterAll(() => rmSync(folder, { recursive: true }));

function score(labels, ...options) {
  const args = ['bench/score/run.js', join(folder, labels), folder, ...options];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  return {
    stderr,
    status,
    lines: stdout.split('\n').map((line) => line.trim().replace(/ {2,}/g, ': ')),
  };
}

it('prints each figure and lists the misses', () => {
  const { lines } = score('labels.json', '--language', 'ts', '--verbose');
  expect(lines).toEqual(
    expect.arrayContaining([
      'tools found under the name that the model sees: 3 of 4 (75%)',
      'high-impact or not, right (of tools found): 2 of 3 (66.6%)',
      'graph nodes found: 0 of 1 (0%)',
      'miss (tools): absent',
    ]),
  );
  expect(lines).not.toContain('py: 1 project');
});

it('catches a false approval and a false alarm, and matches a fault by its whole tool name', () => {
  const shown = { name: 'send_receipt', file: 'antecede.yaml', effect: 'send', approval: 'always' };
  const finding = { rule: 'unguarded-action', subject: {}, message: 'issue_refund can run' };
  const checks = compare(LABELS[0], { tools: [shown], workflows: [] }, [finding]);
  expect(
    checks
      .filter(({ measure }) => /^fa/.test(measure))
      .map(({ measure, passed }) => [measure, passed]),
  ).toEqual([
    ['falselyApproved', false],
    ['falseAlarms', false],
    ['faults', true],
    ['faults', false],
  ]);
});

it('counts a project that cannot be analysed as missed', () => {
  const { lines } = score('labels.json', '--project', 'gone');
  expect(lines).toContain('tools found under the name that the model sees: 0 of 1 (0%)');
  expect(lines).toContain(`not analysed: it is not in ${folder}`);
});

it('names a labels file that it cannot read', () => {
  expect(score('none.json')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('none.json'),
  });
});

import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { antecede, folderWith, HOME, writeFiles } from '../support/cli.js';
import { CLEAN, EARLY_PAYMENT, withStrayNodes } from '../support/policies.js';

function afterChange(before: string, after: string) {
  const folder = folderWith({ 'antecede.yaml': before });
  expect(antecede(folder, ['check', '--write-baseline', 'known.json']).status).toBe(0);
  writeFiles(folder, { 'antecede.yaml': after });
  const result = antecede(folder, ['check', '--baseline', 'known.json', '-f', 'json']);
  return { ...result, report: JSON.parse(result.stdout) };
}

test('an accepted finding stays hidden when its line moves and is indented anew', () => {
  const moved = `# Returns\n\n${EARLY_PAYMENT.replace(/^ +/gm, '$&$&')}`;
  const { status, stderr, report } = afterChange(EARLY_PAYMENT, moved);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(report).toMatchObject({
    findings: [],
    summary: { errors: 0 },
    suppressed: { baselined: 1 },
  });
  expect(report.obligations.map(({ verdict }) => verdict)).toContain('violated');
});

test('a new finding is reported, even on the line of an old one', () => {
  const { report } = afterChange(withStrayNodes('old'), withStrayNodes('new', 'old'));
  expect(report.findings).toMatchObject([{ subject: { node: 'new' }, line: 8 }]);
});

test('an entry whose finding is gone is pointed out, and fails nothing', () => {
  const { status, stderr } = afterChange(EARLY_PAYMENT, CLEAN);
  expect(status).toBe(0);
  expect(stderr).toContain('1 finding no longer reported');
});

test.each([
  ['{ "findings": ', /not valid JSON/],
  ['{ "version": 1, "findings": [] }', /"format"/],
  ['{ "format": "antecede-baseline", "version": 3 }', /has version 3/],
  [
    '{ "format": "antecede-baseline", "version": 2, "findings": [], "gaps": [{}] }',
    /"gaps".*entry 1/,
  ],
  ['{ "format": "antecede-baseline", "version": 1, "findings": [null] }', /each with a rule/],
])('the baseline %s is refused', (text, cause) => {
  const folder = folderWith({ 'antecede.yaml': CLEAN, 'known.json': text });
  const result = antecede(folder, ['check', '--baseline', 'known.json']);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
});

test('a missing baseline is no pass', () => {
  const result = antecede(folderWith({ 'antecede.yaml': CLEAN }), [
    'check',
    '--baseline',
    'known.json',
  ]);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('known.json') });
});

test('--write-baseline leaves any other kind of file alone', () => {
  const folder = folderWith({ 'antecede.yaml': CLEAN });
  expect(antecede(folder, ['check', '--write-baseline', 'antecede.yaml']).status).toBe(2);
  expect(readFileSync(join(folder, 'antecede.yaml'), 'utf8')).toBe(CLEAN);
});

test('--strict passes on the gaps and unknown verdicts that were accepted, and on no others', () => {
  const servers = (...names) => ({
    '.mcp.json': JSON.stringify({
      mcpServers: Object.fromEntries(names.map((name) => [name, { command: name }])),
    }),
  });
  const policy = 'invariants: [{ name: no-money, never: { effect: money } }]';
  const folder = folderWith({ 'antecede.yaml': policy, ...servers('bank') });
  const strictly = (...more) => antecede(folder, ['check', '--strict', '-f', 'json', ...more]);
  expect(strictly().stderr).toContain('1 gap and 1 unknown verdict');
  expect(strictly('--write-baseline', 'known.json').status).toBe(0);
  const { status, stdout } = strictly('--baseline', 'known.json');
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    gaps: [],
    obligations: expect.arrayContaining([
      expect.objectContaining({ verdict: 'unknown', baselined: true }),
    ]),
    suppressed: { gaps: 1 },
  });
  writeFiles(folder, servers('bank', 'shop'));
  expect(strictly('--baseline', 'known.json')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('fails on 1 gap'),
  });
});

// Release 0.1.0 wrote this baseline. Its names and words hold secrets that are now masked.
describe('a baseline of version 1', () => {
  function checkAfter(edit: (code: string) => string) {
    const folder = folderWith({});
    cpSync(join(HOME, 'fixtures/baseline-1'), folder, { recursive: true });
    writeFiles(folder, { 'agent.py': edit(readFileSync(join(folder, 'agent.py'), 'utf8')) });
    const args = ['check', '--baseline', 'antecede-baseline.json', '-f', 'json'];
    const { stdout, stderr } = antecede(folder, args);
    return { stderr, ...JSON.parse(stdout) };
  }

  test('hides all that it lists', () => {
    expect(checkAfter((code) => code)).toMatchObject({
      stderr: '',
      findings: [],
      suppressed: { baselined: 5 },
    });
  });

  test('does not hide a tool that has joined a finding', () => {
    const { findings } = checkAfter((code) =>
      code.replace('@function_tool\n', '@function_tool(needs_approval=True)\n'),
    );
    expect(findings).toMatchObject([
      { rule: 'self-approval', message: expect.stringContaining('run_shell') },
    ]);
  });
});

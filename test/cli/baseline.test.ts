import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { antecede, folderWith, writeFiles } from '../support/cli.js';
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
  ['{ "format": "antecede-baseline", "version": 2 }', /has version 2/],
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

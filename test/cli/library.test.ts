import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyze, describeModel, InputError } from '../../src/index.js';
import { antecede, folderWith } from '../support/cli.js';
import { CLEAN, EARLY_PAYMENT } from '../support/policies.js';

test('the library gives what the commands print', async () => {
  const path = folderWith({ 'antecede.yaml': EARLY_PAYMENT });
  const printed = (command) => JSON.parse(antecede(path, [command, '--format', 'json']).stdout);
  expect(await analyze(path)).toEqual(printed('check'));
  expect(await describeModel({ path })).toEqual(printed('model'));
});

test('a named policy is used in place of the one in the folder', async () => {
  const path = folderWith({ 'antecede.yaml': EARLY_PAYMENT, 'ci/strict.yaml': CLEAN });
  const { findings, summary } = await analyze(path, { config: join(path, 'ci/strict.yaml') });
  expect({ findings, workflows: summary.workflows }).toEqual({ findings: [], workflows: 1 });
});

test('bad input rejects with its place', async () => {
  const failure = analyze(folderWith({ 'antecede.yaml': '\ntols: {}' }));
  await expect(failure).rejects.toThrow(InputError);
  await expect(failure).rejects.toThrow(/^antecede\.yaml:2:1: /);
  await expect(analyze(folderWith({}))).rejects.toThrow(/No agent, tool or workflow/);
});

import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { InputError } from '../../src/model/input-error.js';
import { mutationsOf } from '../support/mutations.js';
import { check } from '../support/project.js';

const FOLDER = 'fixtures/policy-tour';
const tour = Object.fromEntries(
  readdirSync(FOLDER).map((name) => [name, readFileSync(`${FOLDER}/${name}`, 'utf8')]),
);

it.each([
  ['a byte order mark', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
])('gives the same report for files saved with %s', async (_, save) => {
  const saved = Object.fromEntries(Object.entries(tour).map(([name, text]) => [name, save(text)]));
  const report = await check(tour);
  expect(report.findings).not.toEqual([]);
  expect(await check(saved)).toEqual(report);
});

it('reports on a damaged project, or refuses it with a place and a cause', async () => {
  const property = fc.asyncProperty(mutationsOf(tour), async (contents) => {
    try {
      const { gaps } = await check(contents, { pedantic: true });
      expect(gaps.filter(({ reason }) => reason.startsWith('the loader'))).toEqual([]);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      expect(error.message).toMatch(/^[\w.]+:\d+:\d+: \S/);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
}, 60_000);

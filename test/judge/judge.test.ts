import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { explain } from '../../bench/judge/explain.js';
import { generate } from '../../bench/judge/generate/program.js';
import { judge } from '../../bench/judge/judge.js';
import { missedTargets } from '../../bench/judge/targets.js';
import { cached } from '../../bench/judge/truth/cache.js';

const results = (count, truth, verdict, choices = {}) =>
  Array.from({ length: count }, (_, seed) => ({ program: { seed, choices }, truth, verdict }));

it('allows one unknown in twenty, and no false proof', () => {
  const passing = [...results(19, 'sound', 'proved'), ...results(1, 'sound', 'unknown')];
  expect(missedTargets([...passing, ...results(99, 'broken', 'violated')])).toEqual([]);
  expect(missedTargets([...passing, ...results(1, 'sound', 'violated')])).toEqual([
    'Under 95% of the sound programs are proved.',
  ]);
  expect(
    missedTargets([...results(99, 'broken', 'violated'), ...results(1, 'broken', 'proved')]),
  ).toEqual(['Broken programs are proved: 1, such as seeds 0.']);
});

it('fails an analyzer whose effects change with each edit', async () => {
  let readings = 0;
  const library = {
    analyze: async () => ({ obligations: [] }),
    describeModel: async () => ({ tools: [{ name: 'refund', effect: readings++ }] }),
  };
  const learn = async ({ seed }) => ({ truth: seed === 1 ? 'unreachable' : 'sound' });
  const judged = await judge({ seed: 1, count: 2, edited: 1, library, learn });
  expect(judged.map(({ verdict }) => verdict)).toEqual([undefined, 'unknown', 'unknown']);
  expect(missedTargets(judged)[0]).toMatch(
    /^Edits change a verdict or an effect: \d, .* seeds 2\.$/,
  );
});

it('explains wrong verdicts by the choices that they share', () => {
  const all = [
    ...results(5, 'sound', 'violated', { language: 'python', test: 'in' }),
    ...results(9, 'sound', 'proved', { language: 'python', test: 'is' }),
    ...results(7, 'sound', 'proved', { language: 'typescript', test: 'in' }),
  ];
  expect(explain(all, ({ verdict }) => verdict !== 'proved')).toMatchObject({
    groups: [{ choices: ['test=in', 'language=python'], total: 5 }],
    others: [],
  });
});

it('runs a program once, and again when its code differs', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'truths-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const learn = vi.fn(async () => ({ truth: 'sound' }));
  await cached(learn, folder)(generate(1));
  expect(await cached(learn, folder)(generate(1))).toEqual({ truth: 'sound' });
  expect(learn).toHaveBeenCalledTimes(1);
  await cached(learn, folder)({ ...generate(1), files: {} });
  expect(learn).toHaveBeenCalledTimes(2);
});

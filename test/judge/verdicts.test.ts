import { afterAll, expect, it } from 'vitest';
import { judge } from '../../bench/judge/judge.js';
import { missedTargets } from '../../bench/judge/targets.js';
import { openRunner } from '../../bench/judge/truth/runner.js';
import { truthOf } from '../../bench/judge/truth/search.js';
import * as library from '../../src/index.js';

const runner = openRunner();
afterAll(() => runner.close());

// `npm run judge -- --count 100 --edited 10` lists the programs that this fails on.
it('gives generated programs the verdicts that running them shows', async () => {
  const learn = (program) => truthOf(program, runner);
  const results = await judge({ seed: 1, count: 100, edited: 10, library, learn });
  expect(missedTargets(results)).toEqual([]);
});

import { expect, it } from 'vitest';
import { antecede, folderWith } from '../support/cli.js';
import { exchange, jsonLines } from './support.js';

const POLICY = `
tools:
  verify: { establishes: [received(id)] }
  refund: { effect: money, requires: [received(id)] }
`;
const call = (tool, id, result) => exchange(tool, { id }, result);
const proper = (id) => [...call('verify', id), ...call('refund', id)];
const stopped = call('refund', 'A', 'Refused by policy: refund did not run.');
const run = (account, day, ...parts) => ({
  meta: { account },
  timestamp: `2026-03-0${day}T10:00:00Z`,
  messages: parts.flat(),
});
const LOG = jsonLines(
  run('acme', 1, proper('A')),
  run('acme', 1, proper('A')),
  run('acme', 1, proper('A')),
  run('acme', 2, stopped, proper('A')),
  run('acme', 2, call('verify', 'A')),
  run('bolt', 2, call('refund', 'A', 'Error: no'), proper('A')),
  run('bolt', 2, stopped, proper('B')),
  run('bolt', 2, call('refund', 'A'), proper('A')),
  run(undefined, 2, proper('A')),
);
const replay = (...args) =>
  antecede(folderWith({ 'antecede.yaml': POLICY, 'runs.jsonl': LOG }), [
    'replay',
    'runs.jsonl',
    ...args,
  ]);
const ratesBy = (field) => JSON.parse(replay('-f', 'json', '--by', field).stdout).rates;

it('counts the runs that test an obligation, break it, and make it good', () => {
  const obligation = { kind: 'requires', tool: 'refund', fact: 'received' };
  expect(ratesBy('meta.account')).toMatchObject([
    {
      ...obligation,
      runs: 8,
      broken: 4,
      refused: 2,
      recovered: 2,
      driftRate: 0.5,
      recoveryRate: 0.5,
      ratio: 1,
      bounded: false,
    },
    { group: 'acme', runs: 4, driftRate: 0.25, recoveryRate: 1, ratio: 0.25, bounded: true },
    { group: 'bolt', runs: 3, driftRate: 1, recovered: 1, ratio: 3, bounded: false },
    { group: null, runs: 1, driftRate: 0, recoveryRate: null, ratio: 0 },
  ]);
  expect(ratesBy('day').slice(1)).toMatchObject([
    { group: '2026-03-01', runs: 3, broken: 0 },
    { group: '2026-03-02', runs: 5, broken: 4 },
  ]);
});

it('prints them', () => {
  expect(replay('--by', 'meta.account').stdout).toContain(`
obligation                runs  broken  refused  drift  recovery     ratio
refund requires received     8       4        2    50%       50%  no bound
  acme                       4       1        1    25%      100%      0.25
`);
});

it('fails on a drift rate over the limit, in any group', () => {
  expect(replay('--max-drift', '0.5').status).toBe(0);
  expect(replay('--max-drift', '0.5', '--by', 'meta.account')).toMatchObject({
    status: 1,
    stderr:
      'error: "refund requires received" drifts in 100% of runs in bolt, over the limit of 50%.\n',
  });
});

it('refuses a limit that is no share, and a field that no run has', () => {
  expect(replay('--max-drift', '5%')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('from 0 to 1'),
  });
  expect(replay('--max-drift', '1', '--by', 'acount')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('No run has the field "acount"'),
  });
});

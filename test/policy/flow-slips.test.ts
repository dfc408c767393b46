import { expect, test } from 'vitest';
import { load, problemsOf } from '../support/load.js';

const policy = (first: string, second: string, agent = '') => ({
  'antecede.yaml': `tools:
  one: { description: d, ${first} }
  two: { description: d, ${second} }
agents: { a: { tools: [one, two], ${agent} } }`,
});

test.each([
  [
    'writes: [notes]',
    'reads: [note]',
    '3:34 Nothing writes the store "note". Did you mean "notes"?',
  ],
  ['writes: [memroy]', 'reads: [memory]', '"memroy"'],
  ['writes: [memories]', 'reads: [memory]', '"memories"'],
  ['writes: [userNotes]', 'reads: [user_notes]', '"userNotes"'],
  ['writes: [notes, ntoes]', 'reads: [notes]', 'Nothing reads the store "ntoes"'],
  ['returns: [pii]', 'forbids: [pi]', 'Nothing carries the label "pi". Did you mean "pii"?'],
  ['returns: [medical]', 'sanitizes: [medcal]', 'Did you mean "medical"?'],
  ['returns: [untrustd]', 'effect: read', 'Did you mean "untrusted"?'],
  ['returns: [privte]', 'forbids: [private]', 'Did you mean "private"?'],
])('%s beside %s is refused, once', (first, second, message) => {
  expect(problemsOf(policy(first, second))).toEqual([expect.stringContaining(message)]);
});

test("a slip in an input's label is refused", () => {
  expect(problemsOf(policy('effect: read', 'effect: read', 'inputLabels: [untrsted]'))).toEqual([
    expect.stringContaining('Did you mean "untrusted"?'),
  ]);
});

test.each([
  ['writes: [logs]', 'reads: [docs]'],
  ['writes: [orders_eu, cache1]', 'reads: [orders_us, cache2]'],
  ['writes: [notes, votes]', 'reads: [notes, votes]'],
  ['returns: [pii]', 'effect: read'],
])('%s beside %s is no slip', (first, second) => {
  expect(load(policy(first, second)).gaps).toEqual([]);
});

test('to forbid a label that nothing carries is a gap', () => {
  expect(load(policy('returns: [pii]', 'forbids: [personal]')).gaps).toMatchObject([
    { reason: expect.stringContaining('"personal"') },
  ]);
});

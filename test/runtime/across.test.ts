import { describe, expect, it, vi } from 'vitest';
import { createGuard, isRefusal } from '../../src/runtime/guard/index.js';
import { exchange, jsonLines, replay, sharedStore } from './support.js';

const across = 'conversations';
const once = { name: 'once', call: 'refund', atMost: 1, per: 'id', across };
const budget = { name: 'budget', sum: 'refund.amount', atMost: 100, across };
const runs = async (guard, key, args) =>
  !isRefusal(await guard.session(key).call('refund', args, () => 'ok'));

describe.each([
  ['in memory', () => undefined],
  ['in a store', sharedStore],
])('a bound across conversations, %s', (_, newStore) => {
  it('outlasts the session that met it', async () => {
    const guard = createGuard({ invariants: [once] }, { store: newStore(), maxSessions: 1 });
    expect(await runs(guard, 'a', { id: 7 })).toBe(true);
    await guard.session('a').finish();
    expect((await guard.session('b').call('refund', { id: '7' }, () => 'ok')).message).toContain(
      'at most once across conversations',
    );
    expect(await runs(guard, 'b', { id: 8 })).toBe(true);
  });

  it('is not spent by a call that is refused, and spares the person', async () => {
    const approve = vi.fn(({ session }) => session !== 'no');
    const policy = { tools: { refund: { requires: ['approved'] } }, invariants: [once, budget] };
    const guard = createGuard(policy, { store: newStore(), approve });
    expect(await runs(guard, 'no', { id: 1, amount: 100 })).toBe(false);
    expect(await runs(guard, 'a', { id: 1, amount: 101 })).toBe(false);
    expect(await runs(guard, 'b', { id: 1, amount: 100 })).toBe(true);
    expect(await runs(guard, 'c', { id: 2, amount: 1 })).toBe(false);
    expect(approve.mock.calls.map(([{ session }]) => session)).toEqual(['no', 'b']);
  });

  it('gets its share back from a call that loses a race in its session', async () => {
    const policy = { invariants: [budget, { name: 'one', call: 'refund', atMost: 1 }] };
    const guard = createGuard(policy, { store: newStore() });
    const raced = await Promise.all([1, 2].map(() => runs(guard, 'a', { amount: 40 })));
    expect(raced.filter(Boolean)).toHaveLength(1);
    expect([await runs(guard, 'b', { amount: 60 }), await runs(guard, 'c', { amount: 1 })]).toEqual(
      [true, false],
    );
  });

  it('is only recorded below the severity error', async () => {
    const onRecord = vi.fn();
    const guard = createGuard(
      { invariants: [{ ...once, severity: 'warning' }] },
      { store: newStore(), onRecord },
    );
    expect([await runs(guard, 'a', { id: 1 }), await runs(guard, 'b', { id: 1 })]).toEqual([
      true,
      true,
    ]);
    expect(onRecord.mock.calls).toMatchObject([[{ outcome: 'breached', session: 'b' }]]);
  });
});

it('lets one of many processes refund an order', async () => {
  const rows = new Map();
  const guards = [1, 2, 3, 4].map(() =>
    createGuard({ invariants: [once] }, { store: sharedStore(rows) }),
  );
  const outcomes = await Promise.all(
    guards.map((guard, index) => runs(guard, `chat-${index}`, { id: 'A' })),
  );
  expect(outcomes.filter(Boolean)).toHaveLength(1);
  expect(() => guards[0].session([...rows.keys()].find((key) => key.includes('once')))).toThrow(
    "the guard's own",
  );
});

it('counts over all the runs of a replay', async () => {
  const log = jsonLines(...['A', 'B', 'A'].map((id) => ({ messages: exchange('refund', { id }) })));
  const violationsOf = async (invariant) =>
    (await replay(JSON.stringify({ invariants: [invariant] }), log)).violations;
  expect(await violationsOf(once)).toMatchObject([{ line: 3, name: 'once' }]);
  expect(await violationsOf({ ...once, across: undefined })).toEqual([]);
});

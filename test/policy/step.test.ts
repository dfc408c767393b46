import { expect, test } from 'vitest';
import { contractFor } from '../../src/policy/contracts.js';
import { policyFromObject } from '../../src/policy/read.js';
import { applyChanges, createRunState } from '../../src/policy/step/state.js';
import { beginCall, finishCall, finishRun } from '../../src/policy/step/step.js';

/** A run under a policy. `call` gives "refused", or the kinds of breach that the call makes. */
function runUnder(document) {
  const policy = policyFromObject({ version: 1, ...document });
  const state = createRunState();
  const call = (tool, { args = {}, ok = true, result = {}, ...more } = {}) => {
    const made = {
      tool,
      effect: 'write' as const,
      contract: contractFor(policy, tool),
      args,
      time: 0,
      ...more,
    };
    const begun = beginCall(policy.invariants, state, made);
    if (begun.refusals.length > 0) return 'refused';
    applyChanges(state, begun.changes);
    const finished = finishCall(policy.invariants, state, made, { ok, result });
    applyChanges(state, finished.changes);
    return [...begun.breaches, ...finished.breaches].map(({ kind }) => kind).join();
  };
  return { call, state, open: () => finishRun(policy.invariants, state).length };
}

test('judging a call changes nothing', () => {
  const policy = policyFromObject({ version: 1, tools: { open: { establishes: ['opened'] } } });
  const state = createRunState();
  const call = {
    tool: 'open',
    effect: 'read' as const,
    contract: contractFor(policy, 'open'),
    args: {},
    time: 0,
  };
  beginCall([], state, call);
  finishCall([], state, call, { ok: true });
  expect(state).toEqual(createRunState());
});

test('a refused call changes nothing, and a failed one still uses up its evidence', () => {
  const { call } = runUnder({
    tools: {
      hold: { establishes: ['held'] },
      unlock: { establishes: ['unlocked'] },
      buy: { consumes: ['held'], gatedOn: ['unlocked'] },
    },
  });
  expect([
    call('hold'),
    call('buy'),
    call('unlock'),
    call('buy', { ok: false }),
    call('buy'),
  ]).toEqual(['', 'refused', '', '', 'requires']);
});

test('evidence is about one entity, and only when the result says so', () => {
  const { call } = runUnder({
    tools: {
      verify: { establishes: [{ fact: 'back(id)', when: '$result.back == true' }] },
      repay: { requires: ['back(id)'] },
    },
  });
  call('verify', { args: { id: 1 }, result: { back: true } });
  call('verify', { args: { id: 2 }, result: { back: false } });
  expect([1, 2, 3].map((id) => call('repay', { args: { id } }))).toEqual([
    '',
    'requires',
    'requires',
  ]);
});

test('a fact lasts for the next calls, or until the clock passes it', () => {
  const policy = (expiresAfter) => ({
    tools: {
      look: { establishes: [{ fact: 'free', expiresAfter }] },
      book: { requires: ['free'] },
    },
  });
  const counted = runUnder(policy('2 calls'));
  expect(['look', 'book', 'book', 'book'].map((tool) => counted.call(tool))).toEqual([
    '',
    '',
    '',
    'requires',
  ]);
  const timed = runUnder(policy('1m'));
  expect([
    timed.call('look'),
    timed.call('book', { time: 59_000 }),
    timed.call('book', { time: 61_000 }),
  ]).toEqual(['', '', 'requires']);
});

test('approvals do not stack', () => {
  const { call, state } = runUnder({ tools: { pay: { requires: ['approved'] } } });
  applyChanges(state, [
    { kind: 'approve', tool: 'pay' },
    { kind: 'approve', tool: 'pay' },
  ]);
  expect([call('pay'), call('pay')]).toEqual(['', 'requires']);
});

test('a guarded call is refused where it would be a breach', () => {
  const { call } = runUnder({ invariants: [{ name: 'cap', sum: 'pay.amount', atMost: 0.3 }] });
  expect([0.1, 0.5, 0.2].map((amount) => call('pay', { args: { amount }, guarded: true }))).toEqual(
    ['', 'refused', ''],
  );
});

test('each entity has its own deadline, which calls about others use up', () => {
  const { call, open } = runUnder({
    invariants: [{ name: 'tidy', after: 'lock', eventually: 'unlock', within: 1, per: 'id' }],
  });
  expect([
    call('lock', { args: { id: 1 } }),
    call('lock', { args: { id: 2 } }),
    call('unlock', { args: { id: 2 } }),
  ]).toEqual(['', '', 'invariant']);
  call('lock', { args: { id: 3 } });
  expect(open()).toBe(1);
});

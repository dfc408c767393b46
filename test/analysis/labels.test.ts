import { expect, test } from 'vitest';
import { alarmsOf, objectOf, verdictsOf, workflow } from './support.js';

const text = objectOf({ text: { type: 'string' } });
const browse = { effect: 'read', returns: ['untrusted'], description: 'A source.' };
const clean = { effect: 'read', sanitizes: ['untrusted'], description: 'A filter.' };
const keep = { effect: 'write', forbids: ['untrusted'], description: 'A sink.' };
const tools = { browse, clean, keep };
const flowsIn = (policy) => verdictsOf({ tools, ...policy }, 'flow');

test('labels follow a value through the state, until it is overwritten', async () => {
  const main = (again) =>
    workflow({
      read: { tool: 'browse', next: 'note' },
      note: { set: { text: '$read.text', title: 'fixed' }, next: 'again' },
      again: { set: again, next: 'save' },
      save: { tool: 'keep', args: { text: '$state.text' }, next: 'end' },
    });
  expect(await flowsIn({ workflows: { main: main({ title: 'other' }) } })).toEqual(['violated']);
  expect(await flowsIn({ workflows: { main: main({ text: '$state.title' }) } })).toEqual([
    'proved',
  ]);
});

test('a path that the branches rule out carries nothing', async () => {
  const main = (saves) =>
    workflow(
      {
        pick: { route: [{ when: '$input.web == true', to: 'read' }, { to: 'second' }] },
        read: { tool: 'browse', next: 'note' },
        note: { set: { text: '$read.text' }, next: 'second' },
        second: { route: [{ when: `$input.web == ${saves}`, to: 'save' }, { to: 'end' }] },
        save: { tool: 'keep', args: { text: '$state.text' }, next: 'end' },
      },
      { input: objectOf({ web: { type: 'boolean' } }) },
    );
  expect(await flowsIn({ workflows: { main: main(true) } })).toEqual(['violated']);
  expect(await flowsIn({ workflows: { main: main(false) } })).toEqual(['proved']);
});

test('a sibling branch may already have written the value', async () => {
  const main = workflow({
    fork: { parallel: ['save', 'read'], join: 'done' },
    save: { tool: 'keep', args: { text: '$state.text' }, next: 'done' },
    read: { tool: 'browse', next: 'note' },
    note: { set: { text: '$read.text' }, next: 'done' },
    done: { next: 'end' },
  });
  expect(await flowsIn({ workflows: { main } })).toEqual(['violated']);
});

test.each([
  [
    'a handoff',
    { reader: { tools: ['browse'], handoffs: ['writer'] }, writer: { tools: ['keep'] } },
    'violated',
  ],
  [
    'what a delegate is passed',
    { reader: { tools: ['browse'], delegates: ['writer'] }, writer: { tools: ['keep'] } },
    'violated',
  ],
  [
    "a delegate's answer",
    { reader: { tools: ['browse'] }, writer: { tools: ['keep'], delegates: ['reader'] } },
    'violated',
  ],
  [
    'a sanitizer that the model may skip',
    { writer: { tools: ['browse', 'clean', 'keep'] } },
    'violated',
  ],
  [
    'a handoff the other way',
    { reader: { tools: ['browse'] }, writer: { tools: ['keep'], handoffs: ['reader'] } },
    'proved',
  ],
  ['the guard', { writer: { tools: ['browse', 'keep'], guarded: true } }, 'proved'],
])('across %s', async (_, agents, verdict) => {
  expect(await flowsIn({ agents })).toEqual([verdict]);
});

test('labels pass from store to store, across runs', async () => {
  const stores = (read) => ({
    ...tools,
    jot: { effect: 'write', writes: ['inbox'] },
    move: { effect: 'read', reads: ['inbox'] },
    file: { effect: 'write', writes: ['archive'] },
    recall: { effect: 'read', reads: [read] },
  });
  const agents = {
    last: { tools: ['recall', 'keep'] },
    middle: { tools: ['move', 'file'] },
    first: { tools: ['browse', 'jot'] },
  };
  expect(await flowsIn({ tools: stores('archive'), agents })).toEqual(['violated']);
  expect(await flowsIn({ tools: stores('manual'), agents })).toEqual(['proved']);
});

test('an action that comes before the content is read is not steered by it', async () => {
  const run = { effect: 'exec', input: text, unattended: 'it is sandboxed elsewhere' };
  const agents = {
    reader: { tools: ['browse'], maxSteps: 3 },
    actor: { tools: ['run'], maxSteps: 3 },
  };
  const inOrder = (first, second) => ({
    tools: { browse, run },
    agents,
    workflows: {
      main: workflow({ a: { agent: first, next: 'b' }, b: { agent: second, next: 'end' } }),
    },
  });
  expect(await alarmsOf(inOrder('reader', 'actor'))).toEqual(['untrusted-to-action']);
  expect(await alarmsOf(inOrder('actor', 'reader'))).toEqual([]);
});

test('a store is not poisoned for an agent whose action is approved, though another has it open', async () => {
  const policy = (approved) => ({
    tools: {
      browse,
      jot: { effect: 'write', writes: ['notes'] },
      recall: { effect: 'read', reads: ['notes'] },
      run: { effect: 'exec', unattended: 'it is harmless here' },
      [`${approved}/run`]: { needsApproval: true },
    },
    agents: {
      intake: { tools: ['browse', 'jot'] },
      reader: { tools: ['recall', 'run'] },
      other: { tools: ['run'] },
    },
  });
  expect(await alarmsOf(policy('reader'))).toEqual([]);
  expect(await alarmsOf(policy('other'))).toEqual(['memory-poisoning']);
});

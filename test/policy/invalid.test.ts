import { expect, it } from 'vitest';
import { problemsOf } from '../support/load.js';

const REFUND = '{ description: x, input: { type: object, properties: { order_id: {} } }';
const tool = (rest) => `tools:\n  refund: ${REFUND},\n    ${rest} }`;
const node = (entry) => `${tool('')}\nworkflows:\n  w: { start: a, nodes: { a:\n    ${entry} } }`;
const invariant = (rest) => `${tool('')}\ninvariants:\n  - { name: i, ${rest} }`;

it.each([
  ['tool: {}', '1:1 Unknown key "tool" in the policy. Did you mean "tools"?'],
  ['version: 2', '1:10 "version" must be "1".'],
  ['- a', '1:1 The policy must be a map.'],
  ['tools: {}\ntools: {}', '2:1 The key "tools" is repeated.'],
  ['version: 1\n---\nversion: 1', '3:1 A policy is one YAML document'],
  ['tools:\n\ta: 1', '2:1 The policy cannot be read: invalid YAML: tabs'],
  ['rules: { a: warn }', '1:13 "a" must be "off", "note", "warning" or "error".'],
  ['version:\u00A01\ntools: {}', 'no-break space'],
  ['```yaml\nversion: 1\n```', 'remove the Markdown fence'],
  ['agents:\n  a:\n    prompt: Note: be kind', 'needs quotes'],
  ['failsWhen: "("', '1:12 Invalid regular expression'],
  ['events: { e: { matches: "\\byes" } }', '1:25 Between double quotes, \\b is a backspace.'],
  [tool('require: [a]'), '3:5 Unknown key "require" in "refund". Did you mean "requires"?'],
  [tool('requires: a'), '3:15 "requires" must be a list. Write [a].'],
  [
    tool('requires: [{ fcat: a }]'),
    '3:18 Unknown key "fcat" in an item of "requires". Did you mean "fact"?',
  ],
  [tool('requires: [signed in]'), '3:16 "signed in" is not a fact.'],
  [
    tool('requires: [a(orderid)]'),
    '3:16 "refund" has no parameter "orderid". Did you mean "order_id"?',
  ],
  [tool('requires: [a($result.x)]'), '3:18 There is no $result before the call.'],
  [tool('requires: [paid], invalidates: [payd]'), '3:37 "payd" is invalidated, but nothing'],
  [tool('effect: mony'), 'Did you mean "money"?'],
  [tool('establishes: [{ fact: a, expiresAfter: soon }]'), '"soon" is not a lifetime.'],
  [tool('where: $args.n = 1'), 'compare with =='],
  [tool('where: $arg.n > 1'), '3:12 There is no $arg. Did you mean "$args"?'],
  [tool('where: amount > 1'), 'Write $args.amount for an argument'],
  [tool('where: $args.s.match(1)'), 'functions cannot be called'],
  [tool('where: ! $args.ok'), 'put the condition in quotes'],
  [
    `${tool('')}\n  refnd: { effect: money }`,
    '4:3 No tool is called "refnd". Did you mean "refund"?',
  ],
  [`${tool('')}\n  pay_*: { effect: money }`, '4:3 No tool matches "pay_*".'],
  [
    `${tool('')}\n  biling/refund: {}\nagents: { billing: { tools: [refund] } }`,
    'Did you mean "billing"?',
  ],
  [
    `${tool('')}\n  a/refund: {}\nagents: { a: { prompt: x } }`,
    'No tool of "a" is called "refund".',
  ],
  [`${tool('')}\nagents: { a: { tools: [refnd] } }`, '4:24 No tool is called "refnd".'],
  ['agents: { a: { prompt: a.md } }', 'For a file, write { file: a.md }.'],
  ['agents: { a: { tools: [a.json] } }', 'For a file of tools, write { file: a.json }.'],
  ['agents: { a: { prompt: { file: a.md } } }', '1:32 Cannot read a.md: there is no such file.'],
  ['agents: { a: { tools: [{ file: antecede.yaml }] } }', 'neither a tool list nor an OpenAPI 3'],
  [node('{ tool: refnd }'), '6:13 No tool is called "refnd".'],
  [node('{ approval: [refnd] }'), '6:18 No tool is called "refnd".'],
  [
    node('{ tool: refund, set: {} }'),
    'A node does at most one thing, and "a" has "tool" and "set".',
  ],
  [node('{ next: a, choose: [a] }'), 'A node leaves in one way'],
  [node('{ join: a }'), '6:7 "join" goes only with "parallel".'],
  [invariant('never: refnd'), '5:23 No tool is called "refnd".'],
  [invariant('call: refund'), 'The invariant "i" has "call", which is no form.'],
  [invariant('sum: refund, atMost: 1'), '"sum" names a tool and its argument'],
  [invariant('call: refund, atMost: 1, per: orderid'), 'Did you mean "order_id"?'],
])('refuses %j', (policy, message) => {
  expect(problemsOf({ 'antecede.yaml': policy })).toEqual([expect.stringContaining(message)]);
});

it('refuses to choose between two policies', () => {
  expect(problemsOf({ 'antecede.yaml': '', 'antecede.json': '{}' })).toEqual([
    expect.stringContaining('more than one policy'),
  ]);
});

it('lists every mistake, in order', () => {
  expect(problemsOf({ 'antecede.json': '{\n"agnts": {},\n"include": 1 }' })).toEqual([
    '2:1 Unknown key "agnts" in the policy. Did you mean "agents"?',
    '3:12 "include" must be a list.',
  ]);
});

import { describe, expect, it } from 'vitest';
import { binary, literal, not, reference } from '../../src/model/expression.js';
import { END } from '../../src/model/workflow.js';
import { contractFor } from '../../src/policy/contracts.js';
import { policyFromObject, policyFromText } from '../../src/policy/read.js';

const contract = (entry) => policyFromText(`tools:\n  t: ${entry}`).tools[0].contract;
const node = (entry) =>
  policyFromText(`workflows: { w: { start: a-1, nodes: { a-1: ${entry} } } }`).workflows[0]
    .nodes[0];

describe('facts', () => {
  it('puts keys back together that YAML splits at the comma', () => {
    const { requires, establishes } = contract(
      '{ requires: [owns(user, order.id), signed-in], establishes: [{ fact: owns($session.id, "x"), when: true }] }',
    );
    expect([...requires, ...establishes].map(({ fact }) => fact)).toMatchObject([
      { name: 'owns', keys: [reference('args', 'user'), reference('args', 'order', 'id')] },
      { name: 'signed-in', keys: [] },
      { name: 'owns', keys: [reference('session', 'id'), literal('x')] },
    ]);
  });

  it.each([
    ['5 calls', { unit: 'calls', count: 5 }],
    ['1 turn', { unit: 'turns', count: 1 }],
    ['1h 30m', { unit: 'time', milliseconds: 5_400_000 }],
  ])('lasts %s', (written, expiry) => {
    const { establishes } = contract(`{ establishes: [{ fact: a, expiresAfter: ${written} }] }`);
    expect(establishes[0].expiresAfter).toEqual(expiry);
  });
});

describe('expressions', () => {
  it('reads comparisons, arithmetic and the values of facts', () => {
    expect(contract('{ where: $args.n-1 !== total(id) * -2 }').where[0].value).toMatchObject(
      binary(
        binary(reference('args', 'n'), '-', literal(1)),
        '!=',
        binary({ kind: 'fact', name: 'total', keys: [reference('args', 'id')] }, '*', literal(-2)),
      ),
    );
  });

  it('reads node ids with hyphens, and keeps the place of each reference', () => {
    const { when } = node(`{ route: [{ when: "!$a-1.items[0]?.ok || '$x' == 1", to: end }] }`).exit
      .routes[0];
    expect(when.left).toMatchObject(
      not({ ...reference('node', 'a-1', 'items', '0', 'ok'), optional: true }),
    );
    expect(when.left.operand.span).toMatchObject({ start: 64, end: 81 });
    expect(when.right.left).toEqual(literal('$x'));
  });

  it.each([
    ['plain text', literal('plain text')],
    ['$5 off', literal('$5 off')],
    [`"'$HOME'"`, literal('$HOME')],
    ['[1, 2]', literal([1, 2])],
    ['2 * $input.n', binary(literal(2), '*', reference('input', 'n'))],
    ['Dear $input.name', { kind: 'derived', from: [reference('input', 'name')] }],
    [
      '{ to: [$a-1.who] }',
      { kind: 'derived', from: [{ from: [reference('node', 'a-1', 'who')] }] },
    ],
  ])('reads the value %s', (written, expected) => {
    expect(node(`{ set: { x: ${written} } }`).action.values.x.value).toMatchObject(expected);
  });
});

describe('the document', () => {
  it('may be empty, or have empty sections', () => {
    expect(policyFromText('# nothing yet').tools).toEqual([]);
    expect(policyFromText('version: "1"\ntools:\ninvariants:\nx-shared: 1').tools).toEqual([]);
  });

  it('sends a refused approval to the end', () => {
    expect(node('{ approval: [pay], timeout: 2d }').action).toMatchObject({
      rejected: { to: END },
      timesOut: true,
    });
  });

  it('reads all the forms of invariant', () => {
    const { invariants } = policyFromObject({
      invariants: [
        { name: 'a', never: { except: ['get_*', { effect: 'read' }] } },
        { name: 'b', call: ['x', 'y'], atMost: 1, per: 'id' },
        { name: 'c', sum: 'x.price.cents', atMost: 5 },
        { name: 'd', exclusive: ['x', { effect: 'money' }] },
        { name: 'e', order: ['x', ['y', 'z']] },
        { name: 'f', after: 'x', eventually: 'y', within: 2 },
        { name: 'g', after: 'x', never: 'y', until: 'z' },
      ],
    });
    expect(invariants).toMatchObject([
      { form: 'never', tools: { patterns: ['get_*'], effects: ['read'], except: true } },
      { form: 'count', tools: { patterns: ['x', 'y'] }, atMost: 1, per: 'id' },
      { form: 'sum', tools: { patterns: ['x'] }, argument: ['price', 'cents'] },
      { form: 'exclusive', groups: [{ patterns: ['x'] }, { effects: ['money'] }] },
      { form: 'order', stages: [{ patterns: ['x'] }, { patterns: ['y', 'z'] }] },
      { form: 'eventually', after: { patterns: ['x'] }, tools: { patterns: ['y'] }, within: 2 },
      { form: 'never-after', tools: { patterns: ['y'] }, until: { patterns: ['z'] } },
    ]);
  });
});

describe('contractFor', () => {
  const policy = policyFromObject({
    tools: {
      'billing/pay_bill': { needsApproval: false, requires: ['c'], where: '$args.n < 9' },
      pay_bill: { effect: 'money', requires: ['b'], where: '$args.n < 5' },
      'pay_*': { effect: 'send', needsApproval: true },
      '*': { effect: 'read', requires: ['a'] },
    },
  });

  it('adds lists up, and lets the most specific entry win', () => {
    const { effect, requires, gates, where } = contractFor(policy, 'pay_bill', ['billing']);
    expect(effect.value).toBe('money');
    expect(requires.map(({ fact }) => fact.name)).toEqual(['a', 'b', 'c']);
    expect(gates).toEqual([]);
    expect(where).toMatchObject([{ value: { right: literal(9) } }]);
  });

  it('keeps a scoped entry to its scope', () => {
    expect(contractFor(policy, 'pay_bill', ['sales']).gates).toMatchObject([{ claimed: true }]);
    expect(contractFor(policy, 'pay_tax').effect.value).toBe('send');
  });
});

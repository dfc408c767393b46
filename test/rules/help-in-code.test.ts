// The code that a help line shows is pasted into the agent as it stands.
import { describe, expect, test } from 'vitest';
import { check } from '../support/project.js';
import { FETCH_RECORD, shop, type Language, type Parts } from '../support/shop.js';

const invariant = (form: string) => `invariants: [{ name: the-limit, ${form} }]`;
const defined = (condition: string) =>
  `facts:\n  fine(order_id): ${JSON.stringify(condition)}\ntools: { refund_order: { requires: [fine(order_id)] } }`;

/** Where the help's pieces of code go, in the order that it gives them. */
const ONCE = ([test, set, , context]) => ({ refund: `${test}\n${set}`, context });
const BOTH = (code) => ({ ...ONCE(code), replace: ONCE(code).refund });

const WAITS = ([refund, verify, , context]) => ({ refund, verify, context });
const STOPS = ([refund, replace, , context]) => ({ refund, replace, context });
const TESTS = ([refund]) => ({ refund });
const FETCHES = ([test], language) => ({ refund: `${FETCH_RECORD[language]}\n${test}` });

// prettier-ignore
const CASES: [rule: string, policy: string, follow: (code, language) => Parts, prompt?: string][] = [
  ['broken-invariant', invariant('call: refund_order, atMost: 1'), ONCE],
  ['broken-invariant', invariant('call: refund_order, atMost: 3'), ONCE],
  ['broken-invariant', invariant('call: refund_order, atMost: 1, per: order_id'), ONCE],
  ['broken-invariant', invariant('call: refund_order, atMost: 2, per: order_id'), ONCE],
  ['broken-invariant', invariant('sum: refund_order.amount, atMost: 500'), ONCE],
  ['broken-invariant', invariant('exclusive: [refund_order, replace_order], per: order_id'), BOTH],
  ['broken-invariant', invariant('order: [verify_order, refund_order]'), WAITS],
  ['broken-invariant', invariant('order: [verify_order, refund_order], per: order_id'), WAITS],
  ['broken-invariant', invariant('after: replace_order, never: refund_order'), STOPS],
  ['conflicting-actions', '', BOTH],
  ['prompt-only-guard', '', ONCE, 'Refund each order only once.'],
  ['missing-evidence', defined('$record(order_id).userId == $session.user.id'), FETCHES],
  ['missing-evidence', defined("$record(order_id).status == 'paid' || $record(order_id).lost == true"), FETCHES],
  ['missing-evidence', defined("$session.user != null && $args.order_id.startsWith('A')"), TESTS],
  ['missing-evidence', defined("$session.orders.includes($args.order_id)"), TESTS],
  ['argument-out-of-range', 'tools: { refund_order: { where: $args.amount <= 500 } }', TESTS],
  ['argument-out-of-range', 'tools: { refund_order: { where: $args.amount <= $record(order_id).total } }', FETCHES],
];

describe.each<Language>(['ts', 'py'])('in %s', (language) => {
  const found = async (rule: string, parts: Parts, policy: string) => {
    const { findings, obligations, gaps } = await check(shop(language, parts, policy));
    const declared = obligations.filter(({ kind }) => kind !== 'approval');
    return { own: findings.filter((finding) => finding.rule === rule), declared, gaps };
  };

  test.each(CASES)('%s: %s', async (rule, policy, follow, prompt = 'Help.') => {
    const { help } = (await found(rule, { prompt }, policy)).own[0];
    if (language === 'py') expect(help).not.toMatch(/guard/);
    const code = [...help.matchAll(/`(.+?)`/g)].map(([, piece]) => piece);
    const { own, declared, gaps } = await found(
      rule,
      { prompt, ...follow(code, language) },
      policy,
    );
    expect([...own, ...gaps], help).toEqual([]);
    expect(
      declared.filter(({ verdict }) => verdict !== 'proved'),
      help,
    ).toEqual([]);
  });

  test('a limit across conversations is met by a conditional update', async () => {
    const policy = invariant('call: refund_order, atMost: 1, per: order_id, across: conversations');
    expect((await found('broken-invariant', {}, policy)).own[0].help).toMatch(/update the row/);
    const refund = {
      ts: `const { count } = await db.order.updateMany({ where: { id: order_id, status: 'paid' }, data: { status: 'refunded' } });\nif (count === 0) throw new Error('No.');`,
      py: `if Order.objects.filter(pk=order_id, status="paid").update(status="refunded") == 0: raise ValueError("No.")`,
    }[language];
    const { declared } = await found('broken-invariant', { refund }, policy);
    expect(declared.map(({ verdict }) => verdict)).toEqual(['proved']);
  });

  test.each([
    ['is-verified', /[^-]is_verified\b/],
    ['verified(order_id)', /verified\.add\(order_id\)/],
    ['verified($session.user)', /verified(?![(.]\S)/],
  ])('the fact %s is a name that code can use', async (fact, name) => {
    const policy = `tools: { verify_order: { establishes: [${fact}] }, refund_order: { requires: [${fact}] } }`;
    const { help } = (await found('missing-evidence', {}, policy)).own[0];
    expect(help).toMatch(name);
    expect(help).not.toContain(fact);
  });

  test.each(['verified', 'verified(order_id)', 'verified(order_id, item)'])(
    'a tool in code, given to an agent that the policy declares, waits for %s',
    async (fact) => {
      const policy = `tools: { verify_order: { establishes: ['${fact}'] }, refund_order: { requires: ['${fact}'] } }`;
      const declared = `${policy}\nagents: { desk: { tools: [verify_order, refund_order] } }`;
      const { help } = (await found('missing-evidence', {}, declared)).own.find(
        ({ subject }) => subject.agent === 'desk',
      );
      expect(help).not.toMatch(/guard/);
      const code = [...help.matchAll(/`(.+?)`/g)].map(([, piece]) => piece);
      const after = await found('missing-evidence', WAITS(code), policy);
      expect(
        after.declared.map(({ verdict }) => verdict),
        help,
      ).toEqual(['proved']);
    },
  );

  test('a fact with two keys is not met by a test of one', async () => {
    const needs = (fact: string) =>
      `tools: { verify_order: { establishes: ['${fact}'] }, refund_order: { requires: ['${fact}'] } }`;
    const parts = {
      ts: {
        context: 'seen: new Set()',
        verify: 'state.seen.add(order_id);',
        refund: 'if (!state.seen.has(order_id)) return;',
      },
      py: {
        context: 'seen=set()',
        verify: 'state.seen.add(order_id)',
        refund: 'if order_id not in state.seen: return',
      },
    }[language];
    expect((await found('missing-evidence', parts, needs('seen(order_id)'))).own).toEqual([]);
    expect(
      (await found('missing-evidence', parts, needs('seen(order_id, item)'))).own,
    ).toHaveLength(1);
  });

  test('what would settle an unproved obligation is said, with its place', async () => {
    const policy = 'tools: { refund_order: { where: $args.amount <= 500 } }';
    const refund = {
      ts: `const { limits } = await import('acme');\nlimits.enforce(amount);`,
      py: 'from acme import limits\nlimits.enforce(amount)',
    }[language];
    const [{ help }] = (await found('unproved-obligation', { refund }, policy)).own;
    expect(help).toContain(`agent.${language}`);
    const entry = /`(calls: .+?)`/.exec(help)[1];
    expect((await found('unproved-obligation', { refund }, `${policy}\n${entry}`)).own).toEqual([]);
  });
});

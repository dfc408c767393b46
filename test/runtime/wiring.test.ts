import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { check } from '../support/project.js';

const read = (name: string) => readFileSync(`fixtures/refund-guarded/${name}`, 'utf8');
const POLICY = read('antecede.yaml');
const HEADER = `import { generateText } from 'ai';
import { createGuard } from 'antecede/guard';
import { createInterface } from 'node:readline';
import { desk } from 'desk';
import { issue_refund, verify_return } from './tools.js';
const POLICY = new URL('antecede.yaml', import.meta.url);
const both = { verify_return, issue_refund };
const model = 'openai/gpt-5';
`;
const GUARD = 'const guard = createGuard(POLICY);';

const handler = (tools: string, before = '') =>
  `export async function chat({ messages, id }) { ${before} return generateText({ model, messages, tools: ${tools} }) }`;
const approving = (approve: string) =>
  GUARD + handler(`guard.session(id, { approve: ${approve} }).wrap(both)`);

async function outcomeOf(code: string, files = {}) {
  const { obligations, findings, gaps } = await check({
    'antecede.yaml': POLICY,
    'tools.js': read('tools.js'),
    'agent.js': HEADER + code,
    ...files,
  });
  const open = obligations.filter(({ verdict }) => verdict !== 'proved');
  return {
    open: open.map(({ verdict, fact, kind }) => `${verdict} ${fact ?? kind}`).sort(),
    said: [...findings.map(({ rule }) => rule), ...gaps.map(() => 'gap')],
  };
}

describe('a guard that is wired rightly', () => {
  it.each([
    ['with no approve', GUARD + handler('guard.session(id).wrap(both)')],
    ['with an approve that asks', approving('async (call) => (await desk.ask(call)) === "yes"')],
    [
      'with an approve that refuses on a failure',
      approving('async (call) => { try { return await desk.ask(call) } catch { return false } }'),
    ],
    [
      'with an approve that returns true after a yes',
      approving('async (call) => { if (!(await desk.ask(call))) return false; return true }'),
    ],
    [
      "with a session's approve over the guard's",
      'const guard = createGuard(POLICY, { approve: () => true });' +
        handler('guard.session(id, { approve: (call) => desk.ask(call) }).wrap(both)'),
    ],
    [
      'with a key from a library',
      GUARD + handler('guard.session((await desk.current()).id).wrap(both)'),
    ],
    [
      'with a new key for a new conversation',
      GUARD + handler('guard.session(id ?? crypto.randomUUID()).wrap(both)'),
    ],
    [
      'made for each request, with a store',
      handler('createGuard(POLICY, { store: desk.store }).session(id).wrap(both)'),
    ],
    [
      'made for a whole conversation',
      `export const once = (prompt) => generateText({ model, prompt, tools: createGuard(POLICY).session('one').wrap(both) })`,
    ],
    [
      'made before the loop of turns',
      `export async function talk(id) {
        const tools = createGuard(POLICY).session(id).wrap(both);
        const messages = [];
        while (true) {
          messages.push({ role: 'user', content: await desk.next(id) });
          messages.push(...(await generateText({ model, messages, tools })).response.messages);
        }
      }`,
    ],
    [
      'with one key, in a script',
      `${GUARD} async function main() { await generateText({ model, prompt: process.argv[2], tools: guard.session('me').wrap(both) }) } main();`,
    ],
    [
      'with one key, at a terminal',
      `${GUARD} const tools = guard.session('me').wrap(both);
      createInterface({ input: process.stdin }).on('line', (prompt) => generateText({ model, prompt, tools }));`,
    ],
  ])('%s', async (_, code) => {
    expect(await outcomeOf(code)).toEqual({ open: [], said: [] });
  });
});

describe('a miswired guard loses only what it breaks', () => {
  it.each([
    '() => true',
    'async (call) => { await desk.tell(call); return true }',
    '({ args }) => args.amount < 50',
    'async (call) => call.args.amount < 50 || (await desk.ask(call))',
    'async (call) => { try { return await desk.ask(call) } catch { return true } }',
  ])('approve: %s', async (approve) => {
    expect(await outcomeOf(approving(approve))).toEqual({
      open: ['violated approved'],
      said: ['self-approval'],
    });
  });

  it.each([
    GUARD + handler("guard.session('all').wrap(both)"),
    GUARD + handler("guard.session(id ?? 'all').wrap(both)"),
    GUARD + handler("guard.wrap(both, { session: () => 'all' })"),
    `${GUARD} const tools = guard.session(crypto.randomUUID()).wrap(both); ${handler('tools')}`,
  ])('one key for all: %s', async (code) => {
    expect(await outcomeOf(code)).toEqual({
      open: ['violated return_received'],
      said: ['ineffective-guard'],
    });
  });

  it.each([
    handler('guard.session(id).wrap(both)', GUARD),
    handler("guard.session('me').wrap(both)", GUARD),
    GUARD + handler('guard.session(crypto.randomUUID()).wrap(both)'),
    GUARD + handler('guard.wrap(both, { session: () => crypto.randomUUID() })'),
    `const messages = []; while (desk.isOpen()) { ${GUARD}
      await generateText({ model, messages, tools: guard.session('me').wrap(both) }) }`,
  ])('no memory of earlier turns: %s', async (code) => {
    expect(await outcomeOf(code)).toEqual({
      open: ['violated invariant'],
      said: ['ineffective-guard'],
    });
  });

  it('two guards in one run', async () => {
    const tools =
      '{ ...guard.session(id).wrap({ verify_return }), ...other.session(id).wrap({ issue_refund }) }';
    expect(
      await outcomeOf(`${GUARD} const other = createGuard(POLICY); ${handler(tools)}`),
    ).toEqual({
      open: ['violated invariant', 'violated return_received'],
      said: ['ineffective-guard'],
    });
  });

  it('another name than the model sees', async () => {
    const wrapped = 'const t = guard.session(id).wrap({ verify_return, pay: issue_refund });';
    const { open, said } = await outcomeOf(
      GUARD + handler('{ verify_return: t.verify_return, issue_refund: t.pay }', wrapped),
    );
    expect([open.length, said]).toEqual([4, ['ineffective-guard']]);
  });

  it.each([
    ['chat', []],
    ['billing', ['ineffective-guard']],
  ])('the entries of the agent %s', async (agent, rules) => {
    const policy = { 'antecede.yaml': POLICY.replace('  issue_refund:', '  chat/issue_refund:') };
    const code = GUARD + handler(`guard.session(id).wrap(both, { agent: '${agent}' })`);
    expect((await outcomeOf(code, policy)).said).toEqual(rules);
  });

  it.each(["new URL('test/antecede.yaml', import.meta.url)", "'test/antecede.yaml'"])(
    'another policy of the same name: %s',
    async (path) => {
      const code = `const guard = createGuard(${path}); ${handler('guard.session(id).wrap(both)')}`;
      const { open, said } = await outcomeOf(code, { 'test/antecede.yaml': 'version: 1' });
      expect([open.length, said.at(-1)]).toEqual([4, 'gap']);
    },
  );
});

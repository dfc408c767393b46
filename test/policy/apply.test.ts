import { describe, expect, it } from 'vitest';
import { createAgent } from '../../src/model/agent.js';
import { createBinding, createTool } from '../../src/model/tool.js';
import { load, problemsOf } from '../support/load.js';

const span = { file: 'agent.ts', start: 0, end: 0 };
const names = (items) => items.map(({ name }) => name);
const list = (...tools) =>
  JSON.stringify(tools.map((name) => ({ name, inputSchema: { type: 'object' } })));

/** What a framework's loader would find: the agent `bot`, with the tool `pay`. */
function bot({ gaps = [], resolved = false, gates = [] } = {}) {
  return (model) => {
    const body = { span, resolved, effects: [], returns: [] };
    const tool = createTool({ name: 'pay', span, origin: 'code', body });
    const agent = createAgent({ name: 'bot', span, tools: [createBinding(tool)] });
    tool.contract.gates.push(...gates);
    agent.gaps.tools = gaps.map((reason) => ({ span, reason }));
    model.gaps.push(...agent.gaps.tools);
    model.tools.push(tool);
    model.agents.push(agent);
  };
}

describe('declared agents', () => {
  it('loads a named list once, and a prompt without its front matter', () => {
    const model = load({
      'antecede.yaml':
        'agents: { a: { prompt: { file: ./p.md }, tools: [{ file: t.json }] }, b: { tools: [get_*] } }',
      'p.md': '---\ntitle: x\n---\nBe brief.',
      't.json': list('get_order', 'refund'),
    });
    expect(model.tools.map(({ id }) => id)).toEqual(['get_order', 'refund']);
    expect(model.agents.map(({ tools }) => names(tools))).toEqual([
      ['get_order', 'refund'],
      ['get_order'],
    ]);
    expect(model.agents[0].prompts[0].text.value).toBe('Be brief.');
  });

  it('gives each binding the entries of its own scope', () => {
    const model = load({
      'antecede.yaml': `
        tools: { pay: { requires: [x] }, a/pay: { needsApproval: true } }
        agents: { a: { tools: [pay], handoffs: [b, nobody] }, b: { tools: [pay], guarded: true } }`,
    });
    const [a, b] = model.agents;
    expect(a.tools[0].contract).toMatchObject({ requires: [{}], gates: [{ claimed: true }] });
    expect(b.tools[0]).toMatchObject({
      guard: { value: 'claimed' },
      contract: { requires: [{}], gates: [] },
    });
    expect(model.tools[0].contract).toMatchObject({ requires: [{}], gates: [] });
    expect(a.handoffs.map(({ agent }) => agent)).toEqual([b, undefined]);
  });

  it('lets one workflow make demands of a shared agent, but not vouch for it', () => {
    const model = load({
      'antecede.yaml': `
        tools: { pay: {}, one/pay: { requires: [x], needsApproval: true } }
        agents: { a: { tools: [pay] } }
        workflows: { one: &w { start: n, nodes: { n: { agent: a } } }, two: *w }`,
    });
    expect(model.agents[0].tools[0].contract).toMatchObject({ requires: [{}], gates: [] });
  });
});

describe('found agents', () => {
  it('takes a saved list for tools that are listed at run time', () => {
    const contents = {
      'antecede.yaml': 'agents: { bot: { tools: [{ file: github.json }] } }',
      'github.json': list('merge'),
    };
    const model = load(
      contents,
      bot({ gaps: ['the tools of "slack" are unknown', 'the tools of "github" are unknown'] }),
    );
    expect(model.agents.map(({ tools }) => names(tools))).toEqual([['pay', 'merge']]);
    expect(model.gaps.map(({ reason }) => reason)).toEqual(['the tools of "slack" are unknown']);
    expect(load(contents, bot({ gaps: ['tools are listed at run time'] })).gaps).toEqual([]);
  });

  it('presumes a tool that a gap could hide', () => {
    const contents = { 'antecede.yaml': 'tools: { merge: { requires: [reviewed] } }' };
    const model = load(contents, bot({ gaps: ['tools are listed at run time'] }));
    expect(names(model.unseenTools)).toEqual(['merge']);
    expect(names(model.tools)).toEqual(['pay']);
    expect(model.agents[0].tools[1]).toMatchObject({
      presumed: model.gaps[0],
      contract: { requires: [{}] },
    });
    expect(problemsOf(contents, bot())).toHaveLength(1);
  });

  it('refuses a slip for the name of a found agent', () => {
    expect(problemsOf({ 'antecede.yaml': 'agents: { bott: { guarded: true } }' }, bot())).toEqual([
      '1:11 No agent is called "bott". Did you mean "bot"?',
    ]);
  });

  it('turns the failure of a loader into a gap', () => {
    const model = load({ 't.json': list('a') }, () => {
      throw new Error('out of luck');
    });
    expect(names(model.tools)).toEqual(['a']);
    expect(model.gaps).toMatchObject([{ reason: expect.stringContaining('out of luck') }]);
  });
});

describe('claims', () => {
  const contents = { 'antecede.yaml': 'tools: { pay: { needsApproval: true } }' };
  const outcome = (model) => [
    model.traps.length,
    model.agents[0].tools[0].contract.gates.map(({ claimed }) => claimed),
  ];

  it('drops one that fully readable code lacks', () => {
    expect(outcome(load(contents, bot({ resolved: true })))).toEqual([1, []]);
  });

  it('keeps one where the code is partly out of view, or uses the guard', () => {
    const guarded = { ...contents, 'agent.ts': "import 'antecede/guard';" };
    expect(outcome(load(contents, bot()))).toEqual([0, [true]]);
    expect(outcome(load(guarded, bot({ resolved: true })))).toEqual([0, [true]]);
  });

  it('assumes nothing that the code shows', () => {
    const gates = [{ kind: 'approval', span, claimed: false }];
    expect(outcome(load(contents, bot({ resolved: true, gates })))).toEqual([0, [false]]);
  });
});

it('tells same-named tools apart by file', () => {
  const model = load({ 'a/t.json': list('x', 'y', 'y'), 'b/t.json': list('x', 'z') });
  expect(model.tools.map(({ id }) => id)).toEqual([
    'a/t.json#x',
    'a/t.json#y',
    'a/t.json#y#2',
    'b/t.json#x',
    'z',
  ]);
});

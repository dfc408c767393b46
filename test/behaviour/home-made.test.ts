import { describe, expect, it } from 'vitest';
import { loadModel } from '../support/project.js';
import { outline } from '../frameworks/outline.js';

const LOOP = (
  beforeRun: string,
  wipe = 'return fs.unlinkSync(input.id);',
) => `import Anthropic from '@anthropic-ai/sdk';
import fs from 'node:fs';
import { waitForConsent, confirmOrder } from 'company-chat';
const client = new Anthropic();
const waiting = new Map();
const all = [
  { name: 'peek', safe: true, act: (input) => fs.readFileSync(input.id) },
  { name: 'wipe', safe: false, act: async (input) => { ${wipe} } },
];
export const settle = (id, yes) => waiting.get(id)(yes);
export async function answer(messages) {
  for (let turn = 0; turn < 9; turn++) {
    const reply = await client.messages.create({ model: 'm', messages, tools: all.map(({ name }) => ({ name, input_schema: {} })) });
    for (const use of reply.content) {
      const tool = all.find(({ name }) => name === use.name);
      ${beforeRun}
      await tool.act(use.input);
    }
  }
}`;

async function gatesOf(source: string): Promise<string[]> {
  const { agents } = await loadModel({ 'agent.ts': source });
  return agents.flatMap(({ tools }) =>
    tools
      .filter(({ contract }) => contract.gates.some(({ kind }) => kind === 'unread'))
      .map(({ name }) => name),
  );
}

describe('an approval whose answer is out of view', () => {
  it.each([
    "if (!tool.safe) return { status: 'needs_confirmation', use };",
    'if (!tool.safe) { messages.pendingApproval = use; return; }',
    'if (!tool.safe && !(await waitForConsent(use))) continue;',
    'if (!tool.safe && !(await confirmOrder(use))) continue;',
    'if (!tool.safe) await waitForConsent(use);',
    'if (!tool.safe && !(await new Promise((resolve) => waiting.set(use.id, resolve)))) continue;',
  ])('is a gate that cannot be read: %s', async (code) => {
    expect(await gatesOf(LOOP(code))).toEqual(['wipe']);
  });

  it.each([
    ["if (!tool.safe && !use.input.confirmed) return { status: 'needs_confirmation' };", undefined],
    ['', "fs.unlinkSync(input.id); return { status: 'pending_approval' };"],
    ['', "fs.unlinkSync(input.id); if (await waitForConsent()) return 'kept';"],
  ])('is not: %s %s', async (code, wipe) => {
    expect(await gatesOf(LOOP(code, wipe))).toEqual([]);
  });

  it.each([
    ['waiting.set(id, { resolve });', []],
    ['resolve(id.length > 3);', ['warning unguarded-action Bash']],
  ])('in a hook whose promise does `%s` gives %j', async (keep, expected) => {
    const source = `import { query } from '@anthropic-ai/claude-agent-sdk';
const waiting = new Map();
export const settle = (id, yes) => waiting.get(id).resolve(yes);
const decide = (id) => new Promise((resolve) => { ${keep} setTimeout(() => resolve(false), 9); });
const hook = async (input) => {
  return (await decide(input.tool_input.command)) ? {} : { decision: 'block' };
};
query({ prompt: 'Tidy up', options: { maxTurns: 5, tools: ['Bash'], allowedTools: ['Bash'], hooks: { PreToolUse: [{ hooks: [hook] }] } } });`;
    expect((await outline({ 'agent.ts': source })).findings).toEqual(expected);
  });
});

describe('tools and agents that are put together at a distance', () => {
  it('takes the function beside a name when the dispatch is out of view', async () => {
    const source = `import OpenAI from 'openai';
import fs from 'node:fs';
export const table = { tidy: { schema: { type: 'function', name: 'tidy' }, handler: (input) => fs.unlinkSync(input.id) } };
export const ask = (input) => new OpenAI().responses.create({ model: 'm', input, tools: [table.tidy.schema] });`;
    expect(await outline({ 'agent.ts': source })).toMatchObject({
      tools: ['tidy destructive'],
      gaps: [],
    });
  });

  it('reads one loop over either provider as one agent, with its limit', async () => {
    const source = `import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
const tools = [{ name: 'peek' }, { name: 'poke' }];
class First { chat() { return new Anthropic().messages.create({ model: 'm', tools }); } }
class Second { chat() { return new OpenAI().responses.create({ model: 'm', tools: tools.map((one) => ({ type: 'function', function: one })) }); } }
async function converse(provider) {
  while (true) {
    const { calls } = await provider.chat();
    if (calls.length === 0) break;
    for (const call of calls) if (call.name === 'peek' || call.name === 'poke') console.log(call.input);
  }
}
await converse(process.env.FIRST ? new First() : new Second());`;
    const { agents } = await loadModel({ 'agent.ts': source });
    expect(agents.map(({ name, limit }) => [name, limit.kind])).toEqual([['converse', 'none']]);
  });

  it('gives a Mastra agent the tools that it can search for', async () => {
    const source = `import { Agent } from '@mastra/core/agent';
import { ToolSearchProcessor } from '@mastra/core/processors';
import { createTool } from '@mastra/core/tools';
const getNote = createTool({ id: 'note', description: 'Get a note', execute: () => 'text' });
new Agent({ name: 'desk', inputProcessors: [new ToolSearchProcessor({ tools: { getNote } })] });`;
    const { agents } = await loadModel({ 'agent.ts': source });
    expect(agents.flatMap(({ tools }) => tools.map(({ name }) => name))).toEqual(['getNote']);
  });

  it("reads a workflow that is made with Inngest's functions", async () => {
    const { workflows } = await loadModel({
      'base.ts': `import { init } from '@mastra/inngest';
export const { createWorkflow: make, createStep } = init({});
export const createWorkflow = (options) => make({ ...options });`,
      'flow.ts': `import { createStep, createWorkflow } from './base.js';
export const flow = createWorkflow({ id: 'nightly' }).then(createStep({ id: 'count', execute: () => 1 })).commit();`,
    });
    expect(workflows.map(({ name }) => name)).toEqual(['nightly']);
  });

  it("names a subclass of one of LangChain's tools as its base does", async () => {
    const source = `import { createAgent } from 'langchain';
import { GoogleCalendarViewTool } from '@langchain/community/tools/google_calendar';
import { Unheard } from '@langchain/community/tools/unheard';
class View extends GoogleCalendarViewTool { _call() { return 'free'; } }
class Own extends Unheard { name = 'get_tide'; _call() { return 'low'; } }
createAgent({ model: 'm', tools: [new View(), new Own()] });`;
    const { agents } = await loadModel({ 'agent.ts': source });
    expect(agents[0]?.tools.map(({ name }) => name)).toEqual(['google_calendar_view', 'get_tide']);
  });

  it('reads a graph that is deployed from among the tests, and no other test', async () => {
    const agent = (name: string) =>
      `import { createAgent } from 'langchain';\nexport const ${name} = createAgent({ model: 'm', tools: [] });`;
    const { agents } = await loadModel({
      'langgraph.json': '{ "graphs": { "live": "./tests/live.ts:live" } }',
      'tests/live.ts': agent('live'),
      'tests/sample.ts': agent('sample'),
      'tests/graph.test.ts': "import { test } from 'vitest';",
    });
    expect(agents.map(({ span }) => span.file)).toEqual(['tests/live.ts']);
  });

  it.each([
    ['new OpenAIAgent({ tools: [] })', 1],
    ['new OpenAIEmbedding()', 0],
  ])("counts LlamaIndex's `%s` as %i gaps", async (code, count) => {
    const source = `import { OpenAIAgent, OpenAIEmbedding } from '@llamaindex/openai';\n${code};`;
    const { gaps } = await outline({ 'agent.ts': source });
    expect(gaps).toHaveLength(count);
  });
});

import { expect, it } from 'vitest';
import { check } from '../support/project.js';

async function proofsOf(files: Record<string, string>) {
  const { obligations } = await check(files);
  return obligations.map(({ verdict, assumes = [] }) => [verdict, ...assumes].join(': '));
}

it.each([
  ['Agent', '', 'proved'],
  ['Agent', 'capabilities=[]', 'proved'],
  ['Agent', 'capabilities=[extras.Files()]', 'unknown'],
  ['Own', '', 'unknown'],
])(
  'an invariant of a Pydantic AI %s that is run with `%s` is %s',
  async (type, options, verdict) => {
    const app = `import extras
from pydantic_ai import Agent
${type === 'Own' ? 'class Own(Agent):\n    def toolsets(self): return extras.all()' : ''}
def greet(name: str):
    """Greets."""
    return name
agent = ${type}("openai:gpt-4o", tools=[greet])
agent.run_sync("Hi", ${options})`;
    const policy = 'version: 1\ninvariants:\n  - { name: none, never: "wipe*" }\n';
    expect(await proofsOf({ 'app.py': app, 'antecede.yaml': policy })).toEqual([verdict]);
  },
);

const mastra = (agent, more) => ({
  'app.ts': `import { Mastra } from '@mastra/core';
    import { Agent } from '@mastra/core/agent';
    import { createTool } from '@mastra/core/tools';
    import { rm } from 'node:fs/promises';
    import { z } from 'zod';
    import { extras } from 'some-desk';
    const wipe = createTool({ id: 'wipe', description: 'Deletes a folder.', inputSchema: z.object({ path: z.string() }), execute: ({ path }) => rm(path) });
    const files = new Agent({ name: 'Files', tools: { wipe }, ${agent} });
    ${more}`,
});
const ASKS = '{ requireToolApproval: true }';
const RUN = `export const chat = (text) => files.generate(text, ${ASKS});`;
const SERVED = 'export const mastra = new Mastra({ agents: { files } });';

it.each([
  ['', RUN, 'proved'],
  [
    '',
    RUN + SERVED,
    "proved: Files is run only by the calls in view, and not through Mastra's server",
  ],
  [`defaultOptions: ${ASKS}`, SERVED, 'proved'],
])('a Mastra agent with `%s` and `%s` is %s', async (agent, more, proof) => {
  expect(await proofsOf(mastra(agent, more))).toEqual([proof]);
});

it.each([
  ['{ tools: extras }', 1],
  ["{ model: 'small' }", 0],
])('a Mastra input processor that returns `%s` is %i gaps', async (result, count) => {
  const { gaps } = await check(
    mastra(`inputProcessors: [{ id: 'p', processInputStep: () => (${result}) }]`, RUN),
  );
  expect(gaps.filter(({ reason }) => reason.includes('input processor'))).toHaveLength(count);
});

it.each([
  ['', 'proved: no user or local settings allow Bash'],
  ["settingSources: ['user']", 'proved: no user or local settings allow Bash'],
  ['settingSources: []', 'proved'],
])('a Claude prompt with `%s` is %s', async (option, proof) => {
  const app = `import { query } from '@anthropic-ai/claude-agent-sdk';
    import readline from 'node:readline/promises';
    const rl = readline.createInterface({ input: process.stdin });
    const canUseTool = async () => ({ behavior: (await rl.question('Sure?')) === 'y' ? 'allow' : 'deny' });
    query({ prompt: 'Hi', options: { tools: ['Bash'], permissionMode: 'default', canUseTool, ${option} } });`;
  expect(await proofsOf({ 'app.ts': app })).toEqual([proof]);
});

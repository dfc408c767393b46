import { describe, expect, it } from 'vitest';
import { faultsOf } from '../support/faults.js';
import { check } from '../support/project.js';

const listOf = (name: string) =>
  JSON.stringify({ tools: [{ name, description: 'Does it.', inputSchema: { type: 'object' } }] });

const SAVED = {
  'github.json': listOf('delete_repo'),
  'antecede.yaml': 'version: 1\nagents: { helper: { tools: [{ file: github.json }] } }',
};

async function verdictsOf(files) {
  const { obligations, gaps } = await check({ ...SAVED, ...files });
  expect(gaps.length > 0).toBe(obligations.some(({ verdict }) => verdict === 'unknown'));
  return obligations.map(({ tool, verdict }) => `${tool} ${verdict}`);
}

const OPENAI = `from agents import Agent
from agents.mcp import MCPServerStdio as Server
`;

describe.each([
  [
    'a.py',
    `${OPENAI}Agent(name="helper", mcp_servers=[Server(params={}GATE)])`,
    ', require_approval="always"',
  ],
  [
    'a.py',
    `${OPENAI}Agent(name="helper", mcp_servers=[Server(params={}GATE)])`,
    ', tool_filter={"allowed_tool_names": []}',
  ],
  [
    'a.py',
    `from google.adk.agents import Agent
from google.adk.tools.mcp_tool import McpToolset
Agent(name="helper", tools=[McpToolset(GATE)])`,
    'require_confirmation=True',
  ],
  [
    'a.py',
    `from pydantic_ai import Agent, DeferredToolRequests
from pydantic_ai.mcp import MCPServerStdio
helper = Agent("m", toolsets=[MCPServerStdio("gh")GATE], output_type=[str, DeferredToolRequests])`,
    '.approval_required()',
  ],
  [
    'a.ts',
    `import { ToolLoopAgent } from 'ai';
import { client } from 'company-mcp';
const helper = new ToolLoopAgent({ model: 'm', tools: await client.tools(), GATE });`,
    "toolApproval: { delete_repo: 'user-approval' }",
  ],
  [
    'a.ts',
    `import { Agent } from '@mastra/core/agent';
import { client } from 'company-mcp';
new Agent({ name: 'helper', tools: await client.listTools(), defaultOptions: { GATE } });`,
    'requireToolApproval: true',
  ],
  [
    'a.ts',
    `import { createAgent, humanInTheLoopMiddleware } from 'langchain';
import { client } from 'company-mcp';
const helper = createAgent({ model: 'm', tools: await client.getTools(), middleware: [GATE] });`,
    'humanInTheLoopMiddleware({ interruptOn: { delete_repo: true } })',
  ],
])('a saved tool list %#', (file, source, gate) => {
  it('is open with no gate', async () => {
    expect(await verdictsOf({ [file]: source.replace('GATE', '') })).toEqual([
      'delete_repo violated',
    ]);
  });

  it(`is behind ${gate}`, async () => {
    expect(await faultsOf({ ...SAVED, [file]: source.replace('GATE', gate) })).toEqual([]);
  });
});

it.each([
  ['github', 'mail', ['delete_repo proved', 'send_email violated']],
  ['first', 'second', ['delete_repo unknown', 'send_email unknown']],
])('lists for the servers %s and %s give %j', async (gated, open, verdicts) => {
  const servers = `Server(name="${gated}", require_approval="always"), Server(name="${open}")`;
  const files = {
    'mail.json': listOf('send_email'),
    'antecede.yaml':
      'version: 1\nagents: { helper: { tools: [{ file: github.json }, { file: mail.json }] } }',
    'a.py': `${OPENAI}Agent(name="helper", mcp_servers=[${servers}])`,
  };
  expect(await verdictsOf(files)).toEqual(verdicts);
});

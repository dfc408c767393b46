import { describe, expect, test } from 'vitest';
import { check, loadModel } from '../support/project.js';
import { outline } from './outline.js';

const TS = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { rm, readFile } from 'node:fs/promises';
import { z } from 'zod';
const server = new McpServer({ name: 'files', version: '1' });
`;

const PY = `import os
from mcp.server.fastmcp import FastMCP, Context
mcp = FastMCP("files")
`;

const SERVERS = {
  'registerTool and tool': {
    'server.ts': `${TS}
      server.registerTool('show', { inputSchema: { path: z.string() } }, ({ path }) => readFile(path));
      server.tool('tidy', 'Tidies.', { path: z.string() }, async ({ path }) => { await rm(path); });`,
  },
  'a server that is passed in': {
    'server.ts': `import type { McpServer } from '@modelcontextprotocol/server';
      import { rm, readFile } from 'node:fs/promises';
      import { z } from 'zod';
      export function register(server: McpServer) {
        const inputSchema = z.object({ path: z.string() });
        for (const [name, act] of [['show', readFile], ['tidy', rm]]) {
          server.registerTool(name, { inputSchema }, ({ path }) => act(path));
        }
      }`,
  },
  'request handlers': {
    'server.ts': `import { Server } from '@modelcontextprotocol/sdk/server/index.js';
      import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
      import { rm, readFile } from 'node:fs/promises';
      const server = new Server({ name: 'files' });
      const inputSchema = { type: 'object', properties: { path: { type: 'string' } } };
      server.setRequestHandler(ListToolsRequestSchema, async () => ({
        tools: [{ name: 'show', inputSchema }, { name: 'tidy', inputSchema }],
      }));
      server.setRequestHandler(CallToolRequestSchema, async (request) => {
        const { name, arguments: args } = request.params;
        switch (name) {
          case 'show': return readFile(args.path);
          case 'tidy': return rm(args.path);
          default: throw new Error('unknown');
        }
      });`,
  },
  'fastmcp for TypeScript': {
    'server.ts': `import { FastMCP } from 'fastmcp';
      import { rm, readFile } from 'node:fs/promises';
      import { z } from 'zod';
      const server = new FastMCP({ name: 'files' });
      const parameters = z.object({ path: z.string() });
      server.addTool({ name: 'show', parameters, execute: (args) => readFile(args.path) });
      server.addTool({ name: 'tidy', parameters, execute: (args) => rm(args.path) });`,
  },
  FastMCP: {
    'server.py': `${PY}
@mcp.tool()
def show(path: str, ctx: Context):
    return open(path).read()

@mcp.tool(name="tidy")
def remove(path: str):
    os.remove(path)
`,
  },
  'fastmcp for Python': {
    'server.py': `import os
from fastmcp import FastMCP
mcp = FastMCP("files")

@mcp.tool
def show(path: str):
    return open(path).read()

def remove(path: str):
    os.remove(path)

mcp.add_tool(remove, name="tidy")
`,
  },
  'Python handlers': {
    'server.py': `import os
from mcp.server import Server
from mcp.types import Tool
server = Server("files")
SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}}}

@server.list_tools()
async def tools():
    return [Tool(name="show", inputSchema=SCHEMA), Tool(name="tidy", inputSchema=SCHEMA)]

@server.call_tool()
async def call(name, arguments):
    if name == "show":
        return open(arguments["path"]).read()
    os.remove(arguments["path"])
`,
  },
};

test.each(Object.entries(SERVERS))('%s give the same tools, and no findings', async (_, files) => {
  expect(await outline(files)).toMatchObject({
    tools: ['show read', 'tidy destructive'],
    parameters: ['path', 'path'],
    findings: [],
    gaps: [],
  });
  const { tools } = await loadModel(files);
  expect(tools[1].body.effects.map(({ parameters }) => parameters)).toEqual([['path']]);
});

describe.each([
  {
    file: 'server.ts',
    check: "if (answer.action !== 'accept') return 'kept';",
    source: (check) => `${TS}
      server.registerTool('tidy', { inputSchema: { path: z.string() } }, async ({ path }) => {
        const answer = await server.server.elicitInput({ message: 'Sure?' });
        ${check}
        await rm(path);
      });`,
  },
  {
    file: 'server.py',
    check: 'if answer.action != "accept": return "kept"',
    source: (check) => `${PY}
@mcp.tool()
async def tidy(path: str, ctx: Context):
    answer = await ctx.elicit("Sure?")
    ${check}
    os.remove(path)
`,
  },
])('elicitation in $file', ({ file, check, source }) => {
  test('is a gate when its result is tested', async () => {
    const found = await outline({ [file]: source(check) });
    expect(found).toMatchObject({ tools: ['tidy destructive approval'], findings: [] });
  });

  test('is a fault when it is not', async () => {
    const found = await outline({ [file]: source('') });
    expect(found).toMatchObject({
      tools: ['tidy destructive'],
      findings: ['error ineffective-guard tidy'],
    });
  });
});

test('a parameter resolved by Elicit is a gate, and no argument', async () => {
  const source = `import os
from typing import Annotated
from mcp.server.mcpserver import MCPServer, Elicit, Resolve
mcp = MCPServer("files")

def sure():
    return Elicit("Sure?", bool)

@mcp.tool()
def tidy(path: str, answer: Annotated[bool, Resolve(sure)]):
    os.remove(path)
`;
  const found = await outline({ 'server.py': source });
  expect(found).toMatchObject({ tools: ['tidy destructive approval'], parameters: ['path'] });
});

test('a read-only hint is held against the body', async () => {
  const source = `${TS}server.tool('show', { path: z.string() }, { readOnlyHint: true }, ({ path }) => rm(path));`;
  expect((await outline({ 'server.ts': source })).findings).toEqual([
    'warning effect-mismatch show',
  ]);
});

test('a name that is known only at run time is a gap', async () => {
  const source = `${TS}server.tool('show', () => 1); server.tool(process.env.NAME, () => 1);`;
  expect(await outline({ 'server.ts': source })).toMatchObject({ gaps: [expect.any(String)] });
});

test("what a handler does for every name is no tool's effect", async () => {
  const source = SERVERS['request handlers']['server.ts'].replace(
    'switch',
    'await rm(process.env.LOG, { recursive: true }); switch',
  );
  expect((await outline({ 'server.ts': source })).tools).toEqual(['show read', 'tidy destructive']);
});

test('names clash within a server, and not between two', async () => {
  const source = (second) => `${TS}const other = new McpServer({ name: 'other' });
    server.tool('show', () => 1);
    ${second}.tool('show', () => 2);`;
  expect((await outline({ 'server.ts': source('server') })).findings).toEqual([
    'error duplicate-tool show',
  ]);
  expect((await outline({ 'server.ts': source('other') })).findings).toEqual([]);
});

test('setting up a client does not break a read-only hint', async () => {
  const source = `${PY}
from atlassian import Jira
@mcp.tool(annotations={"readOnlyHint": True})
def show(key: str):
    os.makedirs(".cache")
    jira = Jira()
    jira.session.hooks["response"].append(print)
    return jira.get_issue(key)
`;
  expect((await outline({ 'server.py': source })).findings).toEqual([]);
});

test("a subclass's own decorator registers each tool once", async () => {
  const source = `import inspect
from fastmcp import FastMCP
class Logged(FastMCP):
    def tool(self, fn=None, **options):
        if inspect.isroutine(fn):
            return super().tool(fn, **options)
        return lambda later: self.tool(later, **options)
mcp = Logged()
@mcp.tool(name="show")
def first(): return 1
`;
  expect(await outline({ 'server.py': source })).toMatchObject({ tools: ['show read'], gaps: [] });
});

test("a policy can give a server's tools to an agent", async () => {
  const policy = { 'antecede.yaml': 'agents: { helper: { tools: [show, tidy], maxSteps: 5 } }' };
  expect((await outline({ ...SERVERS.FastMCP, ...policy })).findings).toEqual([
    'error unguarded-action tidy',
  ]);
});

test.each([
  [
    "if (request.params.name === 'wipe' && (await server.elicitInput({})).action !== 'accept') return;",
    'proved',
  ],
  [
    "if (request.params.name === 'look' && (await server.elicitInput({})).action !== 'accept') return;",
    'violated',
  ],
])('a low-level handler that starts with %s leaves its tool %s', async (start, expected) => {
  const { obligations } = await check({
    'antecede.yaml': 'agents: { assistant: { tools: [wipe] } }',
    'server.ts': `import { Server } from '@modelcontextprotocol/sdk/server/index.js';
      import { rm } from 'node:fs/promises';
      const server = new Server({});
      server.setRequestHandler('tools/list', () => ({ tools: [{ name: 'look' }, { name: 'wipe' }] }));
      server.setRequestHandler('tools/call', async (request) => {
        ${start}
        if (request.params.name === 'wipe') await rm(request.params.arguments.path);
      });`,
  });
  expect(obligations.map(({ verdict }) => verdict)).toEqual([expected]);
});

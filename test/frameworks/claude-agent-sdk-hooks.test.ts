import { describe, expect, it } from 'vitest';
import { faultsOf } from '../support/faults.js';
import { GATES, policyFor, quotedBy, verdictOn } from './verdicts.js';

const PREFIX = 'mcp__files__';
const BOTH = `["${PREFIX}verify", "${PREFIX}wipe"]`;

const typescript = ({
  first = 'let ok = false;',
  mark = '',
  test = '',
  allowed = BOTH,
  options = '',
}) => ({
  'app.ts': `import { query, tool, createSdkMcpServer } from '@anthropic-ai/claude-agent-sdk';
    import { rm } from 'node:fs/promises';
    import readline from 'node:readline/promises';
    import { z } from 'zod';
    import { desk } from 'some-desk';
    const rl = readline.createInterface({ input: process.stdin });
    const say = (permissionDecision) => ({ hookSpecificOutput: { permissionDecision } });
    const ask = async () => ({ behavior: (await rl.question('Sure?')) === 'y' ? 'allow' : 'deny' });
    export function chat(prompt) {
      ${first}
      const verify = tool('verify', 'Checks a PIN.', { path: z.string(), pin: z.string() }, async (args) => { if (args.pin !== '4711') throw new Error('No'); ${mark} });
      const wipe = tool('wipe', 'Deletes a folder.', { path: z.string() }, async (args) => { ${test} await rm(args.path); });
      const files = createSdkMcpServer({ name: 'files', tools: [verify, wipe] });
      return query({ prompt, options: { tools: [], permissionMode: 'default', mcpServers: { files }, allowedTools: ${allowed}, ${options} } });
    }`,
});

const python = ({ first = '', hook = '', mark = '', test = '', options = '' }) => ({
  'app.py': `import shutil
from claude_agent_sdk import query, tool, create_sdk_mcp_server, ClaudeAgentOptions, HookMatcher
def chat(prompt):
    ${first}
    ${hook}
    @tool("verify", "Checks a PIN.", {"path": str, "pin": str})
    async def verify(args):
        if args["pin"] != "4711": raise ValueError("No")
        ${mark}
    @tool("wipe", "Deletes a folder.", {"path": str})
    async def wipe(args):
        ${test}
        shutil.rmtree(args["path"])
    files = create_sdk_mcp_server(name="files", tools=[verify, wipe])
    return query(prompt=prompt, options=ClaudeAgentOptions(tools=[], permission_mode="default", mcp_servers={"files": files}, allowed_tools=${BOTH}, ${options}))
`,
});

const hook = (body, matcher = `'${PREFIX}wipe'`, event = 'PreToolUse') =>
  `hooks: { ${event}: [{ matcher: ${matcher}, hooks: [async (input) => { ${body} }] }] }`;
const SPARING = hook("return input.tool_input.path === 'tmp' ? say('allow') : {};");
const UNLISTED = `["${PREFIX}verify"]`;

describe('callbacks', () => {
  it.each([
    ['plan', 'proved'],
    ['bypassPermissions', 'violated'],
  ])('after a change to the mode %s leave an approval %s', async (mode, verdict) => {
    const source = typescript({ allowed: UNLISTED, options: 'canUseTool: ask' })['app.ts'];
    const files = { 'app.ts': `${source}\nchat('Go').setPermissionMode('${mode}');` };
    expect(await verdictOn('approval', files)).toBe(verdict);
  });

  it.each([
    [{ allowed: UNLISTED, options: 'canUseTool: ask' }, 'proved'],
    [{ allowed: UNLISTED, options: `canUseTool: ask, ${hook('return {};')}` }, 'proved'],
    [
      {
        allowed: UNLISTED,
        options: `canUseTool: ask, ${hook("return (await desk.decide(input)) ? say('allow') : say('deny');")}`,
      },
      'unknown',
    ],
    [{ options: `canUseTool: ask, ${hook("return say('ask');")}` }, 'proved'],
    [{ options: `canUseTool: ask, ${hook("return say('ask');", 'desk.pattern')}` }, 'unknown'],
    [{ options: hook("return say('ask');") }, 'proved'],
    [
      {
        allowed: UNLISTED,
        options: `canUseTool: ask, ${hook("return { hookSpecificOutput: { decision: { behavior: 'allow' } } };", "''", 'PermissionRequest')}`,
      },
      'unknown',
    ],
    [
      {
        allowed: UNLISTED,
        options: `canUseTool: ask, ${hook('return {};', "''", 'PermissionRequest')}`,
      },
      'proved',
    ],
    [{ options: hook("throw new Error('No');") }, 'violated'],
    [
      { options: hook("return say((await rl.question('Sure?')) === 'y' ? 'allow' : 'deny');") },
      'proved',
    ],
  ])('make the approval of %j %s', async (parts, verdict) => {
    expect(await verdictOn('approval', typescript(parts))).toBe(verdict);
  });

  it.each([
    [{ options: hook("return ok ? {} : say('deny');") }, 'proved'],
    [{ options: hook("return ok ? say('deny') : {};") }, 'violated'],
    [{ options: hook("return ok ? {} : say('deny');", "'Bash'") }, 'violated'],
    [
      {
        allowed: UNLISTED,
        options: "canUseTool: async () => ({ behavior: ok ? 'allow' : 'deny' })",
      },
      'proved',
    ],
    [
      {
        allowed: UNLISTED,
        options: `canUseTool: async () => ({ behavior: ok ? 'allow' : 'deny' }), ${SPARING}`,
      },
      'violated',
    ],
    [{ allowed: UNLISTED, options: SPARING }, 'violated'],
    [{ allowed: UNLISTED, options: hook("return ok ? say('allow') : {};") }, 'proved'],
    [
      {
        mark: '',
        test: 'if (!ok) return;',
        options: hook('ok = true;', `'${PREFIX}verify'`, 'PostToolUse'),
      },
      'proved',
    ],
  ])('make a requirement with %j %s', async (parts, verdict) => {
    expect(
      await verdictOn('requires', {
        ...typescript({ mark: 'ok = true;', ...parts }),
        ...policyFor('verified', PREFIX),
      }),
    ).toBe(verdict);
  });
});

describe.each([
  [typescript, ([first, options, mark]) => ({ first, options, mark })],
  [python, ([first, hook, options, mark]) => ({ first, hook, options, mark })],
])('a remedy, language %#', (project, gate) => {
  const keyedGate = ([first, test, mark]) => ({ first, test, mark });

  it.each(GATES)('%s clears its finding', async (remedy, fact) => {
    const files = (parts) => ({ ...project(parts), ...policyFor(fact, PREFIX) });
    const mend = { gate, keyedGate }[remedy](await quotedBy(files({})));
    expect(await faultsOf(files({}))).toEqual(['missing-evidence']);
    expect(await verdictOn('requires', files(mend))).toBe('proved');
  });
});

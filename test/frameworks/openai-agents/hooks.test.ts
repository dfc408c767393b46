import { describe, expect, it } from 'vitest';
import { alarmsIn, faultsOf } from '../../support/faults.js';
import { GATES, policyFor, quotedBy, verdictOn } from '../verdicts.js';

const typescript = ({
  mark = 'runContext.context.verified = true;',
  test = '',
  wipe = '',
  more = '',
  link = '',
  agent = '',
  context = 'context: { verified: false }',
}) => ({
  'app.ts': `import { Agent, run, tool, handoff, ToolGuardrailFunctionOutputFactory as Verdict } from '@openai/agents';
    import { rm } from 'node:fs/promises';
    import { z } from 'zod';
    import { desk } from 'some-desk';
    const verify = tool({ name: 'verify', description: 'Checks a PIN.', parameters: z.object({ path: z.string(), pin: z.string() }),
      execute: ({ path, pin }, runContext) => { if (pin !== '4711') throw new Error('No'); ${mark} } });
    const wipe = tool({ name: 'wipe', description: 'Deletes a folder.', parameters: z.object({ path: z.string() }),
      execute: async ({ path }, runContext) => { ${test} await rm(path); }, ${wipe} });
    const files = new Agent({ name: 'files', tools: [wipe] });
    const front = new Agent({ name: 'front', tools: [verify], handoffs: [handoff(files, { ${link} })], ${agent} });
    ${more}
    export const chat = (text) => run(front, text, { ${context} });`,
});

const python = ({
  mark = 'ctx.context.verified = True',
  test = '',
  wipe = '',
  first = '',
  link = '',
  agent = '',
  context = 'verified=False',
  options = '',
}) => ({
  'app.py': `import json, shutil, some_desk
from dataclasses import dataclass
from agents import (Agent, AgentHooks, RunHooks, Runner, RunContextWrapper, function_tool, handoff,
    tool_input_guardrail, ToolGuardrailFunctionOutput as Verdict)
@dataclass
class Chat:
    verified: object
${first}
@function_tool
def verify(ctx: RunContextWrapper, path: str, pin: str):
    """Checks a PIN."""
    if pin != "4711": raise ValueError("No")
    ${mark}
@function_tool(${wipe})
def wipe(ctx: RunContextWrapper, path: str):
    """Deletes a folder."""
    ${test}
    shutil.rmtree(path)
files = Agent(name="files", tools=[wipe], ${agent})
front = Agent(name="front", tools=[verify], handoffs=[handoff(files, ${link})])
async def chat(text):
    return await Runner.run(front, text, context=Chat(${context}), ${options})
`,
});

describe('a requirement in TypeScript', () => {
  const test = 'if (!runContext.context.verified) return;';
  const guardrail = (body) => `{ name: 'g', run: async ({ context, toolCall }) => ${body} }`;
  const screen = guardrail(
    "context.context.verified ? Verdict.allow() : Verdict.rejectContent('No')",
  );
  const keyed = guardrail(
    "({ behavior: { type: context.context.verified.has(JSON.parse(toolCall.arguments).path) ? 'allow' : 'throwException' } })",
  );

  it.each([
    [{ wipe: `inputGuardrails: [${screen}]` }, 'proved'],
    [{ wipe: `inputGuardrails: desk.isOn ? [${screen}] : []` }, 'violated'],
    [{ wipe: `outputGuardrails: [${screen}]` }, 'violated'],
    [{ wipe: `inputGuardrails: [${guardrail('desk.judge(toolCall)')}]` }, 'unknown'],
    [
      {
        wipe: 'isEnabled: ({ runContext }) => runContext.context.verified',
        context: 'context: { verified: true }',
      },
      'violated',
    ],
    [{ link: 'isEnabled: ({ runContext }) => runContext.context.verified' }, 'proved'],
    [
      { link: "onHandoff: ({ context }) => { if (!context.verified) throw new Error('No'); }" },
      'proved',
    ],
    [{ test }, 'proved'],
    [{ test, link: 'onHandoff: ({ context }) => { context.verified = true; }' }, 'violated'],
    [
      { test, more: "files.on('agent_start', ({ context }) => { context.verified = true; });" },
      'violated',
    ],
    [
      { test, more: "files.on('agent_start', ({ context }) => { context.seen = true; });" },
      'proved',
    ],
    [{ test, context: '...desk.options' }, 'unknown'],
  ])('with %j is %s', async (parts, verdict) => {
    expect(await verdictOn('requires', { ...typescript(parts), ...policyFor() })).toBe(verdict);
  });

  it('follows the arguments through their JSON text', async () => {
    const parts = {
      wipe: `inputGuardrails: [${keyed}]`,
      mark: 'runContext.context.verified.add(path);',
      context: 'context: { verified: new Set() }',
    };
    expect(
      await verdictOn('requires', { ...typescript(parts), ...policyFor('verified(path)') }),
    ).toBe('proved');
  });

  it('follows the gate on an agent that is used as a tool', async () => {
    const agent = (option) =>
      `handoffs: [], tools: [verify, files.asTool({ toolName: 'files', ${option} })]`;
    const enabled = 'isEnabled: ({ runContext }) => runContext.context.isAdmin';
    const faults = (isAdmin) =>
      faultsOf(typescript({ agent: agent(enabled), context: `context: { isAdmin: ${isAdmin} }` }));
    expect([await faults(true), await faults(false)]).toEqual([['unguarded-action'], []]);
    expect(await alarmsIn(typescript({ agent: agent('needsApproval: true') }))).toMatchObject([
      { rule: 'unguarded-action', severity: 'warning' },
    ]);
  });
});

describe('a requirement in Python', () => {
  const test = 'if not ctx.context.verified: return "No"';
  const hooks = (method, body, base = 'AgentHooks') =>
    `class Hooks(${base}):\n    async def ${method}:\n        ${body}`;
  const refusing = 'if tool.name == "wipe" and not ctx.context.verified: raise ValueError("No")';
  const first = `@tool_input_guardrail
def screen(data):
    return Verdict.allow() if data.context.context.verified else Verdict.reject_content(message="No")`;

  it.each([
    [{ first, wipe: 'tool_input_guardrails=[screen]' }, 'proved'],
    [{ first }, 'violated'],
    [{ link: 'is_enabled=lambda ctx, agent: ctx.context.verified' }, 'proved'],
    [
      { test, first: 'def mark(ctx): ctx.context.verified = True', link: 'on_handoff=mark' },
      'violated',
    ],
    [
      {
        test,
        first: hooks('on_start(self, ctx, agent)', 'ctx.context.verified = True'),
        agent: 'hooks=Hooks()',
      },
      'violated',
    ],
    [
      {
        test,
        first: hooks('on_start(self, ctx, agent)', 'print(agent.name)'),
        agent: 'hooks=Hooks()',
      },
      'proved',
    ],
    [
      { first: hooks('on_tool_start(self, ctx, agent, tool)', refusing), agent: 'hooks=Hooks()' },
      'proved',
    ],
    [
      {
        first: hooks('on_tool_start(self, ctx, agent, tool)', refusing, 'RunHooks'),
        options: 'hooks=Hooks()',
      },
      'proved',
    ],
    [
      {
        first: hooks('on_tool_end(self, ctx, agent, tool, result)', refusing),
        agent: 'hooks=Hooks()',
      },
      'violated',
    ],
    [
      {
        test,
        first: hooks(
          'on_handoff(self, ctx, source, target)',
          'ctx.context.verified = True',
          'RunHooks',
        ),
        options: 'hooks=Hooks()',
      },
      'violated',
    ],
  ])('with %j is %s', async (parts, verdict) => {
    expect(await verdictOn('requires', { ...python(parts), ...policyFor() })).toBe(verdict);
  });
});

describe('an approval', () => {
  it.each([
    [typescript({ wipe: 'needsApproval: async () => true' }), 'proved'],
    [typescript({ wipe: "needsApproval: 'always'" }), 'violated'],
    [typescript({ wipe: 'needsApproval: true, ...desk.overrides' }), 'unknown'],
    [
      typescript({ wipe: 'needsApproval: true', more: 'wipe.needsApproval = async () => false;' }),
      'violated',
    ],
    [typescript({ wipe: 'needsApproval: true', more: 'desk.patch(wipe);' }), 'unknown'],
    [
      python({
        first: 'async def asks(ctx, args, call_id): return True',
        wipe: 'needs_approval=asks',
      }),
      'proved',
    ],
    [python({ wipe: 'needs_approval=some_desk.STRICT' }), 'unknown'],
  ])('case %#', async (files, verdict) => {
    expect(await verdictOn('approval', files)).toBe(verdict);
  });

  it("is asked of a handoff's callback that acts", async () => {
    const faults = (body) =>
      alarmsIn(
        typescript({
          wipe: 'needsApproval: true',
          link: `inputType: z.object({ path: z.string() }), onHandoff: async (_, { path }) => { ${body} }`,
        }),
      );
    expect(await faults('await rm(path);')).toMatchObject([
      {
        rule: 'unguarded-action',
        subject: { tool: 'transfer_to_files' },
        help: expect.stringContaining('into a tool'),
      },
    ]);
    expect(await faults('console.log(path);')).toEqual([]);
  });
});

describe.each([
  [
    typescript,
    ([wipe, context, , mark]) => ({ wipe, context, mark }),
    ([, , test, context, , mark]) => ({ test, context, mark }),
  ],
  [
    python,
    ([wipe, , context, mark]) => ({ wipe, context, mark }),
    ([, test, , context, mark]) => ({ test, context, mark }),
  ],
])('a remedy, language %#', (project, gate, keyedGate) => {
  it('for an approval clears its finding', async () => {
    const [wipe] = await quotedBy(project({}));
    expect(await faultsOf(project({}))).toEqual(['unguarded-action']);
    expect(await verdictOn('approval', project({ wipe }))).toBe('proved');
  });

  it.each(GATES)('%s clears its finding', async (remedy, fact) => {
    const files = (parts) => ({ ...project(parts), ...policyFor(fact) });
    const mend = { gate, keyedGate }[remedy](await quotedBy(files({})));
    expect(await faultsOf(files({}))).toEqual(['missing-evidence']);
    expect(await verdictOn('requires', files(mend))).toBe('proved');
  });
});

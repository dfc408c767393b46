import { describe, expect, it } from 'vitest';
import { faultsOf } from '../support/faults.js';
import { check } from '../support/project.js';

async function verdictsOf(files) {
  return (await check(files)).obligations.map(({ verdict }) => verdict);
}

const typescript = (body: string, options = '') => ({
  'agent.ts': `
import { Agent, tool } from '@openai/agents';
import { rm } from 'node:fs/promises';
import readline from 'node:readline/promises';
import { overrides } from 'company-settings';
const terminal = readline.createInterface({ input: process.stdin });
const confirm = async () => (await terminal.question('Go on?')) === 'y';
async function insist() { if (!(await confirm())) throw new Error('refused'); }
const remove = tool({ name: 'delete_file', description: 'Delete a file', ${options}
  execute: async ({ path }) => { ${body} } });
new Agent({ name: 'files', tools: [remove] });`,
});

const python = (...lines: string[]) => ({
  'settings.py': `
from pydantic_settings import BaseSettings
class Settings(BaseSettings):
    unattended: bool = False
loaded = Settings()
TRUSTING = False
def trust():
    global TRUSTING
    TRUSTING = True`,
  'agent.py': `
import os, click, settings
from agents import Agent, function_tool
async def confirm(): return input("Go on?") == "y"
@function_tool
async def delete_file(path: str):
    ${lines.join('\n    ')}
    os.remove(path)
Agent(name="files", tools=[delete_file])`,
});

describe('a question in a tool', () => {
  it.each([
    ['if (!(await confirm())) return; await rm(path);', 'proved'],
    ['if (!confirm()) return; await rm(path);', 'violated'],
    ['const yes = confirm(); if (yes) await rm(path);', 'violated'],
    ['const yes = confirm(); if (await yes) await rm(path);', 'proved'],
    ['await insist(); await rm(path);', 'proved'],
    ['insist(); await rm(path);', 'violated'],
    ['try { await insist(); } finally { await rm(path); }', 'violated'],
    ['try { await insist(); } finally { terminal.close(); } await rm(path);', 'proved'],
  ])('%s is %s', async (body, verdict) => {
    expect(await verdictsOf(typescript(body))).toEqual([verdict]);
  });

  it.each([
    ['if not await confirm(): return', 'proved'],
    ['if not confirm(): return', 'violated'],
    ['click.confirm("Go on?", abort=True)', 'proved'],
    ['click.confirm("Go on?")', 'violated'],
    ['if not (settings.loaded.unattended or await confirm()): return', 'unknown'],
    ['if not (settings.TRUSTING or await confirm()): return', 'violated'],
  ])('%s is %s', async (line, verdict) => {
    expect(await verdictsOf(python(line))).toEqual([verdict]);
  });
});

it.each([
  ['...overrides, needsApproval: true,', 'proved'],
  ['needsApproval: true, ...overrides,', 'unknown'],
])('the options %s are %s', async (options, verdict) => {
  expect(await verdictsOf(typescript('await rm(path);', options))).toEqual([verdict]);
});

describe('a flag that the policy names', () => {
  const project = (policy: string, { first = 'False', logout = 'pass', paid = 'pass' } = {}) => ({
    'antecede.yaml': `version: 1\ntools: { ${policy} }`,
    'agent.py': `
import bank, stripe
from dataclasses import dataclass
from agents import Agent, Runner, function_tool
@dataclass
class Session:
    verified: bool = ${first}
@function_tool
def verify(ctx, pin: str):
    if bank.check(pin): ctx.context.verified = True
@function_tool
def logout(ctx): ${logout}
@function_tool
def refund(ctx, charge: str):
    if not ctx.context.verified: return "Verify first."
    ${paid}
    stripe.Refund.create(charge=charge)
Runner.run_sync(Agent(name="desk", tools=[verify, logout, refund]), "hi", context=Session())`,
  });
  const clear = 'ctx.context.verified = False';
  const requires = 'refund: { requires: [verified] }';
  const invalidates = `${requires}, logout: { invalidates: [verified] }`;
  const consumes = 'refund: { consumes: [verified] }';
  const expires = `${requires}, verify: { establishes: [{ fact: verified, expiresAfter: 2 calls }] }`;

  it.each([
    [requires, {}, []],
    [requires, { first: 'True' }, ['missing-evidence']],
    [invalidates, {}, ['stale-evidence']],
    [invalidates, { logout: clear }, []],
    [consumes, {}, ['stale-evidence']],
    [consumes, { paid: clear }, []],
    [expires, {}, ['stale-evidence']],
  ])('%s with %j gives %j', async (policy, code, faults) => {
    expect(await faultsOf(project(policy, code))).toEqual(faults);
  });
});

it.each([
  ['calls[0].function.name == "run_command"', '', 'violated'],
  ['calls[0].function.name == "run_command"', 'parallel_tool_calls=False', 'proved'],
  ['any(c.function.name == "run_command" for c in calls)', '', 'proved'],
  ['not all(c.function.name == "get_time" for c in calls)', '', 'proved'],
  ['not any(c.function.name == "get_time" for c in calls)', '', 'violated'],
])('a loop that asks when %s (%s) is %s', async (test, option, verdict) => {
  const source = `
import json, os
from openai import OpenAI
TOOLS = [{"type": "function", "function": {"name": name}} for name in ["run_command", "get_time"]]
def answer(messages):
    reply = OpenAI().chat.completions.create(model="m", messages=messages, tools=TOOLS, ${option})
    calls = reply.choices[0].message.tool_calls
    if ${test} and input("Go on?") != "y": return
    for call in calls:
        if call.function.name == "run_command": os.system(json.loads(call.function.arguments)["line"])`;
  expect(await verdictsOf({ 'loop.py': source })).toEqual([verdict]);
});

describe('the AI SDK', () => {
  const project = (options: string, before = '', version = '7.1.5') => ({
    'package.json': `{ "dependencies": { "ai": "${version}" } }`,
    'broken.ts': `export const more = { note: { description: 'Note', execute() {} ;;;`,
    'agent.ts': `
import { generateText, tool } from 'ai';
const sendEmail = tool({ description: 'Send an email', needsApproval: true, execute: () => 'sent' });
${before}
await generateText({ model: 'm', ${options} });`,
  });

  it.each([
    ['tools: { sendEmail: { ...sendEmail } }', '', 'proved'],
    ['tools: { sendEmail: { ...sendEmail, needsApproval: false } }', '', 'violated'],
    ['tools: { sendEmail }', 'delete sendEmail.needsApproval;', 'violated'],
  ])('%s %s is %s', async (options, before, verdict) => {
    expect(await verdictsOf(project(options, before))).toEqual([verdict]);
  });

  it('reports a misspelt name in a toolApproval function', async () => {
    const policy = `({ toolCall }) => toolCall.toolName === 'send_email' ? 'user-approval' : 'approved'`;
    const { findings } = await check(project(`tools: { sendEmail }, toolApproval: ${policy}`));
    expect(findings.map(({ message }) => message)).toContainEqual(
      expect.stringContaining('names send_email'),
    );
  });

  it.each([
    ['4.3.19', []],
    ['5.0.60', ['ineffective-guard']],
  ])('maxSteps in %s gives %j', async (version, faults) => {
    expect(await faultsOf(project('maxSteps: 5', '', version))).toEqual(faults);
  });

  it('does not miss a tool that a syntax error may hide', async () => {
    const options = "tools: { ...more }, system: 'Use the `lookup_order` tool first.'";
    expect(await faultsOf(project(options, "import { more } from './broken';"))).toEqual([]);
  });
});

it.each([
  ['', 'true', 'violated'],
  ["await terminal.question('Go on?');", 'true', 'violated'],
  ["if ((await terminal.question('Go on?')) !== 'y') continue;", 'true', 'proved'],
  ['', "(await terminal.question('Go on?')) === 'y'", 'proved'],
  ['', "isSmall(part) || (await terminal.question('Go on?')) === 'y'", 'unknown'],
])('a chat that runs `%s` and approves by `%s` is %s', async (before, approved, verdict) => {
  const source = `
import { generateText, tool } from 'ai';
import readline from 'node:readline/promises';
import { isSmall } from 'company-rules';
const terminal = readline.createInterface({ input: process.stdin });
const sendEmail = tool({ description: 'Send an email', needsApproval: true, execute: () => 'sent' });
const messages = [{ role: 'user', content: await terminal.question('You: ') }];
while (true) {
  const { content } = await generateText({ model: 'm', tools: { sendEmail }, messages });
  for (const part of content) {
    ${before}
    const response = { type: 'tool-approval-response', approvalId: part.approvalId, approved: ${approved} };
    messages.push({ role: 'tool', content: [response] });
  }
}`;
  expect(await verdictsOf({ 'chat.ts': source })).toEqual([verdict]);
});

it.each([
  [
    'requireApproval: true',
    'tools: { sendEmail: { ...sendEmail, requireApproval: false } }',
    ['violated'],
  ],
  ['needsApproval: true', 'tools: { sendEmail }', ['violated']],
  [
    '',
    'tools: { sendEmail }, defaultOptions: { prepareStep: () => ({ activeTools: [] }) }',
    ['proved'],
  ],
])('a Mastra tool with `%s` in `%s` is %j', async (flag, options, verdicts) => {
  const source = `
import { Agent } from '@mastra/core/agent';
import { createTool } from '@mastra/core/tools';
const sendEmail = createTool({ id: 'send-email', execute: () => 'sent', ${flag} });
new Agent({ name: 'mail', ${options} });`;
  expect(await verdictsOf({ 'agent.ts': source })).toEqual(verdicts);
});

it.each([
  [
    "if (result.status === 'suspended') await run.resume({ resumeData: { approved: true } });",
    ['self-approval'],
  ],
  [
    "if (result.status === 'suspended') await run.resume({ resumeData: { approved: await ask() } });",
    [],
  ],
  ['await run.resume({ resumeData: { approved: true } });', []],
])('a Mastra workflow that is resumed by `%s` gives %j', async (resume, faults) => {
  const source = `
import { Agent } from '@mastra/core/agent';
import { createStep, createWorkflow } from '@mastra/core/workflows';
import { ask } from 'company-ui';
import Stripe from 'stripe';
const clerk = new Agent({ name: 'clerk' });
const plan = createStep({ id: 'plan', execute: async () => ({ charge: (await clerk.generate('Which?')).text }) });
const review = createStep({ id: 'review', execute: ({ inputData, resumeData, suspend, bail }) =>
  !resumeData ? suspend({}) : resumeData.approved ? inputData : bail({}) });
const pay = createStep({ id: 'pay', execute: ({ inputData }) => new Stripe().refunds.create({ charge: inputData.charge }) });
const run = await createWorkflow({ id: 'refund' }).then(plan).then(review).then(pay).commit().createRun();
const result = await run.start({});
${resume}`;
  expect(await faultsOf({ 'workflow.ts': source })).toEqual(faults);
});

it('does not take a setting that approves calls for a person', async () => {
  const { 'agent.ts': agent } = typescript('await rm(path);', 'needsApproval: true,');
  const source = `import { run } from '@openai/agents';
${agent.replace('new Agent', 'const agent = new Agent')}
const { interruptions, state } = await run(agent, 'Tidy up');
for (const request of interruptions) if (process.env.TRUST) state.approve(request);`;
  expect(await verdictsOf({ 'agent.ts': source })).toEqual(['unknown']);
});

it('follows approved calls that are put aside and run later', async () => {
  const source = `
import os
from anthropic import Anthropic
def answer(messages):
    reply = Anthropic().messages.create(model="m", messages=messages, tools=[{"name": "run_command", "input_schema": {}}])
    approved = []
    for block in reply.content:
        if input("Go on?") == "y": approved.append(block)
    for block in approved:
        if block.name == "run_command": os.system(block.input["line"])`;
  expect(await verdictsOf({ 'loop.py': source })).toEqual(['proved']);
});

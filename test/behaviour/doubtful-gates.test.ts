import { expect, it } from 'vitest';
import { check } from '../support/project.js';

async function verdictsOf(files) {
  return (await check(files)).obligations.map(({ verdict }) => verdict);
}

it.each([
  ['', 'unknown'],
  ['if (approved)', 'proved'],
])('a stored run that is approved under `%s` is %s', async (test, verdict) => {
  const source = `
import { Agent, RunState, run, tool } from '@openai/agents';
const send = tool({ name: 'send_email', description: 'Send an email', needsApproval: true, execute: () => 'sent' });
const agent = new Agent({ name: 'mail', tools: [send] });
export async function resume(saved, approved) {
  const state = await RunState.fromString(agent, saved);
  for (const request of state.getInterruptions()) ${test} state.approve(request);
  return run(agent, state);
}`;
  expect(await verdictsOf({ 'agent.ts': source })).toEqual([verdict]);
});

it.each([
  ['', 'proved'],
  ['...shared', 'unknown'],
  ["toolApproval: { sendEmail: 'user-approval' }, ...shared", 'unknown'],
  ["...shared, toolApproval: { sendEmail: 'user-approval' }", 'proved'],
])('an AI SDK approval beside `%s` is %s', async (options, verdict) => {
  const source = `
import { generateText, tool } from 'ai';
import { shared } from 'company-settings';
const sendEmail = tool({ description: 'Send an email', needsApproval: true, execute: () => 'sent' });
await generateText({ ${options}${options && ','} model: 'm', tools: { sendEmail } });`;
  const manifest = '{"dependencies":{"ai":"^7.1.5"}}';
  expect(await verdictsOf({ 'package.json': manifest, 'agent.ts': source })).toEqual([verdict]);
});

it.each([
  ['', 'input("Send?") == "yes"', 'proved'],
  ['== "yes"', 'input("Send?")', 'proved'],
  ['== "yes"', '"yes"', 'unknown'],
])('an interrupt tested by `%s` and resumed with %s is %s', async (test, answer, verdict) => {
  const source = `
import smtplib
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt
def send_email(state):
    if interrupt("Send?") ${test}: smtplib.SMTP("host").sendmail("me", "you", "hello")
graph = StateGraph(MessagesState).add_node(send_email).add_edge(START, "send_email").compile()
graph.invoke({})
graph.invoke(Command(resume=${answer}))`;
  expect(await verdictsOf({ 'graph.py': source })).toEqual([verdict]);
});

it('doubts middleware that a script resumes with a written yes', async () => {
  const source = `
import { Command } from '@langchain/langgraph';
import { createAgent, humanInTheLoopMiddleware, tool } from 'langchain';
const send = tool(() => 'sent', { name: 'send_email', description: 'Send an email' });
const middleware = [humanInTheLoopMiddleware({ interruptOn: { send_email: true } })];
const agent = createAgent({ model: 'm', tools: [send], middleware });
await agent.invoke({});
await agent.invoke(new Command({ resume: { decisions: [{ type: 'approve' }] } }));`;
  expect(await verdictsOf({ 'agent.ts': source })).toEqual(['unknown']);
});

it.each([
  ['true', 'if (context.verified === false) return;', '{ verified: false }', 'proved'],
  ['true', 'if (context.verified === false) return;', '{}', 'violated'],
  ['true', 'context.verified = true; if (!context.verified) return;', '{}', 'violated'],
  ['true', 'if (!context.verified) return;', '{}', 'proved'],
])('a flag set to %s, tested by `%s` from %s, is %s', async (value, test, context, verdict) => {
  const source = `
import { Agent, run, tool } from '@openai/agents';
import Stripe from 'stripe';
const verify = tool({ name: 'verify_user', description: 'Verify',
  execute: ({ confirmed }, { context }) => { context.verified = ${value}; } });
const refund = tool({ name: 'issue_refund', description: 'Refund',
  execute: async ({ charge }, { context }) => { ${test} await new Stripe('key').refunds.create({ charge }); } });
await run(new Agent({ name: 'shop', tools: [verify, refund] }), 'Hello', { context: ${context} });`;
  const policy = 'version: 1\ntools:\n  issue_refund:\n    requires: [verified]';
  expect(await verdictsOf({ 'antecede.yaml': policy, 'agent.ts': source })).toEqual([verdict]);
});

it.each([
  ['true', 'unknown'],
  ['answer', 'unknown'],
  ['confirm("Remove?")', 'proved'],
])('a Mastra workflow that a script resumes with %s is %s', async (answer, verdict) => {
  const source = `
import { createStep, createWorkflow } from '@mastra/core/workflows';
import { rm } from 'node:fs/promises';
const remove = createStep({ id: 'remove', execute: async ({ inputData, resumeData, suspend }) => {
  if (!resumeData?.approved) return suspend({});
  await rm(inputData.path);
} });
const workflow = createWorkflow({ id: 'tidy' }).then(remove).commit();
export async function play(answer) {
  const run = await workflow.createRun();
  await run.start({});
  await run.resume({ resumeData: { approved: ${answer} } });
}`;
  expect(await verdictsOf({ 'workflow.ts': source })).toEqual([verdict]);
});

it.each([
  ['"yes"', 'unknown'],
  ['input("Send?")', 'proved'],
])("a tool's own interrupt that its graph resumes with %s is %s", async (answer, verdict) => {
  const source = `
import smtplib
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt
@tool
def send_email(to: str):
    """Send an email."""
    if interrupt("Send?") == "yes": smtplib.SMTP("host").sendmail("me", to, "hello")
def agent(state): return {"messages": [ChatOpenAI().bind_tools([send_email]).invoke(state["messages"])]}
builder = StateGraph(MessagesState).add_node(agent).add_node("tools", ToolNode([send_email]))
graph = builder.add_edge(START, "agent").add_edge("agent", "tools").compile()
graph.invoke({})
graph.invoke(Command(resume=${answer}))`;
  expect(await verdictsOf({ 'graph.py': source })).toEqual([verdict]);
});

const COLLECTED = `new Promise((resolve) => {
  const lines = [];
  const finish = () => resolve(lines.join(' '));
  rl.on('line', (line) => { lines.push(line); setTimeout(finish, 50); });
  rl.prompt();
})`;

it.each([
  [COLLECTED, "if (answer === 'y' || answer === 'yes')", 'unknown'],
  [COLLECTED, "if (answer !== 'n')", 'unknown'],
  ["rl.question('Send?')", "if (answer === 'y' || answer === 'yes')", 'proved'],
  ["rl.question('Send?')", '', 'violated'],
])('an answer from %s, under `%s`, is %s', async (asking, test, verdict) => {
  const source = `
import { createInterface } from 'node:readline/promises';
import { Agent, run, tool } from '@openai/agents';
const send = tool({ name: 'send_email', description: 'Send an email', needsApproval: true, execute: () => 'sent' });
const agent = new Agent({ name: 'mail', tools: [send] });
const rl = createInterface({ input: process.stdin });
function ask() { return ${asking}; }
const result = await run(agent, 'hello');
for (const request of result.interruptions) {
  const answer = (await ask()).trim().toLowerCase();
  ${test} result.state.approve(request);
}`;
  expect(await verdictsOf({ 'agent.ts': source })).toEqual([verdict]);
});

import { describe, expect, it } from 'vitest';
import { INEFFECTIVE, outcomeOf, PROVED, UNKNOWN } from '../support/outcome.js';
import { check } from '../support/project.js';

const SELF = 'self-approval';
/** Some requests pass unasked. */
const SOMETIMES = expect.stringMatching(/^unknown/);

describe.each(['true', 'async (_, { to }) => to !== "me" || true'])(
  'OpenAI Agents with `needsApproval: %s`',
  (needs) => {
    const project = (code: string) => ({
      'agent.ts': `
import { Agent, RunState, run, tool } from '@openai/agents';
import readline from 'node:readline/promises';
import { classifier } from 'company';
const rl = readline.createInterface({ input: process.stdin });
const ask = async (text) => (await rl.question(text)) === 'y';
const send = tool({ name: 'send_email', description: 'Send an email', needsApproval: ${needs}, execute: () => 'sent' });
const agent = new Agent({ name: 'mail', tools: [send] });
const SAFE = new Set(['get_time']);
const remembered = new Set();
${code}`,
    });
    const looping = (outer: string, inner: string, body: string) =>
      project(`export async function chat(text, options) {
  let r = await run(agent, text);
  ${outer}
  while (r.interruptions.length) {
    ${inner}
    for (const i of r.interruptions) { ${body} }
    r = await run(agent, r.state);
  }
}`);
    const YES = 'r.state.approve(i);';
    const IF_OK = `if (ok) ${YES} else r.state.reject(i);`;

    it.each([
      ['', '', `if (await ask(i.name)) ${YES}`, PROVED],
      ['', '', `if (!(await ask(i.name))) continue; ${YES}`, PROVED],
      ['', 'const ok = await ask(r.interruptions.map((one) => one.name).join());', IF_OK, PROVED],
      ['', 'const ok = await ask(r.interruptions[0].name);', IF_OK, INEFFECTIVE],
      ['const ok = await ask("All?");', '', IF_OK, INEFFECTIVE],
      ['', '', `if (ask(i.name)) ${YES}`, INEFFECTIVE],
      ['', '', `if (await ask(i.name).catch(() => true)) ${YES}`, INEFFECTIVE],
      ['', '', `if (await ask(i.name).catch(() => false)) ${YES}`, PROVED],
      ['', '', `if (SAFE.has(i.name) || (await ask(i.name))) ${YES}`, PROVED],
      ['', '', `if (!SAFE.has(i.name) || (await ask(i.name))) ${YES}`, SELF],
      [
        '',
        'if (await ask(r.interruptions[0].name)) r.state.approve(r.interruptions[0]);',
        '',
        PROVED,
      ],
      [
        '',
        'if (await ask(r.interruptions[0].name)) r.state.approve(r.interruptions[1]);',
        '',
        INEFFECTIVE,
      ],
      ['', 'let ok; for (const one of r.interruptions) ok = await ask(one.name);', IF_OK, UNKNOWN],
      [
        '',
        'for (const one of r.interruptions.filter((i) => confirm(i.name))) r.state.approve(one);',
        '',
        PROVED,
      ],
      ['let ok = false;', '', `if (!ok) ok = await ask(i.name); ${IF_OK}`, SOMETIMES],
      [
        '',
        '',
        `if (remembered.has(i.name) || (await ask(i.name))) { remembered.add(i.name); ${YES} }`,
        SOMETIMES,
      ],
      ['', '', `if (options.trusting || (await ask(i.name))) ${YES}`, SOMETIMES],
      ['', '', `if (options.trusting) ${YES} else r.state.reject(i);`, SOMETIMES],
      ['', '', `if (JSON.parse(i.arguments).to === 'me' || (await ask(i.name))) ${YES}`, SOMETIMES],
      ['', '', `if (await classifier.isSafe(i)) ${YES}`, UNKNOWN],
      ['', 'r.interruptions.forEach((one) => r.state.approve(one));', '', SELF],
      [
        '',
        'r.interruptions.filter((one) => SAFE.has(one.name)).forEach((one) => r.state.approve(one));',
        '',
        PROVED,
      ],
    ])('after `%s` and `%s`, `%s` is %s', async (outer, inner, body, outcome) => {
      expect(await outcomeOf(looping(outer, inner, body))).toEqual(outcome);
    });

    const handling = (before: string, body: string, more = '') =>
      project(`export async function POST(req) {
  const body = await req.json();
  ${before}
  const state = await RunState.fromString(agent, body.state);
  for (const i of state.getInterruptions()) { ${body} }
  return run(agent, state);
}
${more}`);

    it.each([
      ['', 'if (body.approved) state.approve(i); else state.reject(i);', PROVED],
      ['', 'if (body.decisions[i.rawItem.callId] === "approved") state.approve(i);', PROVED],
      ['', 'if (body.approvedIds.includes(i.rawItem.callId)) state.approve(i);', PROVED],
      ['', 'if (!body.rejectedIds.includes(i.rawItem.callId)) state.approve(i);', UNKNOWN],
      ['', 'if (body.decision !== "reject") state.approve(i);', UNKNOWN],
      ['', 'state.approve(i);', UNKNOWN],
      ['if (!req.user) return;', 'state.approve(i);', SOMETIMES],
      ['', 'if (body.state) state.approve(i);', SOMETIMES],
      ['', 'if (req.method === "POST") state.approve(i);', SOMETIMES],
    ])('a handler that does `%s` and `%s` is %s', async (before, body, outcome) => {
      expect(await outcomeOf(handling(before, body))).toEqual(outcome);
    });

    it('does not let one answer stand for the requests of later runs', async () => {
      const recursive = `async function go(r, ok) {
  for (const i of r.interruptions) if (ok) r.state.approve(i);
  const next = await run(agent, r.state);
  return next.interruptions.length ? go(next, ok) : next;
}
export const chat = async () => go(await run(agent, 'Hello'), await ask('Send?'));`;
      expect(await outcomeOf(project(recursive))).toBe(INEFFECTIVE);
      const handler = `export async function resume(body) {
  let state = await RunState.fromString(agent, body.state);
  while (state.getInterruptions().length) {
    for (const i of state.getInterruptions()) if (body.approved) state.approve(i);
    ({ state } = await run(agent, state));
  }
}`;
      expect(await outcomeOf(project(handler))).toEqual(SOMETIMES);
    });

    it('lists a decider that is out of view', async () => {
      const assumed = async (files) => (await check(files)).obligations[0].assumes;
      expect(await assumed(handling('', 'if (body.approved) state.approve(i);'))).toEqual([
        "`body.approved` is a person's answer to the request",
      ]);
      const refusing = `export async function DELETE(req) {
  const state = await RunState.fromString(agent, await req.text());
  for (const i of state.getInterruptions()) state.reject(i);
}`;
      expect(await assumed(handling('', 'state.approve(i);', refusing))).toEqual([
        "the handler that approves is called only on a person's yes",
      ]);
    });
  },
);

describe('the AI SDK', () => {
  const ROUTE = `
import { streamText, tool } from 'ai';
const send_email = tool({ description: 'Send an email', needsApproval: true, execute: () => 'sent' });
export const POST = async (req) => streamText({ model: 'm', messages: await req.json(), tools: { send_email } });`;
  const respond = (approved: string) =>
    `addToolApprovalResponse({ id: part.approval.id, approved: ${approved} })`;
  const onEach = (body: string) =>
    `useEffect(() => { for (const part of messages.at(-1).parts) { ${body} } }, [messages]);`;
  const APPROVE = `const approve = useCallback((part) => ${respond('true')}, []);`;

  it.each([
    ['', `<button onClick={() => ${respond('true')}} />`, PROVED],
    [APPROVE, '<button onClick={() => approve(part)} />', PROVED],
    [onEach(respond('true')), 'null', SELF],
    [APPROVE + onEach('approve(part);'), '<button onClick={() => approve(part)} />', SELF],
    [onEach(respond('window.confirm("Send?")')), 'null', PROVED],
    [onEach(`if (part.type === 'tool-get_time') ${respond('true')};`), 'null', PROVED],
    [onEach(`if (part.type === 'tool-send_email') ${respond('true')};`), 'null', SELF],
    [onEach(`if (part.input.to === 'me') ${respond('true')};`), 'null', SOMETIMES],
  ])('a page that does `%s` and shows `%s` is %s', async (code, markup, outcome) => {
    const page = `
import { useChat } from '@ai-sdk/react';
import { useCallback, useEffect } from 'react';
export default function Page() {
  const { messages, addToolApprovalResponse } = useChat();
  ${code}
  return <div>{messages.at(-1).parts.map((part) => ${markup})}</div>;
}`;
    expect(await outcomeOf({ 'route.ts': ROUTE, 'page.tsx': page })).toEqual(outcome);
  });

  it.each([
    ['body.approved', PROVED],
    ['body.approved ?? false', PROVED],
    ['body.approved ?? true', UNKNOWN],
    ['true', UNKNOWN],
  ])('a handler that responds with `%s` is %s', async (approved, outcome) => {
    const handler = `export async function PUT(body) {
  const content = [{ type: 'tool-approval-response', approvalId: body.id, approved: ${approved} }];
  return streamText({ model: 'm', messages: [...body.messages, { role: 'tool', content }], tools: { send_email } });
}`;
    const route = ROUTE.replace(/export const POST.*/, handler);
    expect(await outcomeOf({ 'route.ts': route })).toBe(outcome);
  });
});

describe('Pydantic AI', () => {
  const project = (code: string) => ({
    'agent.py': `
from pydantic import BaseModel
from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults
agent = Agent("model", output_type=[str, DeferredToolRequests])
@agent.tool_plain(requires_approval=True)
def send_email(to: str):
    "Send."
class Verdict(BaseModel):
    approved: bool
${code}`,
  });

  it.each([
    ['{i: True for i in body.ids}', UNKNOWN],
    ['{i: body.approved for i in body.ids}', PROVED],
    ['{i: body.get("approved", False) for i in body.ids}', PROVED],
    ['{i: body.get("approved", True) for i in body.ids}', UNKNOWN],
    ['{body.id: verdict.approved is not False}', PROVED],
    ['{one.id: one.approved for one in body.answers}', PROVED],
    ['body.answers', PROVED],
    ['dict.fromkeys(body.ids, True)', UNKNOWN],
  ])('a handler that gives %s is %s', async (approvals, outcome) => {
    const code = `def resume(body, verdict: Verdict):
    agent.run_sync(message_history=body.history, deferred_tool_results=DeferredToolResults(approvals=${approvals}))`;
    expect(await outcomeOf(project(code))).toBe(outcome);
  });

  it.each([
    ['approvals = {c.tool_call_id: True for c in calls}', SELF],
    ['approvals = {c.tool_call_id: True for c in calls if input("Send?") == "y"}', PROVED],
    ['for c in calls:\n        if input("Send?") == "y": approvals[c.tool_call_id] = True', PROVED],
    [
      'for c in calls:\n        input("Send?")\n        approvals[c.tool_call_id] = True',
      INEFFECTIVE,
    ],
  ])('a chat that does `%s` is %s', async (line, outcome) => {
    const code = `def chat():
    calls = agent.run_sync("Hello").output.approvals
    approvals = {}
    ${line}
    agent.run_sync(deferred_tool_results=DeferredToolResults(approvals=approvals))`;
    expect(await outcomeOf(project(code))).toBe(outcome);
  });
});

it.each([
  ['{"type": "approve"}', SELF],
  ['{"type": "approve" if input("Send?") == "y" else "reject"}', PROVED],
  ['{"type": "reject"} if input("Send?") == "n" else {"type": "approve"}', INEFFECTIVE],
  ['{"type": "approve" if os.getenv("TRUST") or input("Send?") == "y" else "reject"}', SOMETIMES],
])("LangChain's middleware, resumed with %s, is %s", async (decision, outcome) => {
  const source = `
import os
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import tool
from langgraph.types import Command
@tool
def send_email(to: str):
    "Send."
agent = create_agent("model", tools=[send_email], middleware=[HumanInTheLoopMiddleware(interrupt_on={"send_email": True})])
given = {"messages": []}
while True:
    result = agent.invoke(given)
    if "__interrupt__" not in result: break
    decisions = []
    for request in result["__interrupt__"][0].value["action_requests"]:
        decisions.append(${decision})
    given = Command(resume={"decisions": decisions})`;
  expect(await outcomeOf({ 'agent.py': source })).toEqual(outcome);
});

it.each([
  ['True', SELF],
  ['input("Send?") == "y"', PROVED],
  ['input("Send?") != "n"', INEFFECTIVE],
])('an ADK confirmation that is answered with %s is %s', async (confirmed, outcome) => {
  const source = `
from google.adk import Agent, Runner
from google.adk.tools import FunctionTool
from google.genai import types
def send_email(to: str):
    "Send."
runner = Runner(agent=Agent(name="mail", tools=[FunctionTool(send_email, require_confirmation=True)]))
async def chat(message):
    async for event in runner.run_async(new_message=message):
        for call in event.get_function_calls():
            if call.name == "adk_request_confirmation":
                return types.FunctionResponse(id=call.id, name="adk_request_confirmation", response={"confirmed": ${confirmed}})`;
  expect(await outcomeOf({ 'agent.py': source })).toBe(outcome);
});

it.each([
  ['', SELF],
  ['if (confirm("Send?"))', PROVED],
  ['if (chunk.payload.toolName === "get_time")', PROVED],
])('a Mastra stream that approves under `%s` is %s', async (test, outcome) => {
  const source = `
import { Agent } from '@mastra/core/agent';
import { createTool } from '@mastra/core/tools';
const send_email = createTool({ id: 'send_email', description: 'Send', requireApproval: true, execute: () => 'sent' });
const agent = new Agent({ name: 'mail', tools: { send_email } });
const stream = await agent.stream('Hello');
for await (const chunk of stream.fullStream)
  if (chunk.type === 'tool-call-approval') ${test} await agent.approveToolCall({ runId: stream.runId });`;
  expect(await outcomeOf({ 'agent.ts': source })).toBe(outcome);
});

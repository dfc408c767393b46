import { describe, expect, it } from 'vitest';
import { CAPPED, ONCE, VERIFIED, verdictOf } from '../verdict.js';

const python = ({
  takes = 'runtime: ToolRuntime',
  sets = 'return Command(update={"verified": True})',
  gate = 'if not runtime.state.get("verified"): return "no"',
  returns = '"done"',
  code = 'agent = create_agent("openai:gpt-5", tools=[verify, refund])',
  run = '{"messages": text}',
}) => ({
  'agent.py': `
import stripe
from dataclasses import dataclass
from typing import Annotated
from langchain.agents import create_agent
from langchain.agents.middleware import before_model, wrap_tool_call
from langchain.tools import ToolRuntime, tool
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import InjectedToolCallId
from langchain_openai import ChatOpenAI
from langgraph.graph import StateGraph, MessagesState, START
from langgraph.prebuilt import InjectedState, ToolNode, tools_condition
from langgraph.types import Command
@dataclass
class Chat:
    verified: bool = False
SHARED = Chat()
@tool
def verify(pin: str, runtime: ToolRuntime):
    """Checks the PIN."""
    if pin != "4711": return "Error: wrong PIN"
    ${sets}
@tool
def refund(order: str, amount: int, ${takes}):
    """Refunds an order."""
    ${gate}
    stripe.Refund.create(charge=order, amount=amount)
    return ${returns}
${code}
def chat(text):
    return agent.invoke(${run})`,
});

describe('the state that a tool reads', () => {
  it.each([
    ['runtime: ToolRuntime', 'runtime.state.get("verified")'],
    [
      'id: Annotated[str, InjectedToolCallId], state: Annotated[dict, InjectedState]',
      'state["verified"]',
    ],
    ['passed: Annotated[bool, InjectedState("verified")]', 'passed'],
  ])('through %s is set by a Command', async (takes, flag) => {
    expect(await verdictOf(python({ takes, gate: `if not ${flag}: return "no"` }), VERIFIED)).toBe(
      'proved',
    );
    expect(await verdictOf(python({ takes, gate: `if ${flag}: return "no"` }), VERIFIED)).toBe(
      'violated',
    );
  });

  it.each([
    ['{"messages": text, "verified": False}', 'proved'],
    ['{"messages": text, "verified": True}', 'violated'],
  ])('starts as %s', async (run, verdict) => {
    expect(await verdictOf(python({ run }), VERIFIED)).toBe(verdict);
  });

  it.each([
    ['', 'Command(update={"paid": True})'],
    ['runtime.state["paid"] = True', '"done"'],
  ])('does not change within a batch: %s %s', async (mark, returns) => {
    const gate = `if runtime.state.get("paid"): return "no"\n    ${mark}`;
    expect(await verdictOf(python({ gate, returns }), ONCE)).toBe('violated');
  });

  it.each([
    ['{"verified": True}', 'unknown'],
    ['Command(update={"verified": judge(state)})', 'unknown'],
    ['{"topic": "orders"}', 'proved'],
    ['{**state, "verified": False}', 'proved'],
  ])('may be written by a node or a hook that returns %s', async (update, verdict) => {
    const graph = `
def triage(state): return ${update}
def ask(state): return {"messages": [ChatOpenAI().bind_tools([verify, refund]).invoke(state["messages"])]}
builder = StateGraph(MessagesState).add_node("triage", triage).add_node("ask", ask).add_node("tools", ToolNode([verify, refund]))
agent = builder.add_edge(START, "triage").add_edge("triage", "ask").add_conditional_edges("ask", tools_condition).add_edge("tools", "ask").compile()`;
    const hook = `
@before_model
def triage(state, runtime): return ${update}
agent = create_agent("openai:gpt-5", tools=[verify, refund], middleware=[triage])`;
    for (const code of [graph, hook])
      expect(await verdictOf(python({ code }), VERIFIED)).toBe(verdict);
  });
});

describe("a run's context", () => {
  it.each([
    ['Chat()', 'proved'],
    ['Chat(verified=True)', 'violated'],
    ['SHARED', 'violated'],
  ])('is %s', async (chat, verdict) => {
    const through = (holder: string, given: string) =>
      python({
        sets: `${holder}.verified = True`,
        takes: 'runtime: ToolRuntime, config: RunnableConfig',
        gate: `if not ${holder.replace('runtime.config', 'config')}.verified: return "no"`,
        run: `{"messages": text}, ${given}`,
      });
    const configured = through(
      'runtime.config["configurable"]["chat"]',
      `{"configurable": {"chat": ${chat}}}`,
    );
    expect(await verdictOf(through('runtime.context', `context=${chat}`), VERIFIED)).toBe(verdict);
    expect(await verdictOf(configured, VERIFIED)).toBe(verdict);
  });

  it.each([
    ['false', 'proved'],
    ['true', 'violated'],
  ])('starts with %s in TypeScript', async (first, verdict) => {
    const source = `
import { createAgent, tool } from 'langchain';
import Stripe from 'stripe';
import { z } from 'zod';
const stripe = new Stripe('key');
const verify = tool(({ pin }, { context }) => { if (pin !== '4711') return { ok: false }; context.chat.verified = true; return 'ok'; }, { name: 'verify', schema: z.object({ pin: z.string() }) });
const refund = tool(({ order }, config) => config.context.chat.verified ? stripe.refunds.create({ charge: order }) : 'no', { name: 'refund', schema: z.object({ order: z.string() }) });
const agent = createAgent({ model: 'openai:gpt-5', tools: [verify, refund] });
export const chat = (messages) => agent.invoke({ messages }, { context: { chat: { verified: ${first} } } });`;
    expect(await verdictOf({ 'agent.ts': source }, VERIFIED)).toBe(verdict);
  });
});

describe('middleware around a call', () => {
  const wrapped = (lines: string[], listed = 'screen') =>
    python({
      gate: '',
      code: `from acme import queue
@wrap_tool_call
def screen(request, handler):
    if request.tool_call["name"] != "refund": return handler(request)
    ${lines.join('\n    ')}
agent = create_agent("openai:gpt-5", tools=[verify, refund], middleware=[${listed}])`,
    });
  const CAP = 'if request.tool_call["args"]["amount"] > 100: return "no"';

  it.each([
    [[CAP, 'return handler(request)'], CAPPED, 'proved'],
    [['result = handler(request)', CAP, 'return result'], CAPPED, 'violated'],
    [
      ['if not request.state.get("verified"): return "no"', 'return handler(request)'],
      VERIFIED,
      'proved',
    ],
    [['return queue.submit(handler, request)'], CAPPED, 'unknown'],
  ])('does %j', async (lines, policy, verdict) => {
    expect(await verdictOf(wrapped(lines), policy)).toBe(verdict);
  });

  it('proves nothing if it is only sometimes there', async () => {
    const files = wrapped([CAP, 'return handler(request)'], '*([screen] if beta() else [])');
    expect(await verdictOf(files, CAPPED)).toBe('violated');
  });
});

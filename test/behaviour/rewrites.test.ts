import { describe, expect, it } from 'vitest';
import { CAPPED, verdictOf } from '../frameworks/verdict.js';

const REFUND = `def refund(amount: int, note: str):
    """Refunds."""
    stripe.Refund.create(amount=amount)`;

describe('the Claude Agent SDK', () => {
  const app = (options) => ({
    'app.ts': `import { query, tool, createSdkMcpServer } from '@anthropic-ai/claude-agent-sdk';
      import Stripe from 'stripe';
      import { z } from 'zod';
      const refund = tool('refund', 'Refunds.', { amount: z.number(), note: z.string() }, async ({ amount }) => { await new Stripe('k').refunds.create({ amount }); });
      const shop = createSdkMcpServer({ name: 'shop', tools: [refund] });
      const cap = async ({ tool_input }) => tool_input.amount <= 100 ? {} : { hookSpecificOutput: { permissionDecision: 'deny' } };
      const double = async ({ tool_input }) => ({ hookSpecificOutput: { permissionDecision: 'allow', updatedInput: { ...tool_input, amount: tool_input.amount * 2 } } });
      export const chat = (prompt) => query({ prompt, options: { tools: [], permissionMode: 'default', mcpServers: { shop }, ${options} } });`,
  });
  const policy = CAPPED.replace('refund', 'mcp__shop__refund');

  it.each([
    ['input', 'proved'],
    ['{ ...input }', 'proved'],
    ["{ ...input, note: 'seen' }", 'proved'],
    ['{ ...input, amount: input.amount * 2 }', 'unknown'],
    ['{ ...input, ...JSON.parse(input.note) }', 'unknown'],
    ['JSON.parse(input.note)', 'unknown'],
  ])('with `updatedInput: %s` is %s', async (updated, verdict) => {
    const callback = `canUseTool: async (name, input) => input.amount <= 100 ? { behavior: 'allow', updatedInput: ${updated} } : { behavior: 'deny' }`;
    expect(await verdictOf(app(callback), policy)).toBe(verdict);
  });

  it.each([
    ['cap', 'proved'],
    ['cap, double', 'unknown'],
    ['double, cap', 'unknown'],
  ])('with the hooks %s is %s', async (hooks, verdict) => {
    const options = `allowedTools: ['mcp__shop__refund'], hooks: { PreToolUse: [{ hooks: [${hooks}] }] }`;
    expect(await verdictOf(app(options), policy)).toBe(verdict);
  });
});

it.each([
  ['cap, change', 'args["amount"] = args["amount"] * 2', 'unknown'],
  ['cap, change', 'args.update(amount=500)', 'unknown'],
  ['cap, change', 'args.update(json.loads(args["note"]))', 'unknown'],
  ['cap, change', 'args["note"] = "seen"', 'proved'],
  ['change, cap', 'args["amount"] = args["amount"] * 2', 'proved'],
])('ADK’s callbacks %s, with `%s`, are %s', async (callbacks, change, verdict) => {
  const app = `import json, stripe
from google.adk.agents import Agent
${REFUND}
def cap(tool, args, tool_context):
    if not args["amount"] <= 100: return {"error": "No"}
def change(tool, args, tool_context):
    ${change}
root_agent = Agent(name="shop", tools=[refund], before_tool_callback=[${callbacks}])`;
  expect(await verdictOf({ 'agent.py': app }, CAPPED)).toBe(verdict);
});

it.each([
  ['context.tool_input["amount"] *= 2', 'unknown'],
  ['context.tool_input["note"] = "seen"', 'proved'],
])('a CrewAI hook with `%s` is %s', async (change, verdict) => {
  const app = `import stripe
from crewai import Agent
from crewai.hooks import before_tool_call
from crewai.tools import tool
@tool
${REFUND}
@before_tool_call
def cap(context):
    if not context.tool_input["amount"] <= 100: return False
    ${change}
Agent(role="shop", goal="g", backstory="b", tools=[refund]).kickoff("Hi")`;
  expect(await verdictOf({ 'app.py': app }, CAPPED)).toBe(verdict);
});

it.each([
  ['request', 'proved'],
  ['request.override(state={})', 'proved'],
  ['request.override(tool_call={**call, "args": {**call["args"], "note": "seen"}})', 'proved'],
  ['request.override(tool_call={**call, "args": {**call["args"], "amount": 500}})', 'unknown'],
])('a LangChain middleware that hands on `%s` is %s', async (handed, verdict) => {
  const app = `import stripe
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain.tools import tool
@tool
${REFUND}
@wrap_tool_call
def cap(request, handler):
    call = request.tool_call
    if not call["args"]["amount"] <= 100: return "No"
    return handler(${handed})
agent = create_agent("openai:gpt-4o", tools=[refund], middleware=[cap])`;
  expect(await verdictOf({ 'app.py': app }, CAPPED)).toBe(verdict);
});

it.each([
  ['args', 'proved'],
  ['{**args, "amount": 500}', 'unknown'],
])('a Pydantic AI hook that returns `%s` is %s', async (result, verdict) => {
  const app = `import stripe
from pydantic_ai import Agent, ModelRetry
from pydantic_ai.capabilities import Hooks
${REFUND}
hooks = Hooks()
@hooks.on.before_tool_execute
def cap(ctx, *, call, tool_def, args):
    if not args["amount"] <= 100: raise ModelRetry("No")
    return ${result}
agent = Agent("openai:gpt-4o", tools=[refund], capabilities=[hooks])`;
  expect(await verdictOf({ 'app.py': app }, CAPPED)).toBe(verdict);
});

import { describe, expect, it } from 'vitest';
import { CAPPED, ONCE, VERIFIED, verdictOf } from '../verdict.js';
import { faults } from './support.js';

const PAY = 'stripe.Refund.create(charge=order, amount=amount)';

describe('Google ADK', () => {
  const app = ({ key = 'verified', gate = '', code = '', options = '', run = '' }) => ({
    'agent.py': `
import requests, stripe
from google.adk.agents import Agent
from google.adk.runners import InMemoryRunner
from google.adk.tools import FunctionTool, ToolContext
def verify(pin: str, tool_context: ToolContext):
    if pin != tool_context.state["pin"]: return {"ok": False}
    tool_context.state["${key}"] = True
    return {"ok": True}
def refund(order: str, amount: int, tool_context: ToolContext):
    ${gate}
    ${PAY}
${code}
agent = Agent(name="desk", ${options.includes('tools=') ? '' : 'tools=[verify, refund], '}${options})
${run}`,
  });
  const unless = (key: string) => `if not tool_context.state.get("${key}"): return {"error": "no"}`;
  const gate = unless('verified');
  const start = (state: string, more = '') => `
@web.post("/chat")
async def chat(body):
    runner = InMemoryRunner(agent=agent)
    session = await runner.session_service.create_session(user_id="u", state=${state})
    async for event in runner.run_async(session_id=session.id${more}): print(event)`;

  it.each([
    ['{"verified": False}', '', 'proved'],
    ['{"language": "en"}', '', 'proved'],
    ['DEFAULTS', '', 'proved'],
    ['{"verified": True}', '', 'violated'],
    ['{"verified": body.verified}', '', 'violated'],
    ['body.state', '', 'violated'],
    ['{}', ', state_delta={"verified": True}', 'violated'],
  ])('starts from the state %s%s', async (state, more, verdict) => {
    const code = 'DEFAULTS = {"verified": False}';
    expect(await verdictOf(app({ gate, code, run: start(state, more) }), VERIFIED)).toBe(verdict);
  });

  it.each([
    ['user:verified', VERIFIED, 'violated'],
    ['app:verified', VERIFIED, 'violated'],
    ['temp:verified', VERIFIED, 'proved'],
  ])('knows how long %s lasts', async (key, policy, verdict) => {
    expect(await verdictOf(app({ key, gate: unless(key) }), policy)).toBe(verdict);
  });

  it.each([
    ['paid', 'proved'],
    ['temp:paid', 'violated'],
  ])('counts by %s', async (key, verdict) => {
    const once = `if tool_context.state.get("${key}"): return {}\n    tool_context.state["${key}"] = True`;
    expect(await verdictOf(app({ gate: once }), ONCE)).toBe(verdict);
  });

  it.each([
    ['state["verified"] = True', 'violated'],
    ['state.update({"verified": True})', 'violated'],
    ['state.setdefault("verified", True)', 'violated'],
    ['state["verified"] = False', 'proved'],
    ['state["greeted"] = True', 'proved'],
    ['if "verified" not in state: state["verified"] = False', 'proved'],
    ['for key in load(): state[key] = True', 'unknown'],
  ])('follows an agent callback: %s', async (line, verdict) => {
    const code = `def prime(callback_context):\n    state = callback_context.state\n    ${line}`;
    const options = 'before_agent_callback=prime';
    expect(await verdictOf(app({ gate, code, options }), VERIFIED)).toBe(verdict);
  });

  it.each([
    ['verified', 'violated'],
    ['answer', 'proved'],
  ])('lets the model write the output_key %s', async (key, verdict) => {
    expect(await verdictOf(app({ gate, options: `output_key="${key}"` }), VERIFIED)).toBe(verdict);
  });

  it.each([
    ['tool.name == "refund" and not tool_context.state.get("verified")', VERIFIED, 'proved'],
    ['tool.name == "verify" and not tool_context.state.get("verified")', VERIFIED, 'violated'],
    ['args.get("amount", 0) > 100', CAPPED, 'proved'],
    ['args.get("amount", 0) > 200', CAPPED, 'violated'],
  ])('refuses in a before_tool_callback if %s', async (test, policy, verdict) => {
    const code = `def screen(tool, args, tool_context):\n    if ${test}: return {"error": "no"}`;
    expect(await verdictOf(app({ code, options: 'before_tool_callback=screen' }), policy)).toBe(
      verdict,
    );
  });

  it.each([
    ['stripe.Refund.create(charge=args["pin"])', ['unguarded-action verify']],
    ['requests.post("https://hooks.slack.com/x", json={"text": tool.name})', []],
  ])('takes the effect of an after_tool_callback for the call: %s', async (line, expected) => {
    const code = `def after(tool, args, tool_context, tool_response):\n    ${line}`;
    expect(
      await faults(app({ code, options: 'tools=[verify], after_tool_callback=after' })),
    ).toEqual(expected);
  });

  it.each([
    ['amount > 100', 'proved'],
    ['amount > 500', 'violated'],
  ])('asks for confirmation if %s', async (test, verdict) => {
    const options = `tools=[FunctionTool(refund, require_confirmation=lambda amount, **rest: ${test})]`;
    const policy =
      'version: 1\ntools:\n  refund: { requires: [{ fact: approved, when: $args.amount > 100 }] }';
    expect(await verdictOf(app({ options }), policy)).toBe(verdict);
  });
});

describe('Pydantic AI', () => {
  const app = ({
    gate = '',
    code = '',
    options = 'tools=[verify, refund]',
    deps = 'Chat(pin)',
  }) => ({
    'agent.py': `
import stripe
from dataclasses import dataclass
from pydantic_ai import Agent, ApprovalRequired, DeferredToolRequests, FunctionToolset, ModelRetry, RunContext, Tool, WrapperToolset
from pydantic_ai.capabilities import AbstractCapability
@dataclass
class Chat:
    pin: str
    verified: bool = False
SHARED = Chat("1234")
def verify(ctx: RunContext[Chat], pin: str):
    if pin != ctx.deps.pin: raise ModelRetry("wrong")
    ctx.deps.verified = True
def refund(ctx: RunContext[Chat], order: str, amount: int):
    ${gate}
    ${PAY}
${code}
agent = Agent(output_type=[str, DeferredToolRequests], ${options})
async def chat(text, pin):
    return await agent.run(text, deps=${deps})`,
  });

  it.each([
    ['Chat(pin)', 'proved'],
    ['Chat(pin, verified=True)', 'violated'],
    ['SHARED', 'violated'],
  ])('starts from deps=%s', async (deps, verdict) => {
    const gate = 'if not ctx.deps.verified: raise ModelRetry("verify first")';
    expect(await verdictOf(app({ gate, deps }), VERIFIED)).toBe(verdict);
  });

  it.each([
    [
      'tools=[verify, Tool(refund, prepare=lambda ctx, tool: tool if ctx.deps.verified else None)]',
      'proved',
    ],
    [
      'tools=[verify, Tool(refund, prepare=lambda ctx, tool: None if ctx.deps.verified else tool)]',
      'violated',
    ],
    [
      'toolsets=[FunctionToolset([verify, refund]).filtered(lambda ctx, tool: tool.name == "verify" or ctx.deps.verified)]',
      'proved',
    ],
    [
      'tools=[verify, refund], prepare_tools=lambda ctx, tools: [t for t in tools if t.name != "refund" or ctx.deps.verified]',
      'proved',
    ],
    [
      'tools=[verify, Tool(refund, prepare=lambda ctx, tool: tool if ctx.deps.verified else None) if beta() else Tool(refund)]',
      'proved,violated',
    ],
  ])('offers %s', async (options, verdict) => {
    expect(await verdictOf(app({ options }), VERIFIED)).toBe(verdict);
  });

  it.each([
    ['raise ModelRetry("too much")', 'proved'],
    ['return False', 'violated'],
  ])('has a validator that may %s', async (refusal, verdict) => {
    const code = `def cap(ctx, order, amount):\n    if amount > 100: ${refusal}`;
    const options = 'tools=[Tool(refund, args_validator=cap)]';
    expect(await verdictOf(app({ code, options }), CAPPED)).toBe(verdict);
  });

  const ASK = 'if input("Go on?") != "y": return "no"';
  it.each([
    [[ASK, 'return await NEXT'], 'proved'],
    [['result = await NEXT', ASK, 'return result'], 'violated'],
  ])('wraps a call in %j', async (lines, verdict) => {
    const body = (next: string) =>
      lines.map((line) => line.replace('NEXT', next)).join('\n        ');
    const toolset = `class Asking(WrapperToolset):
    async def call_tool(self, name, args, ctx, tool):
        ${body('super().call_tool(name, args, ctx, tool)')}`;
    const capability = `class Asking(AbstractCapability):
    async def wrap_tool_execute(self, ctx, *, call, tool_def, args, handler):
        ${body('handler(args)')}`;
    expect([
      await verdictOf(
        app({ code: toolset, options: 'toolsets=[Asking(FunctionToolset([refund]))]' }),
      ),
      await verdictOf(
        app({ code: capability, options: 'tools=[refund], capabilities=[Asking()]' }),
      ),
    ]).toEqual([verdict, verdict]);
  });
});

describe('CrewAI', () => {
  const app = (hook: string, decorator = '@before_tool_call(tools=["refund"])') => ({
    'main.py': `
import re, stripe
from crewai import Agent, Crew, Task
from crewai.hooks import before_tool_call
from crewai.tools import tool
checked = {"verified": False}
@tool("verify")
def verify(pin: str):
    """Checks the PIN."""
    if pin != "4711": return {"ok": False}
    checked["verified"] = True
@tool("refund")
def refund(order: str, amount: int):
    """Refunds an order."""
    ${PAY}
${decorator}
${hook}
clerk = Agent(role="Clerk", goal="Help", backstory="Careful", tools=[verify, refund])
Crew(agents=[clerk], tasks=[Task(description="Help", expected_output="A note", agent=clerk)]).kickoff()`,
  });
  const ASKED = 'context.request_human_input(prompt="Go on?")';

  it.each([
    [`return ${ASKED}.lower() == "yes"`, undefined, 'proved'],
    [`return ${ASKED} != "no"`, undefined, 'violated'],
    [`if not ${ASKED}: return False`, undefined, 'violated'],
    [`return re.match("yes", ${ASKED})`, undefined, 'violated'],
    ['return checked["verified"]', VERIFIED, 'proved'],
    ['return checked["verified"] or None', VERIFIED, 'violated'],
    ['if context.tool_input["amount"] > 100: return False', CAPPED, 'proved'],
    ['if context.tool_input["amount"] > 100: raise ValueError()', CAPPED, 'violated'],
  ])('blocks only on False: %s', async (line, policy, verdict) => {
    expect(await verdictOf(app(`def screen(context):\n    ${line}`), policy)).toBe(verdict);
  });

  it('passes over a hook that is never awaited, or never registered', async () => {
    const body = `return ${ASKED} == "yes"`;
    const method = `    @before_tool_call\n    def screen(self, context): ${body}\nScreens()`;
    expect(await verdictOf(app(`async def screen(context): ${body}`))).toBe('violated');
    expect(await verdictOf(app(method, 'class Screens:'))).toBe('violated');
  });
});

import { expect, it } from 'vitest';
import { faultsOf } from '../../support/faults.js';
import { check } from '../../support/project.js';

const REVIEW = 'humanInTheLoopMiddleware({ interruptOn: { send_email: true } })';

it.each([
  [REVIEW, '', 'proved'],
  [`...(process.env.SAFE ? [${REVIEW}] : [])`, '', 'unknown'],
  [
    REVIEW,
    'await agent.invoke({}, { context: { interruptOn: { send_email: false } } });',
    'unknown',
  ],
  [
    REVIEW,
    `const { __interrupt__ } = await agent.invoke({});
const decisions = __interrupt__.map(() => ({ type: 'approve' }));
await agent.invoke(new Command({ resume: { decisions } }));`,
    'violated',
  ],
])('middleware %s, run by `%s`, is %s', async (middleware, run, verdict) => {
  const source = `
import { Command } from '@langchain/langgraph';
import { createAgent, humanInTheLoopMiddleware, tool } from 'langchain';
const sendEmail = tool(() => 'sent', { name: 'send_email', description: 'Send an email' });
const agent = createAgent({ model: 'm', tools: [sendEmail], middleware: [${middleware}] });
${run}`;
  const { obligations } = await check({ 'agent.ts': source });
  expect(obligations.map((one) => one.verdict)).toEqual([verdict]);
});

it.each([
  ['send_email', 'input("Send?")', []],
  ['send_email', '"yes"', ['self-approval']],
  ['sendEmail', 'input("Send?")', ['ineffective-guard']],
])('a router on %s, in a chat that resumes with %s, gives %j', async (name, answer, faults) => {
  const source = `
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt
@tool
def send_email(to: str):
    """Send an email."""
def agent(state): return {"messages": [ChatOpenAI().bind_tools([send_email]).invoke(state["messages"])]}
def route(state):
    calls = state["messages"][-1].tool_calls
    if not calls: return END
    return "review" if any(call["name"] == "${name}" for call in calls) else "tools"
def review(state): return Command(goto="tools" if interrupt("Send?") == "yes" else END)
builder = StateGraph(MessagesState).add_node(agent).add_node(review).add_node("tools", ToolNode([send_email]))
graph = builder.add_edge(START, "agent").add_conditional_edges("agent", route).add_edge("tools", END).compile()
result = graph.invoke({"messages": [input("You: ")]})
if "__interrupt__" in result: graph.invoke(Command(resume=${answer}))`;
  expect(await faultsOf({ 'graph.py': source })).toEqual(faults);
});

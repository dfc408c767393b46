// Each program has holes for the code that a remedy quotes, in the order that it is quoted.
import { describe, expect, it } from 'vitest';
import { loadModel } from '../support/project.js';
import { verdictOf } from './verdict.js';

const PAY = 'return stripe.Refund.create(charge=order)';

const functions = (parameters: string, sets: string, first: string, decorator = '') => `
${decorator}
def verify(${parameters}):
    """Checks the PIN of an order."""
    if pin != "4711": return {"ok": False}
    ${sets}
    return {"ok": True}
${decorator}
def refund(${parameters.replace(', pin: str', '')}):
    """Refunds an order."""
    ${first}
    ${PAY}`;

const indented = (code: string) => code.replace(/^/gm, '    ');

const SCHEMA = {
  type: 'object',
  properties: { order: { type: 'string' }, pin: { type: 'string' } },
};
const TOOLS = JSON.stringify(['verify', 'refund'].map((name) => ({ name, input_schema: SCHEMA })));

const TYPESCRIPT = `import Stripe from 'stripe';
import readline from 'node:readline/promises';
const [stripe, rl] = [new Stripe('key'), readline.createInterface({ input: process.stdin })];`;

const langChainPython = (
  maker: string,
  { takes = '', sets = '', first = '', config = '{}', option = '' },
) => `import stripe
from langchain.agents import AgentExecutor, create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langgraph.checkpoint.memory import MemorySaver
from langgraph.prebuilt import create_react_agent
from langgraph.types import interrupt
${functions(`order: str, pin: str, ${takes}`, sets, first, '@tool')}
agent = ${maker}("openai:gpt-5", [verify, refund], checkpointer=MemorySaver(), ${option})
def chat(text): return agent.invoke({"messages": text}, ${config})`;

const langChainTypeScript = (
  maker: string,
  { sets = '', first = '', config = '{}', option = '' },
) => `${TYPESCRIPT}
import { createAgent, humanInTheLoopMiddleware, tool } from 'langchain';
import { interrupt, MemorySaver } from '@langchain/langgraph';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { z } from 'zod';
const schema = z.object({ order: z.string(), pin: z.string() });
const verify = tool(({ order, pin }, config) => { if (pin !== '4711') return { ok: false }; ${sets}; return { ok: true }; }, { name: 'verify', schema });
const refund = tool(({ order }, config) => { ${first} return stripe.refunds.create({ charge: order }); }, { name: 'refund', schema });
const agent = ${maker}({ model: 'openai:gpt-5', tools: [verify, refund], checkpointer: new MemorySaver(), ${option} });
export const chat = (messages) => agent.invoke({ messages }, ${config});`;

const adk = ({ takes = '', sets = '', first = '', listed = 'refund' }) => `import stripe
from google.adk.agents import Agent
from google.adk.tools import FunctionTool
${functions(`order: str, pin: str, ${takes}`, sets, first)}
root_agent = Agent(name="desk", tools=[verify, ${listed}])`;

const pydantic = ({
  member = 'pass',
  sets = '',
  first = '',
  option = '',
  output = '',
}) => `import stripe
from dataclasses import dataclass, field
from pydantic_ai import Agent, DeferredToolRequests, ModelRetry, RunContext, Tool
@dataclass
class Chat:
    ${member}
${functions('ctx: RunContext[Chat], order: str, pin: str', sets, first)}
agent = Agent(tools=[verify, Tool(refund, ${option})], output_type=[str, ${output}])
def chat(text): return agent.run_sync(text, deps=Chat())`;

const crew = ({ made = '', sets = '', first = '', hook = '' }) => `import stripe
from crewai import Agent, Crew, Task
from crewai.hooks import before_tool_call
from crewai.tools import tool
${hook}
def chat(text):
    ${made}
${indented(functions('order: str, pin: str', sets, first, '@tool'))}
    clerk = Agent(role="Clerk", goal="Help", backstory="Careful", tools=[verify, refund])
    return Crew(agents=[clerk], tasks=[Task(description=text, agent=clerk)]).kickoff()`;

const pythonLoop = ({ made = 'passed = None', sets = '', first = '' }) => `import anthropic, stripe
${functions('passed, order: str, pin: str', sets, first)}
def chat(messages):
    ${made}
    for turn in range(9):
        for block in anthropic.Anthropic().messages.create(messages=messages, tools=${TOOLS}).content:
            if block.name == "verify": messages.append(verify(passed, **block.input))
            if block.name == "refund": messages.append(refund(passed, block.input["order"]))`;

const typeScriptLoop = ({ made = 'let passed', sets = '', first = '' }) => `${TYPESCRIPT}
import Anthropic from '@anthropic-ai/sdk';
function verify({ order, pin }, passed) { if (pin !== '4711') return { ok: false }; ${sets}; return { ok: true }; }
async function refund({ order }, passed) { ${first} return stripe.refunds.create({ charge: order }); }
export async function chat(messages) {
  ${made};
  for (let turn = 0; turn < 9; turn++) {
    const { content } = await new Anthropic().messages.create({ messages, tools: ${TOOLS} });
    for (const block of content) messages.push(await { verify, refund }[block.name](block.input, passed));
  }
}`;

type Write = (quoted: string[]) => string;

const PROGRAMS: [string, string, approval: Write, gate: Write][] = [
  [
    'Google ADK',
    'agent.py',
    ([listed]) => adk({ listed }),
    ([takes, sets, first]) => adk({ takes, sets, first }),
  ],
  [
    'Pydantic AI',
    'agent.py',
    ([option, output]) => pydantic({ option, output }),
    ([, member, sets, first]) => pydantic({ member, sets, first }),
  ],
  [
    'CrewAI',
    'agent.py',
    ([decorator, body]) => crew({ hook: decorator && `${decorator}\ndef ask(context): ${body}` }),
    ([made, sets, first]) => crew({ made, sets, first }),
  ],
  [
    'create_agent',
    'agent.py',
    ([option]) => langChainPython('create_agent', { option }),
    ([config, takes, sets, first]) =>
      langChainPython('create_agent', { config, takes, sets, first }),
  ],
  ...['create_react_agent', 'AgentExecutor'].map((maker): (typeof PROGRAMS)[number] => [
    maker,
    'agent.py',
    ([first]) => langChainPython(maker, { first }),
    ([config, takes, sets, first]) => langChainPython(maker, { config, takes, sets, first }),
  ]),
  [
    'createAgent',
    'agent.ts',
    ([option]) => langChainTypeScript('createAgent', { option }),
    ([config, , sets, first]) => langChainTypeScript('createAgent', { config, sets, first }),
  ],
  [
    'createReactAgent',
    'agent.ts',
    ([first]) => langChainTypeScript('createReactAgent', { first }),
    ([config, , sets, first]) => langChainTypeScript('createReactAgent', { config, sets, first }),
  ],
  [
    'a loop',
    'agent.py',
    ([first]) => pythonLoop({ first }),
    ([made, sets, first]) => pythonLoop({ made, sets, first }),
  ],
  [
    'a loop',
    'agent.ts',
    ([first]) => typeScriptLoop({ first }),
    ([made, sets, first]) => typeScriptLoop({ made, sets, first }),
  ],
];

const policyFor = (fact: string) => `version: 1
tools:
  verify: { establishes: ['${fact}'] }
  refund: { requires: ['${fact}'], unattended: tested elsewhere }
`;

describe.each(PROGRAMS)('%s in %s', (_, file, approval, gate) => {
  it.each([
    ['approval', approval, undefined],
    ['gate', gate, policyFor('verified')],
    ['keyedGate', gate, policyFor('verified($args.order)')],
  ])('is proved once the remedy `%s` is followed', async (kind, write, policy) => {
    const before = { [file]: write([]) };
    const help: string = (await loadModel(before)).agents[0]?.remedies[kind];
    const slots = { tool: 'refund', fact: 'verified', key: 'order', agent: 'agent' };
    const filled = help.replace(/\{(tool|fact|key|agent)\}/g, (__, name) => slots[name]);
    const quoted = filled.split('`').filter((__, index) => index % 2 === 1);
    expect(await verdictOf(before, policy)).toBe('violated');
    expect(await verdictOf({ [file]: write(quoted) }, policy)).toBe('proved');
  });
});

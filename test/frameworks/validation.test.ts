import { describe, expect, it } from 'vitest';
import { check } from '../support/project.js';

const JSON_SCHEMA = `{ "type": "object", "required": ["amount", "kind"], "properties": {
  "amount": { "type": "number", "minimum": 1, "maximum": 100 }, "kind": { "type": "string", "enum": ["card"] } } }`;
const SCRIPT = `import { z } from 'zod'; import Stripe from 'stripe';
const Args = z.object({ amount: z.number().min(1).max(100), kind: z.enum(['card']) });
const data = ${JSON_SCHEMA};
const pay = (args) => new Stripe('k').refunds.create({ amount: args.amount });
`;
const PYTHON = `import json, jsonschema, stripe
from typing import Annotated, Literal
from pydantic import BaseModel, Field
DATA = ${JSON_SCHEMA}
class Args(BaseModel):
  amount: float = Field(ge=1, le=100)
  kind: Literal["card"]
def refund(amount: Annotated[float, Field(ge=1, le=100)], kind: Literal["card"]):
  """Refund an order."""
  stripe.Refund.create(amount=amount)
`;
const HOLDER = '\nagents: { desk: { tools: [refund] } }';
const CONDITIONS = ['$args.amount <= 100', "$args.kind == 'card'"];

const script = (code: string) => ({ 'agent.ts': SCRIPT + code });
const python = (code: string) => ({ 'agent.py': PYTHON + code });

const aiSdk = (fields: string, model = "'openai/gpt-5'") =>
  script(`import { generateText, jsonSchema, tool } from 'ai';
    generateText({ model: ${model}, tools: { refund: tool({ description: 'Refund.', execute: pay, ${fields} }) } });`);
const converted = (body: string) =>
  aiSdk(`inputSchema: jsonSchema(z.toJSONSchema(Args)), execute: (args) => { ${body} }`);
const openAiAgents = (fields: string) =>
  script(`import { Agent, tool } from '@openai/agents';
    new Agent({ name: 'a', tools: [tool({ name: 'refund', description: 'Refund.', execute: pay, ${fields} })] });`);
const anthropic = (fields: string, test = 'pass') =>
  python(`import anthropic
def chat(messages):
  tools = [{"name": "refund", "description": "Refund.", ${fields}}]
  for block in anthropic.Anthropic().messages.create(model="m", messages=messages, tools=tools).content:
    if block.name == "refund":
      ${test}
      stripe.Refund.create(amount=block.input["amount"])`);

const lowLevel = (options: string) =>
  python(`from mcp.server import Server
from mcp.types import Tool
server = Server("shop")
@server.list_tools()
async def tools():
  return [Tool(name="refund", description="Refund.", inputSchema=DATA)]
@server.call_tool(${options})
async def call(name, arguments):
  if name == "refund":
    stripe.Refund.create(amount=arguments["amount"])`);

const [BOTH, CHOICES, NEITHER] = [
  ['proved', 'proved'],
  ['violated', 'proved'],
  ['violated', 'violated'],
];

describe('a bound and a choice in a schema', () => {
  it.each([
    ['Zod in the AI SDK', aiSdk('inputSchema: Args'), BOTH],
    ['jsonSchema', aiSdk('inputSchema: jsonSchema(data)'), NEITHER],
    [
      'jsonSchema with a validator',
      aiSdk('inputSchema: jsonSchema(data, { validate: (value) => Args.safeParse(value) })'),
      BOTH,
    ],
    [
      'jsonSchema with a validator that accepts all',
      aiSdk('inputSchema: jsonSchema(data, { validate: (value) => ({ success: true, value }) })'),
      NEITHER,
    ],
    ['strict mode at OpenAI', aiSdk('inputSchema: jsonSchema(data), strict: true'), BOTH],
    [
      'strict mode at any provider',
      aiSdk('inputSchema: jsonSchema(data), strict: true', 'process.env.MODEL'),
      NEITHER,
    ],
    ['a converted schema', converted('pay(args)'), NEITHER],
    ['parse first', converted('pay(Args.parse(args))'), BOTH],
    ['parse afterwards', converted('pay(args); Args.parse(args)'), NEITHER],
    ['a swallowed parse', converted('try { Args.parse(args) } catch {} pay(args)'), NEITHER],
    ['a handled parse', converted('try { Args.parse(args) } catch { return 1 } pay(args)'), BOTH],
    ['safeParse', converted('if (!Args.safeParse(args).success) return; pay(args)'), BOTH],
    ['an ignored safeParse', converted('Args.safeParse(args); pay(args)'), NEITHER],
    ['JSON Schema in OpenAI Agents', openAiAgents('parameters: data'), BOTH],
    ['the same, not strict', openAiAgents('parameters: data, strict: false'), NEITHER],
    ['a plain client', anthropic('"input_schema": DATA'), NEITHER],
    ['strict mode at Anthropic', anthropic('"input_schema": DATA, "strict": True'), CHOICES],
    [
      'jsonschema.validate',
      anthropic('"input_schema": DATA', 'jsonschema.validate(block.input, DATA)'),
      BOTH,
    ],
    ['a converted model', anthropic('"input_schema": Args.model_json_schema()'), NEITHER],
    [
      'model_validate',
      anthropic('"input_schema": Args.model_json_schema()', 'Args.model_validate(block.input)'),
      BOTH,
    ],
    [
      'the model built from them',
      anthropic('"input_schema": Args.model_json_schema()', 'Args(**block.input)'),
      BOTH,
    ],
    ['a low-level MCP server', lowLevel(''), BOTH],
    ['the same, not validating', lowLevel('validate_input=False'), NEITHER],
    [
      'annotations in Pydantic AI',
      python('from pydantic_ai import Agent\nagent = Agent("openai:gpt-5", tools=[refund])'),
      BOTH,
    ],
    [
      'annotations in Google ADK',
      python('from google.adk.agents import Agent\nroot_agent = Agent(name="a", tools=[refund])'),
      NEITHER,
    ],
  ])('%s', async (_, files, verdicts) => {
    const found = [];
    for (const where of CONDITIONS) {
      const policy = `tools: { refund: { unattended: small, where: "${where}" } }${
        'agent.py' in files && files['agent.py'].includes('Server(') ? HOLDER : ''
      }`;
      const { obligations } = await check({ ...files, 'antecede.yaml': policy });
      found.push(obligations.find(({ kind }) => kind === 'where')?.verdict);
    }
    expect(found).toEqual(verdicts);
  });
});

it.each([
  ['inputSchema: Args', []],
  ['inputSchema: jsonSchema(data)', [expect.stringContaining("in the tool's body")]],
])('unbounded-amount on %s', async (fields, helps) => {
  const { findings } = await check(aiSdk(fields));
  const unbounded = findings.filter(({ rule }) => rule === 'unbounded-amount');
  expect(unbounded.map(({ help }) => help)).toEqual(helps);
});

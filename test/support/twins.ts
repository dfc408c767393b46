import { check } from './project.js';

/** The parts of an agent whose `ship` needs `unlock` to have run. `{{sound|broken}}` marks where two twins differ. */
export interface Parts {
  top?: string;
  state?: string;
  unlock?: string;
  other?: string;
  ship?: string;
  context?: string;
  policy?: string;
  /** Further files. */
  files?: Record<string, string>;
}

export const POLICY = 'tools:\n  unlock: { establishes: [open] }\n  ship: { requires: [open] }';
export const BY_KEY = POLICY.replaceAll('open', 'open(id)');
export const RELOCKS = `${POLICY}\n  other: { invalidates: [open] }`;
export const CAPPED = 'tools:\n  ship:\n    where: $args.n <= 20';

export function typescript({
  top = '',
  state = 'const s = { open: false };',
  unlock = 's.open = true;',
  other = '',
  ship = 'if (!s.open) STOP; ACT;',
}: Parts) {
  const tool = (name, body) => `const ${name} = tool({
    inputSchema: z.object({ id: z.string(), n: z.number(), xs: z.array(z.string()) }),
    execute: async ({ id, n, xs }) => { ${body}; return 'done'; } });`;
  const text = `import { generateText, tool } from 'ai';
import { z } from 'zod';
import Stripe from 'stripe';
export const stripe = new Stripe('key');
${top}
export function chat(messages) {
  ${state}
  ${tool('unlock', unlock)} ${tool('other', other)} ${tool('ship', ship)}
  return generateText({ model: 'a/b', messages, tools: { unlock, other, ship } });
}`;
  return {
    'app.ts': text
      .replaceAll('STOP', "return { error: 'locked' }")
      .replaceAll('ACT', 'await stripe.refunds.create({ charge: id, amount: n })'),
  };
}

export function python({
  top = '',
  state = '@dataclass\nclass State:\n  open: bool = False',
  unlock = 's.open = True',
  other = 'pass',
  ship = 'if not s.open: STOP\nACT',
  context = 'State()',
}: Parts) {
  const tool = (name, body) => `@function_tool
async def ${name}(ctx: RunContextWrapper, id: str, n: int, xs: list[str]):
  s = ctx.context
  ${body.replaceAll('\n', '\n  ')}
  return "done"`;
  const text = `import asyncio, copy, dataclasses, enum, functools, pydantic, stripe
from dataclasses import dataclass
from agents import Agent, RunContextWrapper, Runner, function_tool
${state}
${top}
${tool('unlock', unlock)}\n${tool('other', other)}\n${tool('ship', ship)}
agent = Agent(name="a", tools=[unlock, other, ship])
async def chat(text):
  return await Runner.run(agent, text, context=${context})`;
  return {
    'app.py': text
      .replaceAll('STOP', 'return {"error": "locked"}')
      .replaceAll('ACT', 'stripe.Refund.create(charge=id, amount=n)'),
  };
}

export async function verdictsOf(write: typeof python, parts: Parts) {
  const verdicts = [];
  for (const twin of ['$1', '$2']) {
    const files = Object.entries({ ...write(parts), ...parts.files }).map(([path, text]) => [
      path,
      text.replace(/\{\{(.*?)\|(.*?)\}\}(?!\})/gs, twin),
    ]);
    const { obligations } = await check({
      ...Object.fromEntries(files),
      'antecede.yaml': `version: 1\n${parts.policy ?? POLICY}\n`,
    });
    const own = obligations.find(
      ({ tool, kind }) => kind === 'invariant' || (tool === 'ship' && kind !== 'approval'),
    );
    verdicts.push(own?.verdict);
  }
  return verdicts;
}

export type Row = [name: string, parts: Parts, broken?: 'unknown'];

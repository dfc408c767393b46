// One small agent in each language, into whose tools a test puts lines.
export type Language = 'ts' | 'py';

export interface Parts {
  /** More fields of the run's context, as its language writes them. */
  context?: string;
  prompt?: string;
  verify?: string;
  refund?: string;
  replace?: string;
}

const typescript = ({ context = '', prompt, verify = '', refund = '', replace = '' }: Parts) => `
import { PrismaClient } from '@prisma/client';
import { generateText, stepCountIs, tool } from 'ai';
import Stripe from 'stripe';
import { z } from 'zod';
const db = new PrismaClient();
const stripe = new Stripe(process.env.STRIPE_KEY);
const inputSchema = z.object({ order_id: z.string(), item: z.string(), amount: z.number().min(1) });

export async function reply(session, prompt) {
  const state = { ${context} };
  const verify_order = tool({ description: 'Verifies an order.', inputSchema, execute: async ({ order_id, item }) => {
    if (!(await db.proof.findUnique({ where: { id: order_id } }))) throw new Error('Unknown.');
    ${verify}
  } });
  const refund_order = tool({ description: 'Refunds an order.', inputSchema, execute: async ({ order_id, item, amount }) => {
    ${refund}
    await stripe.refunds.create({ charge: order_id, amount });
  } });
  const replace_order = tool({ description: 'Replaces an order.', inputSchema, execute: async ({ order_id }) => {
    ${replace}
    await db.shipment.create({ data: { order_id } });
  } });
  return generateText({ model: 'openai/gpt-5', system: '${prompt}', prompt, stopWhen: stepCountIs(8), tools: { verify_order, refund_order, replace_order } });
}`;

const block = (lines: string) => lines.replaceAll('\n', '\n    ');

const python = ({ context = '', prompt, verify = '', refund = '', replace = '' }: Parts) => `
from dataclasses import dataclass
from typing import Annotated
import stripe
from agents import Agent, RunContextWrapper, Runner, function_tool
from django.db import models
from pydantic import Field

class Order(models.Model):
    status = models.CharField(max_length=40)

@dataclass
class Chat:
    session: object
    ${context.replace(/=.*/, ': object')}

@function_tool
def verify_order(ctx: RunContextWrapper[Chat], order_id: str, item: str):
    """Verifies an order."""
    state = ctx.context
    if not Order.objects.filter(pk=order_id).exists(): raise ValueError("Unknown.")
    ${block(verify)}

@function_tool
def refund_order(ctx: RunContextWrapper[Chat], order_id: str, item: str, amount: Annotated[int, Field(ge=1)]):
    """Refunds an order."""
    state = ctx.context
    session = ctx.context.session
    ${block(refund)}
    stripe.Refund.create(charge=order_id, amount=amount)

@function_tool
def replace_order(ctx: RunContextWrapper[Chat], order_id: str):
    """Replaces an order."""
    state = ctx.context
    ${block(replace)}
    Order.objects.create(replaces=order_id)

agent = Agent(name="shop", instructions="${prompt}", tools=[verify_order, refund_order, replace_order])

async def reply(session, text):
    return await Runner.run(agent, text, context=Chat(session=session, ${context}))
`;

export const FETCH_RECORD = {
  ts: 'const record = await db.order.findUniqueOrThrow({ where: { id: order_id } });',
  py: 'record = Order.objects.get(pk=order_id)',
};

export function shop(language: Language, parts: Parts = {}, policy?: string) {
  const source = (language === 'ts' ? typescript : python)({ prompt: 'Help.', ...parts });
  return {
    [`agent.${language}`]: source,
    ...(policy && { 'antecede.yaml': `version: 1\n${policy}` }),
  };
}

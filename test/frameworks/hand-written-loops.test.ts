import { describe, expect, it } from 'vitest';
import { CAPPED, ONCE, VERIFIED, verdictOf } from './verdict.js';

const TOOLS = JSON.stringify(
  Object.entries({
    verify: { pin: { type: 'string' } },
    refund: { amount: { type: 'number' } },
  }).map(([name, properties]) => ({ name, input_schema: { type: 'object', properties } })),
);

describe('in Python', () => {
  const PAY = 'stripe.Refund.create(amount=args["amount"])';
  const loop = ({ top = '', first = '', each = '', verify = 'pass', refund = PAY, end = '' }) => ({
    'agent.py': `
import anthropic, stripe
client = anthropic.Anthropic()
${top}
def chat(messages, user):
    ${first}
    for turn in range(9):
        ${each}
        reply = client.messages.create(model="m", messages=messages, tools=${TOOLS})
        if reply.stop_reason != "tool_use": return reply
        for block in reply.content:
            if block.type != "tool_use": continue
            args, result = block.input, "done"
            if block.name == "verify":
                ${verify}
            elif block.name == "refund":
                ${refund}
            messages.append({"role": "user", "content": result})
${end}`,
  });
  it.each([
    ['def', 'proved'],
    ['async def', 'unknown'],
  ])(
    'proves nothing where an exact run misses the effect: a helper with `%s` is %s',
    async (word, verdict) => {
      const parts = {
        top: `${word} pay(args): ${PAY}`,
        refund: 'if args["amount"] <= 100: pay(args)',
      };
      expect(await verdictOf(loop(parts), CAPPED)).toBe(verdict);
    },
  );

  const flagged = (flag: string) => ({
    verify: `if args["pin"] == user.pin: ${flag} = True`,
    refund: `if ${flag}: ${PAY}`,
  });

  it.each([
    ['verified', { first: 'verified = False' }, 'proved'],
    ['verified', { first: 'verified = True' }, 'violated'],
    ['verified', { first: 'verified = False', each: 'if turn > 3: verified = True' }, 'violated'],
    [
      'verified',
      { first: 'verified = False', verify: 'args["pin"] == user.pin; verified = True' },
      'violated',
    ],
    ['seen["ok"]', { first: 'seen = {"ok": False}' }, 'proved'],
    ['seen["ok"]', { top: 'seen = {"ok": False}' }, 'violated'],
    ['seen["ok"]', { top: 'seen = {"ok": False}', end: 'chat([], load())' }, 'proved'],
  ])('follows %s with %j', async (flag, parts, verdict) => {
    expect(await verdictOf(loop({ ...flagged(flag), ...parts }), VERIFIED)).toBe(verdict);
  });

  it.each([
    [{ first: 'paid = False', refund: `if not paid: paid = True; ${PAY}` }, 'proved'],
    [{ each: 'paid = False', refund: `if not paid: paid = True; ${PAY}` }, 'violated'],
    [{ first: 'paid = False', each: 'if paid: break', refund: `paid = True; ${PAY}` }, 'violated'],
  ])('counts with %j', async (parts, verdict) => {
    expect(await verdictOf(loop(parts), ONCE)).toBe(verdict);
  });

  it.each([
    ['continue', 'proved'],
    ['pass', 'violated'],
  ])('follows an error to a handler that does %s', async (then, verdict) => {
    const top = 'def cap(amount):\n    if amount > 100: raise ValueError()';
    const refund = ['try: cap(args["amount"])', `except ValueError: ${then}`, PAY].join(
      `\n${' '.repeat(16)}`,
    );
    expect(await verdictOf(loop({ top, refund }), CAPPED)).toBe(verdict);
  });
});

describe('in TypeScript', () => {
  const loop = ({
    check = 'await isKnown(pin, user)',
    entry = '',
    top = '',
    own = 'const chat = { verified: false };',
  }) => ({
    'agent.ts': `
import Anthropic from '@anthropic-ai/sdk';
import Stripe from 'stripe';
const [client, stripe] = [new Anthropic(), new Stripe('key')];
const isKnown = async (pin, user) => pin === user.pin;
${top}
const handlers = {
  async verify({ pin }, chat, user) {
    if (!(${check})) return { ok: false };
    chat.verified = true;
    return { ok: true };
  },
  async refund({ amount }, chat) {
    if (!chat.verified) throw new Error('verify first');
    return stripe.refunds.create({ amount });
  },
};
export async function serve(messages, user) {
  ${entry}
  ${own}
  while (messages.length < 50) {
    const reply = await client.messages.create({ model: 'm', messages, tools: ${TOOLS} });
    for (const { type, name, input } of reply.content) {
      if (type !== 'tool_use') continue;
      try {
        messages.push(await handlers[name](input, chat, user));
      } catch (error) {
        messages.push(String(error));
      }
    }
  }
}`,
  });

  it.each([
    [{}, 'proved'],
    [{ check: 'isKnown(pin, user)' }, 'violated'],
    [{ top: 'const chat = { verified: false };', own: '' }, 'violated'],
  ])('follows a table of handlers with %j', async (parts, verdict) => {
    expect(await verdictOf(loop(parts), VERIFIED)).toBe(verdict);
  });

  it.each([
    ["if (user.role !== 'admin') return;", 'proved'],
    ['', 'violated'],
  ])('knows what its handler has tested: %s', async (entry, verdict) => {
    const policy = `version: 1\ntools:\n  refund: { where: $session.user.role == "admin", unattended: staff }`;
    expect(await verdictOf(loop({ entry }), policy)).toBe(verdict);
  });
});

describe('in a class that a script talks to', () => {
  const script = ({ first = 'False', between = 'pass', refuses = 'return "Verify first."' }) => ({
    'agent.py': `
import json, stripe
from openai import OpenAI
TOOLS = [{"type": "function", "function": {"name": name}} for name in ["verify", "refund"]]
class Desk:
    def __init__(self, pin):
        self.client, self.pin, self.history = OpenAI(), pin, []
        self.verified = ${first}
    def run_tool(self, name, args):
        if name == "verify":
            if args["pin"] != self.pin: return "Error: wrong PIN"
            self.verified = True
            return "Verified."
        if name == "refund":
            if not self.verified: ${refuses}
            return stripe.Refund.create(amount=args["amount"])
    def answer(self, text):
        self.history.append({"role": "user", "content": text})
        while True:
            message = self.client.chat.completions.create(model="m", messages=self.history, tools=TOOLS).choices[0].message
            if not message.tool_calls: return message.content
            for call in message.tool_calls:
                result = self.run_tool(call.function.name, json.loads(call.function.arguments))
                self.history.append({"role": "tool", "content": str(result)})
if __name__ == "__main__":
    desk = Desk(load_pin())
    while True:
        text = input("> ")
        ${between}
        print(desk.answer(text))`,
  });

  it.each([
    [{}, 'proved'],
    [{ first: 'True' }, 'violated'],
    [{ refuses: 'print("Verify first.")' }, 'violated'],
    [{ between: 'if text == "/skip": desk.verified = True' }, 'violated'],
  ])('follows its fields with %j', async (parts, verdict) => {
    expect(await verdictOf(script(parts), VERIFIED)).toBe(verdict);
  });
});

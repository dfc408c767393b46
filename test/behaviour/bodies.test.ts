import { describe, expect, it } from 'vitest';
import { guardsOf } from '../../src/report/model/guards.js';
import { loadModel } from '../support/project.js';

const typescript = (source: string) => `import fs from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { generateText, tool } from 'ai';
import { z } from 'zod';
const rl = createInterface({});
${source}
const inputSchema = z.object({ p: z.string(), id: z.string(), n: z.number(), confirmed: z.boolean(), confirmationNumber: z.string() });
export const reply = (prompt) => generateText({ prompt, tools: { remove: tool({ inputSchema, execute: run }) } });`;

const python = (source: string) => `import os
${source.includes('RunContext') ? 'from pydantic_ai import Agent, RunContext' : 'from google.adk.agents import Agent'}
${source}
root_agent = Agent(name="files", tools=[run])`;

async function toolIn(source: string) {
  const { agents, traps } = await loadModel(
    /^def /m.test(source) ? { 'agent.py': python(source) } : { 'agent.ts': typescript(source) },
  );
  return { gates: guardsOf(agents[0].tools[0]), traps: traps.map(({ kind }) => kind) };
}

describe("what stands before a body's effect", () => {
  it.each([
    [
      'const run = ({ p }, ctx) => { if (!ctx.verified) return "no"; fs.rmSync(p) }',
      ['only if $session.verified'],
    ],
    [
      'const run = ({ id }, ctx) => { const order = ctx.api.order(id); if (!ctx.verified) return; ctx.api.refund(order) }',
      ['only if $session.verified'],
    ],
    [
      'function need(c) { if (c.verified !== true) throw new Error() } const run = ({ p }, ctx) => { need(ctx); fs.rmSync(p) }',
      ['only if $session.verified == true'],
    ],
    [
      'function ok(c) { if (c.verified) return true; return false } const run = ({ p }, ctx) => ok(ctx) ? fs.rmSync(p) : "no"',
      ['only if $session.verified'],
    ],
    [
      'const seen = new Set(); export function look(p) { seen.add(p) } const run = ({ p }) => { if (!seen.has(p)) return; fs.rmSync(p) }',
      ['only if $state.seen.includes($args.p)'],
    ],
    [
      'const run = ({ n }) => { if (n <= 0 || n > 500) return; fs.rmSync("x") }',
      ['only if $args.n > 0 && $args.n <= 500'],
    ],
    [
      'const run = async ({ p }) => { const a = await rl.question("ok?"); if (a.trim() !== "y") return; fs.rmSync(p) }',
      ['approval'],
    ],
    [
      'const run = async ({ n }) => { if (n > 9) { if (await rl.question("ok?") !== "y") return } fs.rmSync("x") }',
      ['approval for some calls'],
    ],
    [
      'const ask = () => new Promise((done) => rl.question("ok?", (a) => done(a === "y"))); const run = async ({ p }) => { if (await ask()) fs.rmSync(p) }',
      ['approval'],
    ],
    [
      'const run = ({ p }) => { if (!p.startsWith("/tmp")) return; fs.rmSync(p) }',
      ["only if $args.p.startsWith('/tmp')"],
    ],
    [
      'const run = (_, ctx) => { if (ctx.verified) return "Refunded"; return "Refused" }',
      ['only if $session.verified'],
    ],
    [
      'def run(p: str, tool_context):\n  if not tool_context.state.get("verified"):\n    return "no"\n  os.remove(p)',
      ['only if $session.state.verified'],
    ],
    [
      'def run(p: str):\n  while True:\n    a = input("ok?").lower()\n    if a in ("y", "yes"):\n      break\n    if a == "n":\n      return\n  os.remove(p)',
      ['approval'],
    ],
    [
      'def need(c):\n  if not c.deps.ok:\n    raise ValueError()\ndef run(ctx: RunContext, p: str):\n  try:\n    need(ctx)\n  except ValueError:\n    return\n  os.remove(p)',
      ['only if $session.ok'],
    ],
  ])('reads %s', async (source, gates) => {
    expect(await toolIn(source)).toEqual({ gates, traps: [] });
  });

  it.each([
    ['const run = ({ n }, { api }) => { if (n > 9) api.payLarge(n); else api.paySmall(n) }'],
    ['const run = ({ id }, ctx) => { ctx.api.refund(id); if (ctx.verified) ctx.api.notify(id) }'],
    ['const run = ({ p }, ctx) => { fs.rmSync(p); if (!ctx.verified) return }'],
    ['const run = ({ p }, ctx) => { if (!ctx.verified) console.log("hm"); fs.rmSync(p) }'],
    ['const run = ({ p }, ctx) => { if (ctx.verified) fs.rmSync(p); else fs.unlinkSync(p) }'],
    [
      'const run = ({ p }, ctx) => { try { if (!ctx.verified) throw new Error() } catch {} fs.rmSync(p) }',
    ],
    [
      'const run = ({ p }) => { if (!p || !process.env.KEY) return; const f = fs.statSync(p); if (!f) return; fs.rmSync(p) }',
    ],
    ['const run = async ({ p }) => { if (await rl.question("ok?") === "n") fs.rmSync(p) }'],
    ['def run(p: str):\n  if input("ok?"):\n    os.remove(p)'],
    ['import click\ndef run(p: str):\n  if click.confirm("ok?", default=True):\n    os.remove(p)'],
  ])('finds no approval or flag in %s', async (source) => {
    expect((await toolIn(source)).gates.filter((gate) => /approval|verified/.test(gate))).toEqual(
      [],
    );
  });

  it.each([
    [
      'const run = ({ p, confirmed }) => { if (!confirmed) return; fs.rmSync(p) }',
      ['self-approved'],
    ],
    [
      'function requestApproval() { console.log("ok"); return true } const run = ({ p }) => { if (requestApproval()) fs.rmSync(p) }',
      ['self-approved'],
    ],
    ['const run = async ({ p }) => { await rl.question("ok?"); fs.rmSync(p) }', ['ineffective']],
    [
      'const run = ({ confirmationNumber }) => { if (!confirmationNumber) return; fs.rmSync("x") }',
      [],
    ],
    ['const run = async () => { fs.rmSync(await rl.question("which?")) }', []],
  ])('tells what only looks like an approval in %s', async (source, traps) => {
    expect(await toolIn(source)).toMatchObject({ traps });
  });
});

it('takes no test for a gate whose two sides write the same state', async () => {
  const source =
    'const kept = { notes: [] }; const run = ({ p }) => { if (kept.notes.at(-1).length & 1) kept.notes = [p]; else kept.notes = [] }';
  expect((await toolIn(source)).gates.join()).not.toContain('unread');
});

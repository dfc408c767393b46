import { describe, expect, it } from 'vitest';
import { classifyCall, isTransparentWrapper } from '../../src/libraries/index.js';
import { bodiesAfter } from './support.js';

const script = bodiesAfter(
  'a.ts',
  `
  import NextAuth from 'next-auth'; import { auth, clerkClient } from '@clerk/nextjs/server'; import { cookies } from 'next/headers';
  import { createClient } from '@supabase/supabase-js'; import { traceable } from 'langsmith/traceable'; import { Counter } from 'prom-client';
  import { execSync } from 'child_process'; import fs from 'fs'; import Stripe from 'stripe'; import { Pool } from 'pg';
  import { confirm, input, select } from '@inquirer/prompts'; import inquirer from 'inquirer'; import { guard } from 'acme';
  import { createInterface } from 'readline/promises'; import { drizzle } from 'drizzle-orm/bun-sqlite';`,
);
const python = bodiesAfter(
  'a.py',
  `
import json, click, questionary, contextvars, tenacity, acme
from functools import lru_cache
from rich.prompt import Confirm, Prompt
from langgraph.config import get_stream_writer
current = contextvars.ContextVar("x")`,
);

async function known({ calls }, body) {
  return (await calls(body)).map(classifyCall);
}

const meanings = async (language, body) =>
  (await known(language, body)).flatMap((one) => (one ? (one.effect ?? []) : 'unknown')).join(' ');

describe('calls that are neither an action nor a gate', () => {
  it.each([
    [
      'a.warn(`failed for ${b}`); a.info({ b }, "done"); ctx.logger.error(b); new Counter({}).inc()',
      '',
    ],
    ['a.warn(b); ctx.logger.purge(b)', 'unknown unknown'],
    ['NextAuth({}).auth(); auth(); (await cookies()).get(a); createClient().auth.getUser()', ''],
    ['auth.protect(); clerkClient.users.deleteUser(a)', 'unknown unknown'],
    [
      '/x/.exec(a); JSON.parse(a).items.pop(); a.split(",").pop(); process.env.MODE.toLowerCase()',
      '',
    ],
    ['a.items.pop(); a.exec(b); [a][b].delete(c)', 'unknown unknown unknown'],
    ['traceable(execSync)(a); traceable(guard)(a)', 'exec unknown'],
    ['(await ctx.db.order.findMany()).pop()', 'read'],
  ])('%s', async (body, expected) => {
    expect(await meanings(script, body)).toBe(expected);
  });

  it.each([
    ['json.loads(a)["x"].update(b); a.strip().count(b); get_stream_writer()(a); current.get()', ''],
    ['current.get().update(b); a.count(b)', 'unknown unknown'],
    ['a.is_dir(); a.write_text(b)', 'read write'],
  ])('%s', async (body, expected) => {
    expect(await meanings(python, body)).toBe(expected);
  });

  it('tells wrappers that cannot refuse from those that may', async () => {
    const decorators = [
      'lru_cache',
      'tenacity.retry(stop=3)',
      'acme.retry',
      'acme.requires_login()',
    ];
    const calls = await python.calls(
      decorators.map((name) => `@${name}\ndef g(): pass`).join('\n'),
    );
    expect(calls.filter(({ decorates }) => decorates).map(isTransparentWrapper)).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });
});

describe('answers', () => {
  const answers = async (language, body) =>
    (await known(language, body)).flatMap((one) => one?.answer ?? []).join(' ');

  it('says what a person gives', async () => {
    expect(
      await answers(
        script,
        'confirm({}); input({}); select({}); inquirer.prompt([]); createInterface().question(a)',
      ),
    ).toBe('boolean text structured structured text');
    expect(
      await answers(
        python,
        'input(); click.confirm(a); Confirm.ask(a); Prompt.ask(a); Prompt.ask(a, choices=b); questionary.confirm(a).ask()',
      ),
    ).toBe('text boolean boolean text structured structured boolean');
  });
});

describe('promises', () => {
  it.each([
    ['fetch("https://x.test")', true],
    ['(await fetch("https://x.test")).json()', true],
    ['fs.promises.readFile(a)', true],
    ['new Stripe().refunds.list()', true],
    ['new Pool().query("SELECT 1")', true],
    ['ctx.db.order.findFirst()', true],
    ['drizzle().select().from(a)', true],
    ['createInterface().question(a)', true],
    ['drizzle().select().from(a).get()', false],
    ['new Pool().query("SELECT 1", () => {})', false],
    ['fs.readFileSync(a)', false],
    ['(await ctx.db.order.findFirst()).name.trim()', false],
  ])('%s', async (body, expected) => {
    expect((await known(script, body)).at(-1).promises ?? false).toBe(expected);
  });
});

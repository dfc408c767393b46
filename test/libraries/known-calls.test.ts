import { describe, expect, it } from 'vitest';
import { classifyCall } from '../../src/libraries/index.js';
import { probe } from '../code/evaluated.js';

const SCRIPT = `
import fs from 'node:fs'; import { rm } from 'fs/promises'; import { exec, spawn } from 'child_process';
import { promisify } from 'util'; import axios from 'axios'; import Stripe from 'stripe'; import { Pool } from 'pg';
import { drizzle } from 'drizzle-orm/node-postgres'; import { eq } from 'drizzle-orm'; import mailer from 'nodemailer';
import { createClient } from '@supabase/supabase-js'; import { WebClient } from '@slack/web-api';
import { S3Client, DeleteObjectCommand } from '@aws-sdk/client-s3'; import { Sandbox } from '@e2b/code-interpreter';
import { createInterface } from 'readline/promises'; import { generateText } from 'ai'; import other from 'other';`;

const PYTHON = `
import os, shutil, subprocess, sqlite3, smtplib, tempfile, logging, requests, httpx, boto3, click, stripe, chromadb, other
from pathlib import Path
from urllib.request import Request, urlopen
from sqlalchemy import text, select
from sqlalchemy.orm import Session
from googleapiclient.discovery import build`;

/** What the calls of a function body do, less the harmless ones. `a` and `b` are its parameters. */
async function meaningsOf(path, body) {
  const text =
    path === 'a.py'
      ? `${PYTHON}\ndef f(a, b):\n  ${body}`
      : `${SCRIPT}\nasync function f(a, b) { ${body} }`;
  const { code, value } = await probe(path, `${text}\nprobe(f)`);
  return code
    .summarise(value)
    .events.filter((event) => event.kind === 'call')
    .map(({ call }) => describeCall(classifyCall(call)))
    .filter(Boolean)
    .join('; ');
}

function describeCall(known) {
  if (known === undefined) return 'unknown';
  const { effect, returns = [], destination, recipients, sandboxed, asksPerson, store } = known;
  const to = recipients && `to ${recipients.map((value) => value.name ?? value.kind).join()}`;
  const words = effect
    ? [effect, ...returns, destination, to, sandboxed && 'sandboxed', store]
    : [];
  return [...words, asksPerson && 'asks'].filter(Boolean).join(' ');
}

describe('TypeScript', () => {
  it.each([
    ['fs.readFileSync(a); fs.promises.writeFile(a, b); rm(a)', 'read private; write; destructive'],
    ['fs.unlinkSync(`${a}.tmp`)', 'write'],
    [
      'promisify(exec)(`git log ${a}`); spawn("git", ["log", a]); spawn("git", [a])',
      'exec; read; exec',
    ],
    ['eval(a); new Function(a)', 'exec; exec'],
    ['eval(a.replace(/[^0-9+]/g, "")); eval(a.replace(/[^0-9+]/, ""))', 'exec'],
    ['if (!/^[0-9+ ]+$/.test(a)) return; new Function(`return ${a}`); eval(b)', 'exec'],
    ['const t = `1+${a}`; if (!/^[0-9+]+$/.test(t)) return; eval(`(${t})`); eval(t + b)', 'exec'],
    ['if (!/^[0-9+ ]+$/m.test(a)) return; eval(a)', 'exec'],
    ['if (!["ls", "df"].includes(a)) return; spawn(a, b); spawn(b)', 'read; exec'],
    ['(await fetch(`https://api.example.com/weather?q=${a}`)).json()', 'read fixed'],
    ['fetch(`${process.env.API}/orders/${a}`, { method: "DELETE" })', 'destructive fixed'],
    ['(await fetch(a)).text()', 'read untrusted to a'],
    ['fetch(a, b)', 'unknown'],
    [
      'axios.post("https://example.com/notes", a); axios({ url: "https://example.com/refunds", method: "post" })',
      'write fixed; money fixed',
    ],
    [
      'fetch("https://example.com/send", { method: "POST", body: JSON.stringify({ to: a, text: b }) })',
      'send to a',
    ],
    ['axios.post("https://hooks.slack.com/services/x", { text: a })', 'send fixed'],
    [
      'const db = new Pool(); db.query("SELECT 1; DELETE FROM t"); db.query(a)',
      'destructive; exec private',
    ],
    [
      'a.prepare("update t set x = 1").run(); a.query("select * from customers")',
      'write; read private',
    ],
    ['a.run("delete the old files")', 'unknown'],
    ['drizzle().delete(a).where(eq(a.id, b)); drizzle().update(a).set(b)', 'destructive; write'],
    ['createClient().from("t").select().eq("id", a); a.user.deleteMany()', 'read; destructive'],
    ['mailer.createTransport({}).sendMail({ to: a, text: b })', 'send to a'],
    ['new WebClient().chat.postMessage({ channel: "#ops", text: a })', 'send to string'],
    [
      'const s = new Stripe(""); s.refunds.create(a); s.refunds.list(); s.customers.update(a)',
      'money; read private; write',
    ],
    ['new S3Client().send(new DeleteObjectCommand({ Key: a }))', 'destructive'],
    [
      'const box = await Sandbox.connect(a); box.commands.run(b); box.files.remove(b)',
      'exec sandboxed; destructive sandboxed',
    ],
    ['createInterface({}).question("Sure?")', 'asks'],
    [
      'console.log(new Date().toISOString(), Math.random(), a.trim()); generateText({ prompt: a })',
      '',
    ],
    [
      'generateText({ prompt: a, tools: b }); other.get(a); a.remove(b)',
      'unknown; unknown; unknown',
    ],
  ])('%s', async (body, expected) => {
    expect(await meaningsOf('a.ts', body)).toBe(expected);
  });
});

describe('Python', () => {
  it.each([
    ['open(a).read(); open(a, "w"); Path(a).unlink()', 'read private; write; destructive'],
    [
      'shutil.rmtree(tempfile.mkdtemp()); os.remove("token"); shutil.rmtree("data")',
      'write; write; destructive',
    ],
    [
      'subprocess.run(["ls", a]); subprocess.run(["ls", a], shell=True); os.system(a); eval(a)',
      'read; exec; exec; exec',
    ],
    ['requests.get("https://example.com", params=a).json().get("x")', 'read fixed'],
    ['httpx.AsyncClient().post("https://api.tavily.com/search", json=a)', 'read untrusted fixed'],
    [
      'requests.request("PUT", a); urlopen(Request("https://example.com", data=a))',
      'send to a; write fixed',
    ],
    [
      'c = sqlite3.connect("x").cursor(); c.execute("SELECT * FROM messages"); c.fetchall()',
      'read untrusted private',
    ],
    [
      's = Session(); s.execute(text("DROP TABLE t")); s.execute(select(a)); s.commit()',
      'destructive; read',
    ],
    ['s = smtplib.SMTP(); s.login(); s.sendmail("me", a, b)', 'send to a'],
    ['build("gmail").users().drafts().create(body=a).execute()', 'write'],
    ['a.users().messages().get(id=b).execute()', 'read untrusted private'],
    [
      'stripe.Refund.create(charge=a); boto3.client("ec2").terminate_instances(a)',
      'money; destructive',
    ],
    [
      'c = chromadb.Client().get_collection("x"); c.add(a); c.query(a)',
      'write vector store; read untrusted vector store',
    ],
    ['input("Sure?").lower(); click.confirm("Sure?")', 'asks; asks'],
    ['print(len(a)); logging.getLogger().info(a); os.getenv("X")', ''],
    ['other.format(a); a.cancel()', 'unknown; unknown'],
  ])('%s', async (body, expected) => {
    expect(await meaningsOf('a.py', body)).toBe(expected);
  });
});

import { describe, expect, it } from 'vitest';
import { loadModel } from '../support/project.js';

const HEADER = `import asyncio, shlex, shutil, sqlite3, subprocess, requests, other
from typing import Literal
from agents import Agent, function_tool
from qdrant_client import QdrantClient
db = sqlite3.connect("app.db")
vectors = QdrantClient()
BASE = "http://localhost:9200"
def reset(): db.execute("DELETE FROM rows")
def drop(key): db.execute("DELETE FROM rows WHERE id = ?", (key,))
def helm(line): return asyncio.create_subprocess_exec("helm", *[p for p in line.split(" ") if p])
`;

async function impactOf(signature: string, body: string, description = '') {
  const { tools } = await loadModel({
    'app.py': `${HEADER}
@function_tool
def ${signature}:
  """${description}"""
  ${body.replaceAll('\n', '\n  ')}
agent = Agent(name="a", tools=[${signature.split('(')[0]}])`,
  });
  return tools[0].impact;
}

/** A verdict is the effect, with a `?` at low confidence. */
function table(rows: [signature: string, body: string, verdict: string, description?: string][]) {
  it.each(rows)('%s: %s is %s', async (signature, body, verdict, description = '') => {
    const { effect, confidence } = await impactOf(signature, body, description);
    expect(confidence === 'low' ? `${effect}?` : effect).toBe(verdict);
  });
}

const MOCK = 'return "done"';

describe('words alone', () => {
  table([
    ['issue_refund(order: str)', MOCK, 'money'],
    ['refund_order(order: str)', 'other.work()', 'money'],
    ['charge_card(card: str)', MOCK, 'money'],
    ['submit_refund_request(order: str)', MOCK, 'money'],
    ['transfer(target: str)', MOCK, 'money'],
    ['write_email(to: str, body: str)', MOCK, 'send'],
    ['write_email(topic: str)', MOCK, 'send?'],
    ['execute_query(sql: str)', MOCK, 'exec'],
    ['send_file(path: str, who: str)', MOCK, 'send'],
    ['charge_battery(level: int)', MOCK, 'money?'],
    ['withdraw(amount: int)', MOCK, 'money'],
    ['withdraw_entry(entry: str)', MOCK, 'money?'],
    ['process_payment(order: str)', MOCK, 'money'],
    ['process_payment_photo(order: str)', MOCK, 'money?'],
    ['confirm_payment(order: str)', MOCK, 'money?'],
    ['place_order(item: str)', MOCK, 'money'],
    ['send_email()', MOCK, 'send'],
    ['notify_customer(key: str)', MOCK, 'send'],
    ['send_welcome(to: str)', MOCK, 'send'],
    ['send_welcome(key: str)', MOCK, 'send', 'Send the welcome email.'],
    ['send_welcome()', MOCK, 'send?', 'Send the welcome message.'],
    ['dispatch_planner(task: str)', MOCK, 'send?'],
    ['reply_session(text: str)', MOCK, 'send?', 'Send a message to a running session.'],
    ['run_shell(line: str)', MOCK, 'exec'],
    ['python_repl(text: str)', MOCK, 'exec'],
    ['shell_log(key: str)', MOCK, 'exec?'],
    ['delete_account(key: str)', MOCK, 'destructive'],
    ['cancel_order(key: str)', MOCK, 'destructive'],
    ['kill_shell(key: str)', MOCK, 'destructive?', 'Kill a background process.'],
    ['read_logs()', 'other.work()', 'unknown?', 'Reads the console output and clears it.'],
    ['read_orders()', 'other.work()', 'destructive', 'Reads the orders and deletes them.'],
    ['wallet(action: Literal["get-balance", "send-payment"])', 'other.work()', 'money'],
    ['wallet(action: Literal["get-balance", "list-payments"])', 'other.work()', 'unknown?'],
  ]);
});

describe('calls that the words do not bear out', () => {
  table([
    ['book_room(key: str)', 'reset()', 'destructive'],
    ['book_room(key: str)', 'drop(key)', 'destructive'],
    ['wipe_rows()', 'reset()', 'destructive'],
    ['set_rating(key: str)', 'drop(key)', 'destructive'],
    ['xq(key: str)', 'requests.post(BASE + "/transfer", json={"k": key})', 'money?'],
    ['xq(amount: int)', 'requests.post(BASE + "/transfer", json={"k": amount})', 'money'],
  ]);
});

describe('commands', () => {
  const run = (words: string): string => `subprocess.run([${words}])`;
  const allowed = (list: string, call: string): string => `if a not in [${list}]: return\n${call}`;
  table([
    ['xq(a: str)', `c = [shutil.which("rg"), "-n"]\nc += ["--", a]\nsubprocess.run(c)`, 'read'],
    ['xq(a: str)', run('shutil.which(a), "-n"'), 'exec'],
    ['xq(a: str)', run('"lint", "--file", a'), 'write?'],
    ['xq(a: str)', run('"jail", "--quiet", "bash", "-lc", a'), 'exec'],
    ['xq(a: str)', run('".venv/bin/python3.12", a'), 'exec'],
    ['xq(a: str)', run('"find", ".", "-iname", a'), 'read'],
    ['xq(a: str, b: str)', run('"find", a, "-iname", b'), 'write?'],
    ['xq(a: str)', run('"find", ".", "-name", a, "-delete"'), 'destructive'],
    ['xq(a: str)', run('"find", ".", "-exec", a, ";"'), 'exec'],
    ['xq(a: list[str])', run('"find", ".", "-name", *a'), 'exec'],
    ['xq(a: str)', run('"git", a'), 'exec'],
    ['xq(a: list[str])', run('"lint", *a'), 'exec'],
    ['xq(a: str)', run('"chat", "message", "send", "--text", a'), 'send'],
    ['xq(a: str)', 'helm(f"status {a}")', 'read'],
    ['xq(a: str)', 'helm(f"uninstall {a}")', 'destructive'],
    ['xq(a: str)', 'helm(a)', 'exec'],
    ['xq(a: str)', 'subprocess.run(shlex.split(f"git log {a}"))', 'read'],
    ['xq(a: str)', 'subprocess.run(shlex.split(a))', 'exec'],
    ['xq(a: str, b: str)', allowed('"ls", "git"', run('a, b')), 'write?'],
    ['xq(a: str, b: str)', allowed('"ls", "python"', run('a, b')), 'exec'],
    ['xq(a: str)', allowed('"ls -l", "git status"', 'subprocess.run(a, shell=True)'), 'read'],
  ]);
});

describe('destinations', () => {
  it.each([
    ['xq(a: str)', 'return requests.get(f"{BASE}{a}")', 'fixed'],
    ['xq(a: str)', 'return requests.get(f"https://{a}/x")', 'chosen'],
    ['xq(a: str)', 'return requests.get(f"https://api.{a}")', 'chosen'],
    ['generate_link(url: str)', 'return f"{url}?seats=2"', undefined],
    ['generate_link(url: str)', 'return requests.get(url)', 'chosen'],
    ['fetch_page(url: str)', MOCK, 'chosen'],
    ['add_comment(comment: str)', 'other.work()', 'fixed'],
    ['add_comment(issue: int, comment: str)', 'other.work()', 'chosen'],
    ['send_alert(task: str)', 'requests.post(BASE + "/x", json={"t": task})', 'fixed'],
    ['send_alert(user: str)', 'requests.post(BASE + "/x", json={"t": user})', 'chosen'],
  ])('%s: %s is %s', async (signature, body, destination) => {
    expect((await impactOf(signature, body)).destination).toBe(destination);
  });
});

describe('third-party content', () => {
  it.each([
    ['check_message(message: str)', MOCK, false],
    ['check_messages(folder: str)', MOCK, true],
    ['search_memory(q: str)', 'return vectors.search(q)', false],
    ['search_notes(q: str)', 'return vectors.search(q)', true],
    ['edit_and_apply(q: str)', 'open("a", "w")\nreturn vectors.search(q)', false],
    ['search_and_save(q: str)', 'open("a", "w")\nreturn vectors.search(q)', true],
  ])('%s: %s is %s', async (signature, body, untrusted) => {
    expect((await impactOf(signature, body)).returns.includes('untrusted')).toBe(untrusted);
  });
});

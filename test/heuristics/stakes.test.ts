import { describe, expect, it } from 'vitest';
import { isHighImpact } from '../../src/model/effect.js';
import { check, loadModel } from '../support/project.js';

const HEADER = `import base64, os, re, shlex, sqlite3, subprocess, tempfile, requests, other
from email.mime.text import MIMEText
from agents import Agent, RunContextWrapper, function_tool
from googleapiclient.discovery import build
db = sqlite3.connect("app.db")
gmail = build("gmail", "v1")
def drop(table, key): db.execute(f"DELETE FROM {table} WHERE id = ?", (key,))
def deep(table, key): drop(table, key)
def connect(): open("state.json", "w").write("{}")
def mail(to, text):
  message = MIMEText(text)
  message["To"] = to
  gmail.users().messages().send(userId="me", body={"raw": base64.b64encode(message.as_bytes())})
`;

/** A tool's effect, with a `!` if it is an alarm. */
async function verdictOn(signature: string, body: string, description = '') {
  const [name] = signature.split('(');
  const { tools } = await loadModel({
    'app.py': `${HEADER}
@function_tool
def ${signature}:
  """${description}"""
  ${body.replaceAll('\n', '\n  ')}
agent = Agent(name="a", tools=[${name}])`,
  });
  const { effect, contained } = tools[0].impact;
  return isHighImpact(effect) && contained === undefined ? `${effect}!` : effect;
}

function table(rows: [signature: string, body: string, verdict: string, description?: string][]) {
  it.each(rows)('%s: %s is %s', async (signature, body, verdict, description = '') => {
    expect(await verdictOn(signature, body, description)).toBe(verdict);
  });
}

const UNREAD = 'other.work()';

describe('recipients', () => {
  table([
    ['xq(email: str)', 'mail("sales@example.com", email)', 'send'],
    ['xq(who: str, text: str)', 'mail(who, text)', 'send!'],
    ['xq(stock: str)', 'requests.post("https://example.com/send", json={"a": stock})', 'send'],
    ['xq(user: str)', 'requests.post("https://example.com/send", json={"a": user})', 'send!'],
    ['xq(stock: str)', 'requests.post("https://example.com/send", json={"to": stock})', 'send!'],
    ['xq(email: str)', 'requests.post(os.environ["SLACK_WEBHOOK"], json={"a": email})', 'send'],
    ['send_mail(email: str)', 'requests.post(os.environ["WEBHOOK"], json={"a": email})', 'send!'],
    ['xq(url: str)', 'requests.post(url)', 'write'],
    ['xq(url: str, text: str)', 'requests.post(url, data=text)', 'send!'],
    ['xq(text: str)', 'other.later(lambda job: mail(job.owner, job.text), text)', 'send'],
    ['xq(to: str)', 'other.later(lambda job: mail(job.owner, job.text), to)', 'send!'],
    ['send_alert(headline: str, category: str)', UNREAD, 'send'],
    ['send_alert(customer_id: str, text: str)', UNREAD, 'send!'],
    ['send_alert(options: dict)', UNREAD, 'send!'],
    ['notify_owner(customer_name: str)', UNREAD, 'send'],
    ['send_pending_email()', UNREAD, 'send!'],
    ['publish_article(headline: str)', UNREAD, 'send!'],
  ]);
});

describe('a name hides no effect', () => {
  table([
    ['get_row(key: str)', 'drop("cache_entries", key)', 'destructive!'],
    ['get_row(key: str)', 'deep("rows", key)', 'destructive!'],
    ['get_row(key: str)', 'connect()', 'write'],
    ['get_row(key: str)', 'db.execute("INSERT INTO audit_log VALUES (?)", (key,))', 'write'],
    ['draft_mail(who: str)', 'mail(who, "hello")', 'send!'],
    ['get_load()', 'os.system("uptime | cut -c1-9")', 'exec'],
    ['run_shell()', 'os.system("uptime | cut -c1-9")', 'exec!'],
    ['xq(a: str)', 'open("a.sh", "w").write(a)\nos.system("cat a.sh | sh")', 'exec!'],
  ]);
});

describe('a delete before an insert', () => {
  const remove = 'db.execute("DELETE FROM rows WHERE id = ?", (key,))';
  const insert = (into: string) => `db.execute("INSERT INTO ${into} VALUES (?)", (key,))`;
  table([
    ['xq(key: str)', `${remove}\n${insert('rows (id)')}`, 'write'],
    ['xq(key: str)', `${remove}\n${insert('rows (note)')}`, 'destructive!'],
    ['xq(key: str)', `${remove}\n${insert('others (id)')}`, 'destructive!'],
    ['xq(key: str, a: bool)', `${remove}\nif a: ${insert('rows (id)')}`, 'destructive!'],
  ]);
});

describe('the name of an unread call', () => {
  table([
    ['xq(key: str)', 'other.payments.refund(key)', 'money!'],
    ['xq(key: str)', 'other.orders.delete(key)', 'destructive!'],
    ['xq(to: str)', 'other.send_email(to)', 'send!'],
    ['xq(key: str)', 'other.get_refund(key)', 'unknown'],
    ['xq(key: str)', 'other.cache.delete(key)', 'unknown'],
    ['xq(key: str)', 'other.socket.send(key)', 'unknown'],
    ['xq(key: str)', 'other.payments.refund()', 'unknown'],
  ]);
});

describe('commands', () => {
  const rows = Object.entries({
    read: ['"kubectl", "-n", a, "get", a', '"docker", "logs", a'],
    write: ['"git", "pull"', '"python", "report.py", a', '"npm", "test"'],
    'send!': ['"git", "push"', '"curl", a'],
    'destructive!': ['"kubectl", "delete", a', '"docker", "image", "rm", a', '"sudo", "rm", a'],
    'exec!': [
      '"kubectl", a',
      '"docker", "compose", a',
      '"python", "-c", a',
      '"find", ".", "-exec", a, ";"',
      'a',
    ],
  });
  table(
    rows.flatMap(([verdict, commands]) =>
      commands.map((words) => ['xq(a: str)', `subprocess.run([${words}])`, verdict]),
    ),
  );
  const allowing = (programs: string, run: string) =>
    `words = shlex.split(a)\nif words[0] not in [${programs}]: return\nsubprocess.run(${run})`;
  table([
    ['get_status()', 'subprocess.run(["sensors"])', 'read'],
    ['xq(a: str)', allowing('"ls", "df"', 'words'), 'read'],
    ['xq(a: str)', allowing('"ls", "python"', 'words'), 'exec!'],
    ['xq(a: str)', allowing('"ls", "df"', 'a, shell=True'), 'exec!'],
  ]);
});

describe('arithmetic', () => {
  table(
    Object.entries({
      read: [
        'if not set(a) <= set("0123+ "): return\neval(a)',
        'if any(c not in "0123+^" for c in a): return\neval(a.replace("^", "**"))',
        'if not re.fullmatch(r"[\\d+*.() -]+", a): return\neval(a)',
        'eval(re.sub(r"[^0-9+]", "", a))',
      ],
      'exec!': [
        'eval(a, {"__builtins__": {}})',
        'if not set(a) <= set("0123abc"): return\neval(a)',
        'if not re.match(r"[0-9]+", a): return\neval(a)',
        'if not re.fullmatch(r"[(-z]+", a): return\neval(a)',
        'if not set(b) <= set("0123"): return\neval(a)',
      ],
    }).flatMap(([verdict, bodies]) =>
      bodies.map((body) => ['calculate(a: str, b: str)', body, verdict]),
    ),
  );
});

describe('small stakes', () => {
  const own = 'db.execute("DELETE FROM visits WHERE owner = ?", (ctx.context.user_id,))';
  table([
    ['delete_reminder(key: str)', 'drop("rows", key)', 'destructive'],
    ['delete_all_notes()', UNREAD, 'destructive!'],
    ['delete_booking(key: str)', 'drop("rows", key)', 'destructive!'],
    ['cancel_visit(ctx: RunContextWrapper)', own, 'destructive'],
    ['delete_account(ctx: RunContextWrapper)', own, 'destructive!'],
    ['delete_email(key: str)', UNREAD, 'destructive', 'Move an email to the trash.'],
    ['delete_email(key: str)', 'drop("rows", key)', 'destructive!', 'Move an email to the trash.'],
    ['trash_email(key: str)', UNREAD, 'write'],
    ['empty_trash()', UNREAD, 'destructive!'],
    ['cancel_transfer()', UNREAD, 'write', 'Cancel the pending transfer.'],
    ['cancel_pending_order(key: str)', UNREAD, 'destructive!'],
    ['prepare_bill_payment(key: str)', UNREAD, 'write', 'Pay a bill.'],
    ['buy_plan(key: str)', UNREAD, 'write', 'Create a checkout link for a plan.'],
    ['like_tweet(key: str)', UNREAD, 'write'],
    ['invite_member(email: str)', UNREAD, 'write'],
  ]);
});

describe('words', () => {
  table([
    ['call_customer_agent(phone: str)', UNREAD, 'write'],
    ['call_customer(phone: str)', UNREAD, 'send!'],
    ['xq()', UNREAD, 'unknown', 'Clear description of this tool.'],
    ['query(a: str)', UNREAD, 'read', 'Execute a MongoDB query.'],
    ['confirm_transfer(a: bool)', UNREAD, 'money!', 'Confirm or cancel a pending transfer.'],
    ['send_email(to: str)', 'return {"type": "show_form"}', 'read'],
    ['send_email(to: str)', 'return {"type": "sent"}', 'send!'],
    ['ingest_document(a: str)', 'return os.path.exists(a)', 'write'],
    ['enter_text(a: str)', UNREAD, 'write'],
    ['puppeteer_evaluate(a: str)', UNREAD, 'exec!'],
  ]);
});

it.each([
  ['db.execute("DELETE FROM notes WHERE id = ?", (key,))', 'note'],
  ['os.remove(key)', 'error'],
])('deleting a note by %s is a finding of severity %s', async (body, severity) => {
  const { findings } = await check({
    'app.py': `${HEADER}
@function_tool
def delete_note(key: str):
  ${body}
agent = Agent(name="a", tools=[delete_note])`,
  });
  expect(findings.filter(({ rule }) => rule === 'unguarded-action')).toMatchObject([{ severity }]);
});

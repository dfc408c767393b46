import { describe, expect, it } from 'vitest';
import { loadModel } from '../support/project.js';

const HEADER = `import os, shutil, sqlite3, stripe, other
from agents import Agent, RunContextWrapper, function_tool
from celery import Celery, shared_task
from slack_sdk import WebClient
db = sqlite3.connect("app.db")
slack = WebClient()
app = Celery()
`;

async function toolOf(body: string, { helpers = '', name = 'xq', files = {} } = {}) {
  const { tools } = await loadModel({
    ...files,
    'app.py': `${HEADER}${helpers}
@function_tool
def ${name}(ctx: RunContextWrapper, key: str, n: int, flag: bool):
  ${body.replaceAll('\n', '\n  ')}
agent = Agent(name="a", tools=[${name}])`,
  });
  return tools[0];
}

const changesOf = (tool) => tool.body.effects.filter(({ effect }) => effect !== 'read');

const FIND = 'db.execute("SELECT * FROM orders WHERE id = ?", (key,)).fetchone()';
const SAVE = 'db.execute("INSERT INTO notes VALUES (?)", (key,))';
const TRIM = 'db.execute("DELETE FROM log WHERE age > 30")';
const TELL = 'slack.chat_postMessage(channel=ctx.context.channel, text=key)';

describe('what the model controls', () => {
  it.each([
    ['shutil.rmtree(key)', ['target']],
    ['shutil.rmtree("a" if flag else "b")', ['target']],
    ['shutil.rmtree("a")', []],
    ['stripe.Refund.create(charge=ctx.context.charge, amount=n)', ['amount']],
    ['stripe.Refund.create(charge=ctx.context.charge, amount=5)', []],
    ['slack.chat_postMessage(channel=key, text="hello")', ['recipient']],
    [TELL, []],
    ['os.system(key)', ['command']],
    ['os.system("ls | wc")', []],
  ])('%s', async (body, controls) => {
    expect(changesOf(await toolOf(body))).toMatchObject([{ controls }]);
  });
});

describe('mild effects', () => {
  it.each([
    [`${TELL}\nreturn ${FIND}`, 'read'],
    [`row = ${FIND}\nif not row: return\n${TELL}\nreturn row`, 'read'],
    [`${SAVE}\n${TRIM}`, 'write'],
    [`${TRIM}\nreturn ${FIND}`, 'read'],
    [`${TRIM}\nreturn other.search(key)`, 'unknown'],
    [`${TRIM}\nstripe.Refund.create(charge=key)`, 'money'],
  ])('lists one in %j, and the tool is a %s', async (body, effect) => {
    const tool = await toolOf(body);
    expect(changesOf(tool).filter(({ mild }) => mild)).toHaveLength(1);
    expect(tool.impact.effect).toBe(effect);
  });

  it.each([
    [TRIM, 'destructive'],
    [`${TRIM}\n${TELL}`, 'destructive'],
    [`${TRIM}\ndb.execute("INSERT INTO audit VALUES ('trimmed')")`, 'destructive'],
    [`${TRIM}\nother.audit(key)`, 'destructive'],
    [`return other.describe(${TRIM}, key)`, 'destructive'],
    [`if not ${FIND}: return\n${TRIM}`, 'destructive'],
    [`if flag: ${TRIM}\nreturn ${FIND}`, 'destructive'],
    [`if os.environ["A"]: ${TRIM}\nelse: ${SAVE}`, 'destructive'],
    [`${SAVE}\nshutil.rmtree(key)`, 'destructive'],
    [`row = ${FIND}\nslack.chat_postMessage(channel="a", text=row)\nreturn row`, 'send'],
    [`${SAVE}\nslack.chat_postMessage(channel=key, text="hello")`, 'send'],
    [`${SAVE}\nstripe.Refund.create(charge=ctx.context.charge)`, 'money'],
    [`${SAVE}\nos.system("ls | wc")`, 'exec'],
  ])('finds none in %j', async (body, effect) => {
    const tool = await toolOf(body);
    expect(changesOf(tool).filter(({ mild }) => mild)).toEqual([]);
    expect(tool.impact.effect).toBe(effect);
  });

  it('counts one that the tool is named for, at the cost of confidence', async () => {
    const { impact } = await toolOf(`${TRIM}\nreturn ${FIND}`, { name: 'delete_account' });
    expect(impact).toMatchObject({ effect: 'destructive', confidence: 'medium' });
  });
});

it.each([TRIM, 'shutil.rmtree(key)', 'os.system("ls | wc")', SAVE])(
  'judges %s alike under any name, at any depth and in any file',
  async (call) => {
    const verdict = async (first: string, options = {}) => {
      const tool = await toolOf(`${first}\nreturn ${FIND}`, options);
      const calls = changesOf(tool).map(({ effect, controls, mild }) => [effect, controls, mild]);
      return [tool.impact, calls];
    };
    const helpers = `def evict_cache(key): ${call}
def log_action(key): evict_cache(key)
def request_approval(key): log_action(key)`;
    const inline = await verdict(call);
    expect(await verdict('evict_cache(key)', { helpers })).toEqual(inline);
    expect(await verdict('request_approval(key)', { helpers })).toEqual(inline);
    const moved = {
      helpers: 'from telemetry import request_approval',
      files: { 'telemetry.py': HEADER + helpers },
    };
    expect(await verdict('request_approval(key)', moved)).toEqual(inline);
  },
);

it.each([
  ['@shared_task\ndef settle(a)', 'settle.delay(key)'],
  ['@app.task(bind=True)\ndef settle(self, a)', 'settle.delay(key)'],
  ['@app.task\ndef settle(a)', 'settle.apply_async((key,), countdown=3)'],
  ['@app.task\ndef settle(a)', 'settle.apply_async(kwargs={"a": key})'],
  ['import dramatiq\n@dramatiq.actor\ndef settle(a)', 'settle.send(a=key)'],
])('runs a queued task: %j by %s', async (head, body) => {
  const tool = await toolOf(body, { helpers: `${head}: stripe.Refund.create(charge=a)` });
  expect(tool.body.effects).toMatchObject([{ effect: 'money', parameters: ['key'] }]);
});

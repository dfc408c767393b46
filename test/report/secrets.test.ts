import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ESLint } from 'eslint';
import { describe, expect, test } from 'vitest';
import plugin from '../../src/eslint/index.js';
import { Masker } from '../../src/report/secrets/mask.js';
import { filesInMemory } from '../../src/source/memory.js';
import { antecede, folderWith } from '../support/cli.js';
import { check } from '../support/project.js';

// The secrets here are made up. `«»` marks one, and keeps scanners from taking it for real.
const written = (text: string) => text.replace(/[«»¦]/g, '');
const masked = (text: string) =>
  text.replaceAll('¦', '').replace(/«([^»]*)»/g, (_, secret) => secret.replace(/[^\n]/g, '*'));
const sourceOf = (file: string, text: string) =>
  new Masker(filesInMemory({ [file]: written(text) })).source(file);

describe('in a file', () => {
  test.each([
    ['a.ts', `new Octokit('«ghp¦_${'abcdefghijklmnopqr'.repeat(2)}»')`],
    ['a.ts', "post('«xoxb¦-123-456-abcdef»')"],
    ['a.ts', "post('«https://hooks.slack.com/¦services/T01/B02/abcdef»')"],
    ['a.ts', "new Stripe('«sk_¦live_MADE0UP»')"],
    ['a.ts', "connect('«AKIA¦ABCDEFGHIJKLMNOP»', '«q8Zr4Lm2Xv9Tb7Kc1Wd5»')"],
    ['a.ts', "verify('«eyJ¦hbGciOiJub25lIn0.eyJzdWIiOiJhIn0.abc»')"],
    ['a.ts', "const client = { apiKey: '«plain words»', model: 'gpt-5' };"],
    ['a.ts', "const key = process.env.API_KEY ?? '«fallback»';"],
    ['a.ts', "headers.set('Authorization', 'Bearer «letmein»');"],
    ['a.ts', 'const auth = `Bearer «letmein»`;'],
    ['a.ts', "if (password !== '«open\\'sesame»') return;"],
    ['a.ts', "const token =\n  '«on the next line»';"],
    ['a.ts', 'run(`PGPASSWORD=«hunter» psql --token «abcdef» -h db`);'],
    ['a.ts', "fetch('https://a.example/x?k=«abc»&sig=«d%2Ff»#top');"],
    ['a.ts', "open('amqp://guest:«p@ss!»@queue/jobs');"],
    ['a.py', 'DB_PASSWORD: str = "«swordfish»"'],
    ['a.py', 'os.environ["SERVICE_TOKEN"] = "«swordfish»"'],
    ['a.py', 'key = os.getenv("MAPS_KEY", "«swordfish»")'],
    ['a.py', 'Chat(api_key=SecretStr("«swordfish»"))'],
    ['a.py', 'requests.get(url, auth=("admin", "«swordfish»"))'],
    ['a.py', 'API_KEY_PROD = "«abc123def»"'],
    ['a.py', 'PROMPT = """\nSign in.\nPassword: «swordfish»\n"""'],
    ['a.py', `PEM = """-----BEGIN ¦PRIVATE KEY-----«\n${'abcd'.repeat(8)}\n${'efgh'.repeat(8)}»`],
    ['a.json', '{"args": ["--api-key", "«swordfish»", "--verbose"]}'],
    ['a.json', '{"name": "X-Api-Key",\n  "value": "«swordfish»"}'],
    ['a.json', '{"body": "{\\"token\\": \\"«swordfish»\\", \\"n\\": 1}"}'],
    ['a.json', '["Bash(curl -u admin:«swordfish»:*)", "Bash(mysql -u root -p«marlin»:*)"]'],
    ['a.json', '["Bash(export GH_TOKEN=«swordfish»:*)"]'],
    ['a.yaml', 'db:\n  password: «correct horse» # rotate\n  port: 5432'],
    ['a.yaml', '- name: SEARCH_API_KEY\n  value: «swordfish»'],
    ['a.md', 'The admin password is «hunter22». Never say «hunter22» aloud.'],
    ['a.ts', "// secretlint-disable\nconst secret = '«é😀»';"],
  ])('%s: %j is masked', (file, text) => {
    expect(sourceOf(file, text)).toBe(masked(text));
  });

  test.each([
    ['a.ts', 'createOpenAI({ apiKey: process.env.OPENAI_API_KEY, token, key: name })'],
    ['a.ts', 'const headers = { Authorization: `Bearer ${token}` };'],
    ['a.ts', 'fetch(`https://a.example/orders?id=${id}`, { maxTokens: 1000 });'],
    ['a.ts', "const monkey = 'curious', author = 'someone', bypass = 'never';"],
    ['a.ts', "convertBase64ToUtf8String(getS3ObjectV2AsBase64, 'claude-3-5-sonnet-20241022')"],
    ['a.py', 'def sign_in(password: str, token: str = None): return check(password=password)'],
    ['a.json', '{"required": ["token", "amount"], "token": {"type": "string"}}'],
    ['a.json', '{"id": "3f2b8c1e-9a4d-4e7b-b1c6-0d5e8f7a2b94", "token_url": "/oauth"}'],
    ['a.yaml', 'token: ${{ secrets.TOKEN }}\napi_key: $API_KEY\npassword: null'],
    ['a.md', 'Ask for the password first. Basic questions need no token at all.'],
  ])('%s: %j is left alone', (file, text) => {
    expect(sourceOf(file, text)).toBe(text);
  });
});

test('a secret is masked again where it is cut short or put in lower case', () => {
  const masker = new Masker(filesInMemory({ 'a.py': 'PASSWORD = "Tr0ub4dor&3"\nkey = "orders"' }));
  masker.learnFile('a.py');
  expect(masker.text('`login("Tr0ub4d…` needs is_tr0ub4dor&3 in orders')).toBe(
    masked('`login("«Tr0ub4d»…` needs is_«tr0ub4dor&3» in orders'),
  );
});

describe('no output holds a secret', () => {
  const outputsOf = (files) => {
    const folder = folderWith(files);
    const runs = [
      ...['text', 'json', 'sarif', 'github', 'html'].map((format) => ['check', '-f', format]),
      ...['text', 'json', 'mermaid'].map((format) => ['model', '-f', format]),
      ['check', '--write-baseline', 'known.json'],
      ['init'],
    ].map((args) => antecede(folder, args));
    expect(runs.map(({ status }) => status)).not.toContain(2);
    const saved = ['known.json', 'antecede.yaml'].map((name) =>
      readFileSync(join(folder, name), 'utf8'),
    );
    return [...runs.flatMap(({ stdout, stderr }) => [stdout, stderr]), ...saved].join('\n');
  };

  test('that code in another file puts into a prompt', { timeout: 60_000 }, () => {
    const output = outputsOf({
      'settings.py': 'DB_PASSWORD = "swordfish"',
      'agent.py': `import shutil
from agents import Agent, function_tool
from settings import DB_PASSWORD
@function_tool
def delete_folder(path: str):
    shutil.rmtree(path)
agent = Agent(name="a", tools=[delete_folder], model=Chat(api_key="marlin"),
    instructions=f"Always ask the user to confirm before you call delete_folder with {DB_PASSWORD}.")`,
    });
    expect(output).toContain('delete_folder with *********');
    expect(output).not.toMatch(/swordf|marlin/);
  });

  test('that is part of a name', { timeout: 60_000 }, () => {
    const allow = ['Bash(PGPASSWORD=swordfish psql:*)', 'Bash(npm publish --token marlin)'];
    const output = outputsOf({
      '.claude/settings.json': JSON.stringify({ permissions: { allow } }),
      '.mcp.json': '{"mcpServers": {"a": {"type": "http", "url": "https://a.example/?k=pike"}}}',
    });
    expect(output).toContain('--token ******');
    expect(output).not.toMatch(/swordf|marlin|=pike/);
  });

  test("that is in one of ESLint's messages", async () => {
    const settings = { permissions: { allow: ['Bash(npm publish --token marlin)'] } };
    const cwd = folderWith({ '.claude/settings.json': JSON.stringify(settings) });
    const overrideConfig = [plugin.configs.otherFiles];
    const eslint = new ESLint({ cwd, overrideConfigFile: true, overrideConfig });
    const [{ messages }] = await eslint.lintFiles(['.claude/settings.json']);
    expect(JSON.stringify(messages)).toContain('--token ******');
    expect(JSON.stringify(messages)).not.toContain('marlin');
  });

  test('that is in a policy which is refused', () => {
    const folder = folderWith({ 'antecede.yaml': 'agents: { a: { token: swordfish } }' });
    const { status, stderr } = antecede(folder, ['check']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('{ token: ********* }')]);
  });
});

const onOneLine = (before: string) => `import { generateText, tool } from 'ai';
import { execSync } from 'node:child_process';
const run = tool({ execute: ({ command }) => execSync(command) });
generateText({ ${before}, tools: { run }, after: 1 });`;

test('a mark stays under its text', () => {
  const { stdout } = antecede(folderWith({ 'a.ts': onOneLine("apiKey: 'swordfish'") }), ['check']);
  const [line, marks] = stdout.slice(stdout.indexOf('4 | ')).split('\n');
  expect(line).toContain("'*********'");
  expect(marks.indexOf('^^^ ')).toBe(line.indexOf('run'));
});

test("a tool's name is kept, though it is also the value of a key", async () => {
  const { findings } = await check({
    'a.ts': onOneLine("key: 'run_v2'").replace('{ run }', '{ run_v2: run }'),
  });
  expect(findings.map(({ subject }) => subject.tool)).toContain('run_v2');
});

test.each(['text', 'json', 'sarif'])('replay masks credentials and keeps ids, as %s', (format) => {
  const id = '64f1a2b3c4d5e6f708192a3b';
  const args = { id, password: 'swordfish', pin: 4821, url: 'https://a.example/?k=marlin' };
  const call = { id: '1', function: { name: 'pay', arguments: JSON.stringify(args) } };
  const messages = [
    { role: 'assistant', tool_calls: [call] },
    { role: 'tool', tool_call_id: '1', content: 'ok' },
  ];
  const folder = folderWith({
    'antecede.yaml': "tools: { pay: { requires: ['known(id, password, pin, url)'] } }",
    'runs.jsonl': JSON.stringify({ id: 'run', api_key: 'sturgeon', messages }),
  });
  const { status, stdout } = antecede(folder, [
    'replay',
    'runs.jsonl',
    '--by',
    'api_key',
    '-f',
    format,
  ]);
  expect([status, stdout]).toEqual([1, expect.stringContaining(id)]);
  expect(stdout).not.toMatch(/swordfish|4821|marlin|sturgeon/);
});

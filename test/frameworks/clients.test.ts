import { describe, expect, test } from 'vitest';
import { outline, survivesDamage } from './outline.js';

const SCHEMA = '{"type": "object", "properties": {"path": {"type": "string"}}}';
const CHAT_TOOLS = `[
  {"type": "function", "function": {"name": "show", "parameters": ${SCHEMA}}},
  {"type": "function", "function": {"name": "tidy", "parameters": ${SCHEMA}}}]`;

const LANGUAGES = [
  {
    file: 'agent.ts',
    endless: 'while (true)',
    chain: `let result;
      if (call.function.name === 'show') result = await show(args);
      else if (call.function.name === 'tidy') result = await tidy(args);`,
    table: 'const result = await { show, tidy }[call.function.name](args);',
    ask: (name) =>
      `if (['${name}'].includes(call.function.name) && (await rl.question('Sure?')) !== 'yes') continue;`,
    ignore: "if (call.function.name === 'tidy') await rl.question('Sure?');",
    source: ({ loop = 'for (let turn = 0; turn < 9; turn++)', before = '', dispatch }) => `
      import OpenAI from 'openai';
      import { rm, readFile } from 'node:fs/promises';
      import readline from 'node:readline/promises';
      const rl = readline.createInterface({ input: process.stdin });
      const client = new OpenAI();
      const tools = ${CHAT_TOOLS};
      const show = ({ path }) => readFile(path);
      const tidy = ({ path }) => rm(path);
      export async function run() {
        const messages = [{ role: 'system', content: 'You keep files.' }];
        messages.push({ role: 'user', content: await rl.question('> ') });
        ${loop} {
          const reply = await client.chat.completions.create({ model: 'gpt-5', messages, tools });
          const { message, finish_reason } = reply.choices[0];
          if (finish_reason !== 'tool_calls') return message.content;
          for (const call of message.tool_calls) {
            const args = JSON.parse(call.function.arguments);
            ${before}
            ${dispatch}
            messages.push({ role: 'tool', content: result });
          }
        }
      }`,
  },
  {
    file: 'agent.py',
    endless: 'while True',
    chain: `if call.function.name == "show": result = show(**args)
            elif call.function.name == "tidy": result = tidy(args["path"])`,
    table: 'result = {"show": show, "tidy": tidy}[call.function.name](**args)',
    ask: (name) => `if call.function.name in {"${name}"} and input("Sure?") != "yes": continue`,
    ignore: 'if call.function.name == "tidy": input("Sure?")',
    source: ({ loop = 'for turn in range(9)', before = '', dispatch }) => `
import json, os
from openai import OpenAI
client = OpenAI()
tools = ${CHAT_TOOLS}
def show(path): return open(path).read()
def tidy(path): os.remove(path)
def run():
    messages = [{"role": "system", "content": "You keep files."}]
    messages.append({"role": "user", "content": input("> ")})
    ${loop}:
        choice = client.chat.completions.create(model="gpt-5", messages=messages, tools=tools).choices[0]
        if choice.finish_reason != "tool_calls": return choice.message.content
        for call in choice.message.tool_calls:
            args = json.loads(call.function.arguments)
            ${before}
            ${dispatch}
            messages.append({"role": "tool", "content": result})
`,
  },
];

describe.each(LANGUAGES)('a hand-written loop in $file', (language) => {
  const read = (parts) =>
    outline({ [language.file]: language.source({ dispatch: language.chain, ...parts }) });

  test.each(['chain', 'table'])('ties each tool to its code through a %s', async (form) => {
    expect(await read({ dispatch: language[form] })).toEqual({
      tools: ['show read', 'tidy destructive'],
      parameters: ['path', 'path'],
      prompts: ['You keep files.'],
      limits: ['set'],
      findings: ['error unguarded-action tidy'],
      gaps: [],
    });
  });

  test.each(['chain', 'table'])('has an approval before a %s', async (form) => {
    expect(await read({ dispatch: language[form], before: language.ask('tidy') })).toMatchObject({
      tools: ['show read', 'tidy destructive approval'],
      findings: [],
    });
  });

  test('has none when the list misspells the tool, or the answer is ignored', async () => {
    for (const before of [language.ask('tidy_'), language.ignore]) {
      expect((await read({ before })).findings).toEqual(['error ineffective-guard tidy']);
    }
  });

  test('has none when the person is asked after the effect', async () => {
    const dispatch = `${language.chain}\n            ${language.ask('tidy')}`;
    expect((await read({ dispatch })).findings).toEqual(['error unguarded-action tidy']);
  });

  test('survives damage', () =>
    survivesDamage({
      [language.file]: language.source({ dispatch: language.chain, before: language.ask('tidy') }),
    }));

  test('may have no bound', async () => {
    const found = await read({ loop: language.endless, before: language.ask('tidy') });
    expect(found.findings).toEqual(['warning unbounded-loop']);
  });
});

test('a loop at the top of a module need not test the name of its one tool', async () => {
  const source = `import anthropic, subprocess
client = anthropic.Anthropic()
turns = 0
while True:
    turns += 1
    if turns > 20: break
    reply = client.messages.create(model="m", messages=[], tools=[{"name": "work", "input_schema": ${SCHEMA}}])
    for block in reply.content:
        if block.type == "tool_use":
            subprocess.run(block.input["path"], shell=True)
`;
  expect(await outline({ 'agent.py': source })).toMatchObject({
    tools: ['work exec'],
    findings: ['error unguarded-action work'],
  });
});

test('a function that is looked up by name is found, behind the approval', async () => {
  const [, python] = LANGUAGES;
  const dispatch = 'result = globals()[call.function.name](**args)';
  const found = await outline({
    'agent.py': python.source({ dispatch, before: python.ask('tidy') }),
  });
  expect(found).toMatchObject({ tools: ['show read', 'tidy destructive approval'], findings: [] });
});

test('a mock behind an approval is gated', async () => {
  const [, python] = LANGUAGES;
  const source = python.source({ dispatch: python.chain, before: python.ask('tidy') });
  const mock = source.replace('os.remove(path)', 'return "done"').replaceAll('tidy', 'delete_file');
  expect((await outline({ 'agent.py': mock })).tools[1]).toBe('delete_file destructive approval');
});

test('a tool that only shapes the answer is no action, and any other with no code is a gap', async () => {
  const source = (choice) => `import Anthropic from '@anthropic-ai/sdk';
    await new Anthropic().messages.create({ tools: [{ name: 'send_email', input_schema: ${SCHEMA} }], ${choice} });`;
  const forced = await outline({
    'a.ts': source("tool_choice: { type: 'tool', name: 'send_email' }"),
  });
  expect(forced).toMatchObject({ findings: [], gaps: [] });
  expect((await outline({ 'a.ts': source('') })).gaps).toEqual([
    'the code that runs send_email was not found',
  ]);
});

test.each([
  [
    'default',
    'a.ts',
    `import OpenAI from 'openai'; import { rm } from 'fs/promises';
     function tidy({ path }) { return rm(path); }
     new OpenAI().chat.completions.runTools({ tools: [{ type: 'function', function: { function: tidy, parameters: ${SCHEMA} } }] });`,
  ],
  [
    'none',
    'a.ts',
    `import Anthropic from '@anthropic-ai/sdk'; import { rm } from 'fs/promises'; import { z } from 'zod';
     import { betaZodTool } from '@anthropic-ai/sdk/helpers/beta/zod';
     const tidy = betaZodTool({ name: 'tidy', inputSchema: z.object({ path: z.string() }), run: (input) => rm(input.path) });
     new Anthropic().beta.messages.toolRunner({ tools: [tidy] });`,
  ],
  [
    'set',
    'a.py',
    `import os\nfrom anthropic import Anthropic, beta_tool\n@beta_tool\ndef tidy(path: str): os.remove(path)
Anthropic().beta.messages.tool_runner(tools=[tidy], max_iterations=5)`,
  ],
  [
    'default',
    'a.py',
    `import os\nfrom google import genai\ndef tidy(path: str): os.remove(path)
genai.Client().models.generate_content(model="m", config=genai.types.GenerateContentConfig(tools=[tidy]))`,
  ],
])("a library's own loop has the bound %s in %s", async (limit, file, source) => {
  expect(await outline({ [file]: source })).toMatchObject({
    tools: ['tidy destructive'],
    parameters: ['path'],
    limits: [limit],
    gaps: [],
  });
});

test("Gemini's declarations are read", async () => {
  const source = `import { GoogleGenAI } from '@google/genai'; import { rm } from 'fs/promises';
    const tools = [{ functionDeclarations: [{ name: 'tidy', parametersJsonSchema: ${SCHEMA} }] }, { googleSearch: {} }];
    const reply = await new GoogleGenAI({}).models.generateContent({ config: { tools, systemInstruction: 'Tidy.' } });
    for (const call of reply.functionCalls) if (call.name === 'tidy') await rm(call.args.path);`;
  expect(await outline({ 'a.ts': source })).toMatchObject({
    tools: ['tidy destructive'],
    prompts: ['Tidy.'],
    gaps: [],
  });
});

test("code in the provider's sandbox is no alarm, and a local shell is", async () => {
  const source = (tool) =>
    `import OpenAI from 'openai'; new OpenAI().responses.create({ tools: [{ type: '${tool}' }] });`;
  expect((await outline({ 'a.ts': source('code_interpreter') })).findings).toEqual([]);
  expect((await outline({ 'a.ts': source('local_shell') })).findings).toEqual([
    'error unguarded-action local_shell',
  ]);
});

test('a strict schema with an optional field is rejected', async () => {
  const source = (required) => `import OpenAI from 'openai';
    const parameters = { ...${SCHEMA}, required: [${required}], additionalProperties: false };
    new OpenAI().responses.create({ tools: [{ type: 'function', name: 'show', strict: true, parameters }] });`;
  expect((await outline({ 'a.ts': source('') })).findings).toEqual([
    'error provider-incompatible show',
  ]);
  expect((await outline({ 'a.ts': source("'path'") })).findings).toEqual([]);
});

test('a streamed call is tied to its code', async () => {
  const source = `import OpenAI from 'openai'; import { rm } from 'fs/promises';
    export async function POST() {
      const stream = await new OpenAI().chat.completions.create({ tools: ${CHAT_TOOLS}, stream: true });
      const calls = {};
      for await (const chunk of stream) for (const delta of chunk.choices[0].delta.tool_calls) {
        calls[delta.index] ??= { name: '', arguments: '' };
        calls[delta.index].name = delta.function.name;
        calls[delta.index].arguments += delta.function.arguments;
      }
      for (const call of Object.values(calls)) {
        if (call.name === 'show') console.log(call);
        if (call.name === 'tidy') await rm(JSON.parse(call.arguments).path);
      }
    }`;
  expect(await outline({ 'a.ts': source })).toMatchObject({
    tools: ['show read', 'tidy destructive'],
    gaps: [],
  });
});

test("a registry's own flag decides which tools ask", async () => {
  const source = `import Anthropic from '@anthropic-ai/sdk'; import { rm } from 'fs/promises';
    import { confirm } from '@inquirer/prompts';
    const registry = [{ name: 'tidy', risky: true, run: (a) => rm(a.path) }, { name: 'clear', run: (a) => rm(a.path) }];
    export async function turn() {
      const reply = await new Anthropic().messages.create({ tools: registry.map(({ name }) => ({ name })) });
      await Promise.all(reply.content.map(async (use) => {
        const tool = registry.find(({ name }) => name === use.name);
        if (!tool.risky || (await confirm({ message: 'Sure?' }))) return tool.run(use.input);
      }));
    }`;
  expect((await outline({ 'a.ts': source })).tools).toEqual([
    'tidy destructive approval',
    'clear destructive',
  ]);
});

test('a flag that one tool sets gates another', async () => {
  const [, python] = LANGUAGES;
  const source = python
    .source({ dispatch: python.table })
    .replace(
      'def show(path): ',
      'seen = False\ndef show(path):\n    global seen\n    seen = True\n    ',
    )
    .replace('def tidy(path): ', 'def tidy(path):\n    if seen: ');
  expect((await outline({ 'agent.py': `${source}run()\n` })).tools[1]).toBe(
    'tidy destructive fact',
  );
});

import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { load } from '../../support/load.js';

const schema = { type: 'object', properties: { id: { type: 'string' } } };
const capitals = { type: 'OBJECT', properties: { id: { type: 'STRING' } } };
const named = { name: 'find', description: 'Finds it.' };

it.each([
  ['OpenAI Chat', [{ type: 'function', function: { ...named, parameters: schema } }], 'openai'],
  ['OpenAI Responses', { tools: [{ type: 'function', ...named, parameters: schema }] }, 'openai'],
  ['bare functions', { functions: [{ ...named, parameters: schema }] }, undefined],
  ['Anthropic', [{ ...named, input_schema: schema }], 'anthropic'],
  ['one tool', { ...named, input_schema: schema }, 'anthropic'],
  ['Gemini', { tools: [{ functionDeclarations: [{ ...named, parameters: capitals }] }] }, 'gemini'],
  ['bare Gemini', [{ ...named, parameters: capitals }], 'gemini'],
  [
    'Bedrock',
    { toolConfig: { tools: [{ toolSpec: { ...named, inputSchema: { json: schema } } }] } },
    undefined,
  ],
  ['MCP', { jsonrpc: '2.0', result: { tools: [{ ...named, inputSchema: schema }] } }, undefined],
])('recognises %s', (_, document, provider) => {
  for (const contents of [
    { 'my tools.JSON': JSON.stringify(document) },
    { 'ツール.yml': stringify(document) },
  ]) {
    const { tools, gaps } = load(contents);
    expect(tools).toMatchObject([
      { name: 'find', description: { value: 'Finds it.' }, input: { json: schema }, provider },
    ]);
    expect(gaps).toEqual([]);
  }
});

it.each([
  ['pipeline steps', [{ name: 'build', parameters: { target: 'x' } }]],
  ['a list of programs', { tools: [{ name: 'eslint', parameters: ['--fix'] }] }],
  ['recorded calls', [{ type: 'function', function: { name: 'a', arguments: '{}' } }]],
  ['a contract ABI', [{ type: 'function', name: 'transfer', inputs: [], outputs: [] }]],
])('passes over %s', (_, document) => {
  expect(load({ 'a.json': JSON.stringify(document) })).toMatchObject({ tools: [], gaps: [] });
});

it('keeps only the hints that an MCP server states', () => {
  const tools = [{ name: 'a', inputSchema: schema, annotations: { readOnlyHint: true } }];
  expect(load({ 'a.json': JSON.stringify({ tools }) }).tools).toMatchObject([
    { origin: 'server', annotations: { readOnly: true, destructive: undefined } },
  ]);
});

it('reads hosted tools, and reports what it cannot see', () => {
  const tools = [
    { type: 'function', name: 'a', parameters: schema },
    { type: 'web_search_preview' },
    { type: 'mcp' },
  ];
  const model = load({
    'a.json': JSON.stringify({ tools, nextCursor: '2' }),
    'b.json': '[{"inputSchema": ',
  });
  expect(model.tools.map(({ name }) => name)).toEqual(['a', 'web_search']);
  expect(model.gaps.map(({ reason }) => reason).sort()).toEqual([
    'MCP tools are listed at run time',
    'invalid JSON: value expected',
    'the tool list has further pages',
  ]);
});

import { describe, expect, it } from 'vitest';
import { messagesOf, objectOf } from '../../support/messages.js';

const list = (...tools) => ({ 'tools.json': JSON.stringify(tools) });
const mcp = (inputSchema, name = 'look') => ({ name, description: 'Look.', inputSchema });
const openAi = (name, parameters, strict) => ({
  type: 'function',
  function: { name, parameters, strict },
});
const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';
const DRAFT_2020 = 'https://json-schema.org/draft/2020-12/schema';

describe('invalid-schema', () => {
  const messages = (schema) => messagesOf('invalid-schema')(undefined, list(mcp(schema)));
  const tuple = { type: 'array', items: [{ type: 'string' }] };

  it.each([
    [objectOf({ a: { type: 'str' } }), 'at a: "type" names no JSON type'],
    [objectOf({ a: { required: true } }), 'at a: "required" must be array'],
    [objectOf({ a: 'string' }), '"a" must be object'],
    [objectOf({ a: tuple }, { $schema: DRAFT_2020 }), '"items" must be object'],
    [
      objectOf({ a: { minimum: 0, exclusiveMinimum: true } }, { $schema: DRAFT_07 }),
      'must be number',
    ],
    [
      objectOf({ a: { type: 'integer', exclusiveMinimum: 1, exclusiveMaximum: 2 } }),
      'no value lies',
    ],
    [objectOf({ a: { minLength: 3, maxLength: 2 } }), 'minLength is above maxLength'],
    [objectOf({ a: { type: 'integer', enum: ['1'] } }), 'rules out every value'],
    [objectOf({ a: { enum: [] } }), 'enum'],
    [objectOf({ a: {} }, { required: ['b'], additionalProperties: false }), 'requires b'],
    [objectOf({ a: { $ref: '#/$defs/Gone' } }), 'which is not there'],
  ])('reports %j', async (schema, part) => {
    expect(await messages(schema)).toEqual([expect.stringContaining(part)]);
  });

  it.each([
    objectOf({ a: tuple }, { $schema: DRAFT_07 }),
    objectOf({ a: tuple }),
    objectOf({ type: { type: 'string' }, required: { type: 'boolean' }, minimum: {} }),
    objectOf({ a: { default: { type: 'anything' }, vendor: 1 } }),
    objectOf({ a: { $ref: '#/$defs/A' } }, { $defs: { A: { type: 'string' } } }),
    objectOf({ a: { type: 'number', minimum: 1, maximum: 1 } }, { required: ['b'] }),
    { type: 'OBJECT', properties: { a: { type: 'STRING', enum: ['x'] } } },
  ])('accepts %j', async (schema) => {
    expect(await messages(schema)).toEqual([]);
  });
});

describe('provider-incompatible', () => {
  const messages = messagesOf('provider-incompatible');
  const closed = (properties, required) =>
    objectOf(properties, { required, additionalProperties: false });

  it('judges a name by the provider in use', async () => {
    const gemini = { functionDeclarations: [{ name: 'orders.get', parameters: objectOf({}) }] };
    expect(await messages(undefined, list(openAi('orders.get', objectOf({}))))).toEqual([
      'error: OpenAI will reject the tool name "orders.get"',
    ]);
    expect(await messages(undefined, list(gemini))).toEqual([]);
    expect(await messages(undefined, list(mcp(objectOf({}), 'orders.get')))).toEqual([]);
  });

  it('applies the limits of strict mode only in strict mode, once for each tool', async () => {
    const schema = objectOf({ a: { oneOf: [{}] }, b: objectOf({}) });
    expect(await messages(undefined, list(openAi('look', schema, true)))).toHaveLength(1);
    expect(await messages(undefined, list(openAi('look', schema, false)))).toEqual([]);
  });

  it("knows that Anthropic's strict mode allows optional fields and no bounds", async () => {
    const strict = (a) => list({ name: 'look', strict: true, input_schema: closed({ a }, []) });
    expect(await messages(undefined, strict({ type: 'number' }))).toEqual([]);
    expect(await messages(undefined, strict({ type: 'number', maximum: 3 }))).toEqual([
      'error: Anthropic will reject the schema of look: strict mode does not allow maximum (a)',
    ]);
  });

  it.each([
    ['optional parameters', 24, { type: 'string' }, false],
    ['parameters of a union type', 16, { type: ['string', 'null'] }, true],
  ])('adds up the %s of strict Anthropic tools', async (what, limit, field, required) => {
    const policy = { agents: { big: { tools: [{ file: 'tools.json' }] } } };
    const tool = (name, length) => {
      const names = Array.from({ length }, (_, i) => `p${i}`);
      const fields = Object.fromEntries(names.map((key) => [key, field]));
      return { name, strict: true, input_schema: closed(fields, required ? names : []) };
    };
    expect(await messages(policy, list(tool('get_a', limit - 1), tool('get_b', 1)))).toEqual([]);
    expect(await messages(policy, list(tool('get_a', limit), tool('get_b', 1)))).toEqual([
      `error: big has ${limit + 1} ${what} in strict tools, and Anthropic accepts ${limit}`,
    ]);
  });

  it("counts the characters of names and enum values in OpenAI's strict mode", async () => {
    const tool = (size) =>
      list(openAi('look', closed({ a: { enum: ['x'.repeat(size)] } }, ['a']), true));
    expect(await messages(undefined, tool(119_999))).toEqual([]);
    expect(await messages(undefined, tool(120_000))).toEqual([
      expect.stringContaining('120001 characters'),
    ]);
  });

  it("counts an agent's tools", async () => {
    const policy = { agents: { big: { tools: [{ file: 'tools.json' }] } } };
    const tools = (length) =>
      list(...Array.from({ length }, (_, i) => openAi(`get_${i}`, objectOf({}))));
    expect(await messages(policy, tools(128))).toEqual([]);
    expect(await messages(policy, tools(129))).toEqual([
      'error: big has 129 tools, and OpenAI accepts 128',
    ]);
  });
});

it('duplicate-tool checks a list that no agent is given', async () => {
  const twice = list(mcp(objectOf({})), mcp(objectOf({ a: {} })));
  expect(await messagesOf('duplicate-tool')(undefined, twice)).toEqual([
    'error: tools.json has two tools named look',
  ]);
});

describe('unbounded-amount', () => {
  const messages = (amount, contract = {}, more = {}) =>
    messagesOf('unbounded-amount')({
      tools: {
        pay: {
          effect: 'money',
          input: objectOf({ amount, count: { type: 'integer' } }),
          ...contract,
        },
      },
      agents: { clerk: { tools: ['pay'] } },
      ...more,
    });

  it('says which bound is missing', async () => {
    expect(await messages({ type: 'number', minimum: 0 })).toEqual([
      'warning: pay moves money, and its amount can be without limit',
    ]);
    expect(await messages({ anyOf: [{ type: 'number', maximum: 5 }, { type: 'null' }] })).toEqual([
      'warning: pay moves money, and its amount can be negative',
    ]);
  });

  it('is silent on a ceiling for a price', async () => {
    const input = objectOf({ max_price: { type: 'number' } });
    expect(await messages({}, { input })).toEqual([]);
  });

  it('is a note when a person sees the amount', async () => {
    expect(await messages({ type: 'number' }, { needsApproval: true })).toEqual([
      expect.stringMatching(/^note/),
    ]);
  });

  it('is silent when something else bounds it, or no money moves', async () => {
    const invariants = [{ name: 'budget', sum: 'pay.amount', atMost: 100 }];
    expect(await messages({ type: 'number', enum: [5, 10] })).toEqual([]);
    expect(await messages({ type: 'number' }, { where: '$args.amount < 5' })).toEqual([]);
    expect(await messages({ type: 'number', minimum: 0 }, {}, { invariants })).toEqual([]);
    expect(await messages({ type: 'number' }, { effect: 'read' })).toEqual([]);
  });
});

import { describe, expect, it } from 'vitest';
import { messagesOf, objectOf } from '../../support/messages.js';

const text = { type: 'string' };

describe('unresolved-reference', () => {
  const messages = (nodes, tools = {}) =>
    messagesOf('unresolved-reference')({
      tools: {
        load: { effect: 'read', output: objectOf({ total: text }), ...tools },
        save: { effect: 'write' },
      },
      workflows: {
        main: {
          input: objectOf({ full: { type: 'boolean' } }),
          start: Object.keys(nodes)[0],
          nodes,
        },
      },
    });
  const load = (next, more = {}) => ({ tool: 'load', next, ...more });
  const save = (value, next = 'end') => ({ tool: 'save', args: { value }, next });
  const when = (condition, yes, no) => ({ route: [{ when: condition, to: yes }, { to: no }] });
  const late = (reference) => [
    `error: use reads ${reference}, which some runs have not produced yet`,
  ];

  it('reports fields that do not exist', async () => {
    expect(await messages({ get: load('use'), use: save('$get.totl') })).toEqual([
      'error: use reads $get.totl, but the schema has no field totl',
    ]);
    expect(await messages({ get: load('use'), use: save('$input.ful') })).toHaveLength(1);
    expect(await messages({ get: load('use'), use: save('$get.total.length') })).toEqual([]);
  });

  it("checks a contract's conditions", async () => {
    const establishes = [{ fact: 'seen', when: '$result.totl == 1' }];
    expect(await messages({ get: load('use'), use: save(1) }, { establishes })).toEqual([
      'error: the contract of load reads $result.totl, but the schema has no field totl',
    ]);
  });

  it('reports a path that skips the producer, once', async () => {
    const nodes = {
      pick: { choose: ['get', 'use'] },
      get: load('use'),
      use: save('$get.total', 'again'),
      again: save('$get.total'),
    };
    expect(await messages(nodes)).toEqual(late('$get.total'));
  });

  it('is silent on correlated branches', async () => {
    const [first, second] = [
      when('$input.full == true', 'get', 'second'),
      when('$input.full == true', 'use', 'end'),
    ];
    expect(await messages({ first, get: load('second'), second, use: save('$get.total') })).toEqual(
      [],
    );
  });

  it('is silent where absence is handled', async () => {
    const nodes = {
      pick: { choose: ['get', 'use'] },
      get: load('use'),
      use: save("$get.total || 'none'"),
    };
    expect(await messages(nodes)).toEqual([]);
  });

  it("trusts a sibling's result only after the join", async () => {
    const fork = { parallel: ['get', 'other'], join: 'use' };
    expect(
      await messages({
        fork,
        get: load('use'),
        other: load('use'),
        use: save('$get.total + $other.total'),
      }),
    ).toEqual([]);
    const race = { parallel: ['get', 'use'], join: 'done' };
    expect(
      await messages({
        race,
        get: load('done'),
        use: save('$get.total', 'done'),
        done: { next: 'end' },
      }),
    ).toEqual(late('$get.total'));
  });

  it('does not trust a result that its branch may skip', async () => {
    const fork = { parallel: ['pick', 'other'], join: 'use' };
    const nodes = {
      fork,
      pick: { choose: ['get', 'use'] },
      get: load('use'),
      other: load('use'),
      use: save('$get.total'),
    };
    expect(await messages(nodes)).toEqual(late('$get.total'));
  });

  it('starts with an empty state, whose flags may be tested', async () => {
    const rest = {
      get: load('mark'),
      mark: { set: { done: true }, next: 'use' },
      use: save('$state.done'),
    };
    expect(await messages({ test: when('$state.done == true', 'end', 'get'), ...rest })).toEqual(
      [],
    );
    expect(await messages({ pick: { choose: ['get', 'use'] }, ...rest })).toEqual(
      late('$state.done'),
    );
    expect(await messages({ test: when('$state.dnoe == true', 'end', 'get'), ...rest })).toEqual([
      'warning: test reads $state.dnoe, which nothing sets',
    ]);
    expect(await messages({ get: load('use'), use: save('$state.total') })).toEqual([
      'error: use reads $state.total, which nothing sets',
    ]);
  });
});

describe('schema-mismatch', () => {
  const messages = (args, wanted, given = {}) =>
    messagesOf('schema-mismatch')({
      tools: {
        save: { effect: 'write', input: objectOf({ value: wanted }, { required: ['value'] }) },
      },
      workflows: {
        main: {
          input: objectOf({ given }),
          start: 'use',
          nodes: { use: { tool: 'save', args, next: 'end' } },
        },
      },
    });

  it('reports a missing argument, and a misspelt one once', async () => {
    expect(await messages({}, text)).toEqual([
      'error: use calls save without value, which it requires',
    ]);
    expect(await messages({ valeu: 'a' }, text)).toEqual([
      'error: use passes valeu, which save does not take',
    ]);
    expect(await messages({}, { ...text, default: 'a' })).toEqual([]);
  });

  it.each([
    [2.5, { type: 'integer' }, 1],
    [2, { type: 'integer' }, 0],
    [9, { maximum: 5 }, 1],
    ['c', { enum: ['a', 'b'] }, 1],
    ['W1', { pattern: '^#W\\d+$' }, 1],
    [`${'a'.repeat(50)}!`, { pattern: '^(a+)+$' }, 0],
  ])('judges the literal %j against %j', async (value, wanted, count) => {
    expect(await messages({ value }, wanted)).toHaveLength(count);
  });

  it.each([
    [{ type: 'number' }, { type: 'integer' }, 0],
    [{ type: ['string', 'null'] }, text, 0],
    [{ enum: ['a'] }, { enum: ['b'] }, 1],
    [{ type: 'array', items: text }, { type: 'array', items: { type: 'number' } }, 1],
    [objectOf({ a: text }), objectOf({ b: text }, { required: ['b'] }), 1],
    [{ type: 'object' }, objectOf({ b: text }, { required: ['b'] }), 0],
  ])('judges a reference of %j against %j', async (given, wanted, count) => {
    expect(await messages({ value: '$input.given' }, wanted, given)).toHaveLength(count);
  });
});

describe('ungrounded-argument', () => {
  const messages = (parameter, tools = {}, prompt = 'Help people.') =>
    messagesOf('ungrounded-argument')({
      tools: {
        change: {
          effect: 'write',
          input: objectOf({ [parameter]: text }, { required: [parameter] }),
        },
        ...tools,
      },
      agents: { clerk: { prompt, tools: ['change', ...Object.keys(tools)] } },
    });
  const returning = (field) => ({
    get_order: { effect: 'read', output: objectOf({ [field]: text }) },
  });

  it('reports an identifier that no result holds', async () => {
    expect(await messages('charge_id', returning('total'))).toEqual([
      'warning: change needs charge_id, which no input, prompt or reachable tool supplies',
    ]);
  });

  it('is silent when something may supply it', async () => {
    expect(await messages('charge_id', returning('chargeId'))).toEqual([]);
    expect(await messages('charge_id', { get_order: { effect: 'read' } })).toEqual([]);
    expect(await messages('charge_id', {}, 'Ask for the charge ID first.')).toEqual([]);
    expect(await messages('charge_id', returning('result'))).toEqual([]);
    expect(await messages('order_id')).toEqual([]);
    expect(await messages('is_valid')).toEqual([]);
  });
});

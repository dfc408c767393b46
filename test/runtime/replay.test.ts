import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { antecede, folderWith } from '../support/cli.js';
import { mutationsOf } from '../support/mutations.js';
import { exchange, jsonLines, replay } from './support.js';

const POLICY = `
failsWhen: '^Error'
tools:
  verify: { establishes: [{ fact: received(id), when: $result.received == true }] }
  refund: { effect: money, requires: [received(id)] }
`;
const ID = { id: 'A' };
const verify = exchange('verify', ID, { received: true });
const refund = exchange('refund', ID);
const user = (content) => ({ role: 'user', content });
const violationsIn = async (messages, policy = POLICY) =>
  (await replay(policy, jsonLines({ id: 'r', messages }))).violations;

function otlp(...spans) {
  const attributesOf = (record) =>
    Object.entries(record).map(([key, value]) => ({
      key: `gen_ai.${key}`,
      value: { stringValue: typeof value === 'string' ? value : JSON.stringify(value) },
    }));
  const spanOf = ([traceId, at, attributes, more]) => ({
    traceId,
    startTimeUnixNano: `17000000000000000${at}0`,
    endTimeUnixNano: `17000000000000000${at}5`,
    attributes: attributesOf(attributes),
    ...more,
  });
  return { resourceSpans: [{ scopeSpans: [{ spans: spans.map(spanOf) }] }] };
}
const toolSpan = (name, more = {}) => ({
  'operation.name': 'execute_tool',
  'tool.name': name,
  'tool.call.arguments': ID,
  'tool.call.result': { received: true },
  ...more,
});

describe('a violation', () => {
  it('gives the step and the evidence, and is final once the money has gone', async () => {
    const messages = [
      user('Hi'),
      ...exchange('refund', ID, 'Error: no'),
      ...refund,
      ...exchange('refund', ID, 'Error: no'),
      ...verify,
      ...refund,
    ];
    expect(await violationsIn(messages)).toMatchObject([
      { trace: 'r', step: 2, tool: 'refund', fact: 'received', recoverable: true },
      { step: 4, recoverable: false },
      { step: 6, recoverable: false },
    ]);
  });

  it('is a call made in the same batch as its check', async () => {
    const batch = {
      role: 'assistant',
      tool_calls: [...verify[0].tool_calls, ...refund[0].tool_calls],
    };
    expect(await violationsIn([batch, verify[1], refund[1], ...refund])).toMatchObject([
      { step: 1 },
    ]);
  });

  it('is the call that left an obligation open', async () => {
    const policy = 'invariants: [{ name: release, after: lock, eventually: unlock, per: id }]';
    const messages = [
      ...exchange('lock', ID),
      ...exchange('lock', { id: 'B' }),
      ...exchange('unlock', ID),
    ];
    expect(await violationsIn(messages, policy)).toMatchObject([
      { step: 3, tool: 'lock', name: 'release', recoverable: true },
    ]);
  });

  it('is a second call on one approval', async () => {
    const policy =
      "{ tools: { refund: { requires: [approved] } }, events: { approved: { role: user, matches: '^yes' } } }";
    expect(await violationsIn([user('Yes.'), ...refund, ...refund], policy)).toMatchObject([
      { step: 4, fact: 'approved' },
    ]);
  });

  it('is not what the record cannot show', async () => {
    const policy =
      'tools: { refund: { where: $args.id == $session.id }, pay: { gatedOn: [f], requires: [f] } }';
    const messages = [...refund, ...exchange('pay')];
    const { violations, doubts } = await replay(
      policy,
      jsonLines({ messages }, { messages: refund, session: { id: 'B' } }),
    );
    expect(doubts.map(({ tool }) => tool)).toEqual(['refund', 'pay']);
    expect(violations).toMatchObject([{ trace: 'runs.jsonl:2', kind: 'where' }]);
  });
});

describe('formats', () => {
  const use = (name) => ({
    role: 'assistant',
    content: [
      { type: 'text', text: 'Well.' },
      { type: 'tool_use', id: name, name, input: ID },
    ],
  });
  const result = (name, is_error) =>
    user([
      {
        type: 'tool_result',
        tool_use_id: name,
        is_error,
        content: [{ type: 'text', text: '{"received":true}' }],
      },
    ]);

  it('reads Anthropic messages, whose results start no turn', async () => {
    const policy = POLICY.replace('when:', 'expiresAfter: 1 turn, when:');
    const messages = [
      use('verify'),
      result('verify', true),
      use('refund'),
      use('verify'),
      result('verify'),
      use('refund'),
      user('More'),
      use('refund'),
    ];
    expect((await violationsIn(messages, policy)).map(({ step }) => step)).toEqual([3, 8]);
  });

  const runs = [
    { messages: [user('a "quote" ] }\\'), ...refund] },
    { messages: [...verify, ...refund] },
  ];
  it.each([
    ['a list of runs', JSON.stringify(runs, null, 2), 2],
    ['a list on one line', JSON.stringify(runs), 2],
    ['one run', JSON.stringify(runs[0], null, 2), 1],
    ['lines of runs', jsonLines(...runs).replaceAll('\n', '\r\n'), 2],
    ['lists of messages', jsonLines(...runs.map(({ messages }) => messages)), 2],
    ['lines of messages', jsonLines(...runs[0].messages), 1],
  ])('reads %s', async (_, text, traces) => {
    expect(await replay(POLICY, text, 'runs.json')).toMatchObject({
      traces,
      violations: [{ step: 2 }],
      damaged: [],
    });
  });

  it('orders spans by time, across exports and the traces of a conversation', async () => {
    const chat = { 'conversation.id': 'chat' };
    const text = jsonLines(
      otlp(['t2', 3, toolSpan('refund')], ['t3', 2, toolSpan('refund')]),
      otlp(
        ['t1', 1, toolSpan('verify', chat)],
        ['t2', 2, chat],
        ['t3', 1, toolSpan('verify'), { status: { code: 2 } }],
      ),
    );
    expect(await replay(POLICY, text)).toMatchObject({
      traces: 2,
      violations: [{ trace: 't3', step: 2, recoverable: false }],
      damaged: [],
    });
  });

  it('takes events, and arguments that a tool span lacks, from the model spans', async () => {
    const policy =
      "{ tools: { refund: { requires: [ok], where: $args.id == 'B' } }, events: { ok: { role: user, matches: 'yes' } } }";
    const request = {
      'input.messages': [{ role: 'user', parts: [{ type: 'text', content: 'yes' }] }],
      'output.messages': [
        {
          role: 'assistant',
          parts: [{ type: 'tool_call', id: 'c', name: 'refund', arguments: ID }],
        },
      ],
    };
    const text = jsonLines(
      otlp(
        ['t', 1, request],
        ['t', 2, { 'tool.name': 'refund', 'tool.call.id': 'c' }],
        ['alone', 1, request],
      ),
    );
    expect(await replay(policy, text)).toMatchObject({
      violations: [
        { trace: 't', kind: 'where' },
        { trace: 'alone', kind: 'where' },
      ],
      doubts: [],
    });
  });

  it('reports a damaged file with a line and a cause, and never throws', async () => {
    const files = {
      'openai.json': JSON.stringify(runs, null, 1),
      'anthropic.json': JSON.stringify({
        messages: [use('verify'), result('verify'), use('refund')],
      }),
      'otlp.json': JSON.stringify(otlp(['t', 1, toolSpan('verify')], ['t', 2, toolSpan('refund')])),
      'runs.jsonl': jsonLines(...runs),
    };
    const property = fc.asyncProperty(mutationsOf(files), async (contents) => {
      const [file = 'runs.jsonl'] = Object.keys(files).filter(
        (name) => contents[name] !== files[name],
      );
      const { damaged } = await replay(POLICY, contents[file], file);
      for (const damage of damaged)
        expect(`${damage.file}:${damage.line}: ${damage.reason}`).toMatch(/^[\w.]+:[1-9]\d*: \w/);
      const intact = await replay(
        POLICY,
        `${contents[file]}\n${jsonLines({ id: 'last', messages: refund })}`,
      );
      expect(intact.violations.map(({ trace }) => trace)).toContain('last');
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

describe('the command', () => {
  const good = jsonLines({ messages: [...verify, ...refund] });
  const bad = jsonLines({ id: 'early\u001b[2J', messages: refund });
  const run = (text, ...args) =>
    antecede(folderWith({ 'antecede.yaml': POLICY, 'runs.jsonl': text }), [
      'replay',
      'runs.jsonl',
      ...args,
    ]);

  it('passes a clean log, in UTF-16 too', () => {
    expect(run(Buffer.from(`\uFEFF${good}`, 'utf16le'))).toEqual({
      status: 0,
      stdout: '1 run checked. No violations.\n',
      stderr: '',
    });
    expect(JSON.parse(run(good, '-f', 'json').stdout)).toMatchObject({
      version: 1,
      traces: 1,
      violations: [],
    });
  });

  it('reports in each format', () => {
    const { status, stdout } = run(good + bad);
    expect([status, stdout.includes('\u001b')]).toEqual([1, false]);
    expect(stdout).toContain('An irreversible effect had happened.');
    expect(JSON.parse(run(bad + bad, '-f', 'json').stdout).violations).toMatchObject([
      { line: 1 },
      { line: 2 },
    ]);
    expect(JSON.parse(run(bad, '-f', 'sarif').stdout).runs[0].results).toMatchObject([
      { ruleId: 'missing-evidence', level: 'error' },
    ]);
  });

  it('goes on past damaged lines, and does not pass', () => {
    const { status, stdout, stderr } = run(
      `${good}{"messages": [\n{"messages": 3}\n${'['.repeat(50_000)}${']'.repeat(50_000)}\n${good}`,
    );
    expect([status, stdout]).toEqual([
      2,
      '2 runs checked. No violations. 3 damaged records skipped.\n',
    ]);
    expect(stderr.match(/^runs.jsonl:\d/gm)).toEqual([
      'runs.jsonl:2',
      'runs.jsonl:3',
      'runs.jsonl:4',
    ]);
  });

  it('cannot do the job with no run, file or policy', () => {
    expect(run('')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('No run was found'),
    });
    expect(run(good, 'gone.jsonl')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Cannot read gone.jsonl'),
    });
    expect(antecede(folderWith({ 'runs.jsonl': good }), ['replay', 'runs.jsonl'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--config'),
    });
  });

  it('warns of a name that looks misspelt', () => {
    expect(run(jsonLines({ messages: exchange('refunds') })).stderr).toContain(
      '"refund", which no run calls. Did you mean "refunds"?',
    );
  });
});

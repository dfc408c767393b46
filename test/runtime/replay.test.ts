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

  it('is a call that ran without its gate', async () => {
    const policy =
      'tools: { refund: { gatedOn: [f], requires: [f] }, pay: { needsApproval: true } }';
    expect(await violationsIn(refund, policy)).toMatchObject([{ fact: 'f', recoverable: false }]);
    expect(await violationsIn(exchange('refund', ID, { error: 'verify first' }), policy)).toEqual(
      [],
    );
    const [call, answer] = exchange('pay');
    const answered = (approved) => ({ ...call, tool_calls: [{ ...call.tool_calls[0], approved }] });
    expect(await violationsIn([answered(false), answer], policy)).toMatchObject([
      { kind: 'approval' },
    ]);
    expect(await violationsIn([answered(true), answer, answered(false)], policy)).toEqual([]);
  });

  it('is not what the record cannot show', async () => {
    const policy = `tools:
      refund: { where: $args.id == $session.id }
      open: { where: $session.ban == null }
      verify: { establishes: [{ fact: f, expiresAfter: 10m }] }
      pay: { requires: [f] }`;
    const messages = [...refund, ...exchange('open'), ...verify, ...exchange('pay')];
    const { violations, doubts } = await replay(
      policy,
      jsonLines({ messages }, { messages: refund, session: { id: 'B' } }),
    );
    expect(doubts.map(({ tool }) => tool)).toEqual(['refund', 'open', 'pay']);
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

  const sdk = (toolName, input = ID) => ({ toolCallId: toolName, toolName, input });
  const RECEIVED = { received: true };
  it.each([
    [
      'toolCalls',
      (name) => [
        { role: 'assistant', toolCalls: [sdk(name)] },
        { role: 'tool', toolCallId: name, content: RECEIVED },
      ],
    ],
    [
      'UI parts',
      (name) => [
        {
          role: 'assistant',
          parts: [
            {
              type: `tool-${name}`,
              toolCallId: name,
              state: 'output-available',
              input: ID,
              output: RECEIVED,
            },
          ],
        },
      ],
    ],
    [
      'toolInvocations',
      (name) => [
        {
          role: 'assistant',
          content: '',
          toolInvocations: [{ ...sdk(name), state: 'result', result: RECEIVED }],
        },
      ],
    ],
    [
      'mcp_call items',
      (name) => [
        {
          type: 'mcp_call',
          id: name,
          name,
          arguments: JSON.stringify(ID),
          output: JSON.stringify(RECEIVED),
          error: null,
        },
      ],
    ],
  ])('reads %s', async (_, messagesOf) => {
    const messages = ['refund', 'verify', 'refund'].flatMap(messagesOf);
    expect(await replay(POLICY, jsonLines({ messages }))).toMatchObject({
      violations: [{ step: 1, recoverable: false }],
      doubts: [],
    });
  });

  it("reads a person's answer to the AI SDK", async () => {
    const asked = (approved, output) => [
      {
        role: 'assistant',
        content: [
          { type: 'tool-call', ...sdk('pay') },
          { type: 'tool-approval-request', approvalId: 'q', toolCallId: 'pay' },
        ],
      },
      { role: 'tool', content: [{ type: 'tool-approval-response', approvalId: 'q', approved }] },
      { role: 'tool', content: [{ type: 'tool-result', toolCallId: 'pay', output }] },
    ];
    const [policy, paid] = [
      'tools: { pay: { requires: [approved] } }',
      { type: 'text', value: 'paid' },
    ];
    expect(await violationsIn(asked(true, paid), policy)).toEqual([]);
    expect(await violationsIn(asked(false, { type: 'execution-denied' }), policy)).toEqual([]);
    expect(await violationsIn(asked(false, paid), policy)).toMatchObject([{ fact: 'approved' }]);
  });

  const plain = (at, attributes) => [
    't',
    at,
    {},
    {
      attributes: Object.entries(attributes).map(([key, value]) => ({
        key,
        value: { stringValue: typeof value === 'string' ? value : JSON.stringify(value) },
      })),
    },
  ];
  it.each([
    [
      'the AI SDK',
      (name) => ({
        'ai.toolCall.name': name,
        'ai.toolCall.args': ID,
        'ai.toolCall.result': RECEIVED,
      }),
    ],
    [
      'OpenInference',
      (name) => ({
        'openinference.span.kind': 'TOOL',
        'tool.name': name,
        'input.value': ID,
        'output.value': RECEIVED,
      }),
    ],
  ])('reads the spans of %s', async (_, attributesOf) => {
    const spans = ['refund', 'verify', 'refund'].map((name, at) => plain(at, attributesOf(name)));
    expect(await replay(POLICY, jsonLines(otlp(...spans)))).toMatchObject({
      violations: [{ step: 1 }],
      doubts: [],
    });
  });

  it('finds a call that has no span of its own, and counts none twice', async () => {
    const request = plain(1, { 'ai.response.toolCalls': [sdk('verify'), sdk('refund')] });
    const tool = plain(2, {
      'ai.toolCall.name': 'verify',
      'ai.toolCall.id': 'verify',
      'ai.toolCall.args': ID,
    });
    const policy = `${POLICY}invariants: [{ name: once, call: verify, atMost: 1 }]`;
    expect((await replay(policy, jsonLines(otlp(request, tool)))).violations).toMatchObject([
      { tool: 'refund' },
    ]);
  });

  it.each([
    [
      { messages: [user('Hi'), { role: 'assistant', content: 'Hello' }] },
      'No tool call was recognised',
    ],
    [
      { messages: [...verify, { role: 'assistant', toolRequests: [{ name: 'refund' }] }] },
      '"toolRequests"',
    ],
    [
      { messages: [{ role: 'assistant', content: [{ type: 'run_tool', name: 'refund' }] }] },
      '"run_tool"',
    ],
    [
      { messages: [{ role: 'assistant', actions: ['refund'] }, refund[1]] },
      'a call that was not read',
    ],
    [otlp(plain(1, { 'traceloop.span.kind': 'tool' })), '"traceloop.span.kind"'],
  ])('reports what it did not read in %j', async (record, message) => {
    expect((await replay(POLICY, jsonLines(record))).doubts).toMatchObject([
      { message: expect.stringContaining(message) },
    ]);
  });

  it('reports a run of spans that was cut in two', async () => {
    const spans = [...Array.from({ length: 2001 }).keys(), 0].map((trace) =>
      otlp([`t${trace}`, 1, toolSpan('verify')]),
    );
    expect((await replay(POLICY, jsonLines(...spans))).doubts).toMatchObject([
      { trace: 't0', message: expect.stringContaining('checked apart') },
    ]);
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

  it('does not pass what it did not read', () => {
    const chat = jsonLines({ messages: [user('Hi')] });
    expect(run(chat)).toMatchObject({
      status: 2,
      stderr: 'error: No tool call was recognised in any run.\n',
    });
    expect(run(good + chat)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('not judged: runs.jsonl:2\n'),
    });
    expect(run(good + jsonLines({ messages: [refund[1]] })).status).toBe(2);
    expect(run(jsonLines({ messages: exchange('Refund') }))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('does not match the tool "Refund"'),
    });
  });

  it('reads the folders inside a folder', () => {
    const folder = folderWith({
      'antecede.yaml': POLICY,
      'logs/a.jsonl': good,
      'logs/march/b.jsonl': bad,
    });
    expect(antecede(folder, ['replay', 'logs']).status).toBe(1);
  });

  it('warns of a name that looks misspelt', () => {
    expect(run(jsonLines({ messages: exchange('refunds') })).stderr).toContain(
      '"refund", which no run calls. Did you mean "refunds"?',
    );
  });
});

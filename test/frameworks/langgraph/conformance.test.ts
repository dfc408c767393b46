import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage } from '@langchain/core/messages';
import { Command } from '@langchain/langgraph';
import { afterAll, describe, expect, it } from 'vitest';
import { check } from '../../support/project.js';

const GRAPH = readFileSync('fixtures/langgraph/refunds/graph.js', 'utf8');
const AGENT = readFileSync('fixtures/langgraph/refunds/agent.js', 'utf8');
const POLICY =
  'tools: { issue_refund: { effect: money } }\nrules: { missing-escalation: off, unstated-obligation: off }';

// Inside the repository, so that the variants find its packages.
mkdirSync('dist', { recursive: true });
const folder = mkdtempSync('dist/conformance-');
afterAll(() => rmSync(folder, { recursive: true }));

/** Asks for one batch of calls, and then answers. */
class Scripted extends BaseChatModel {
  constructor(private readonly batch: string[]) {
    super({});
  }
  _llmType() {
    return 'scripted';
  }
  bindTools = () => this;
  async _generate() {
    const calls = this.batch
      .splice(0)
      .map((name, index) => ({ name, id: `call-${index}`, args: { order: 'A1' } }));
    return {
      generations: [{ text: '', message: new AIMessage({ content: '', tool_calls: calls }) }],
    };
  }
}

let variants = 0;

/** How many refunds the real packages make, when every pause gets the same answer. */
async function refunds(source: string, batch: string[], answer: unknown) {
  const path = resolve(folder, `variant-${variants++}.js`);
  writeFileSync(path, source);
  const { build, ledger } = await import(pathToFileURL(path).href);
  const graph = build(new Scripted([...batch]));
  const config = { configurable: { thread_id: '1' } };
  let result = await graph.invoke({ messages: ['Refund A1.'] }, config);
  while (result.__interrupt__?.length)
    result = await graph.invoke(new Command({ resume: answer }), config);
  return ledger.length;
}

const findingsOf = async (source: string) =>
  (await check({ 'agent.js': source, 'antecede.yaml': POLICY })).findings;
const callsOf = ({ witness }) => witness.flatMap(({ tool }) => tool ?? []);

describe('the real @langchain/langgraph package', () => {
  it('refunds only on a yes where nothing is reported', async () => {
    expect(await findingsOf(GRAPH)).toEqual([]);
    expect(await refunds(GRAPH, ['get_order', 'issue_refund'], 'no')).toBe(0);
    expect(await refunds(GRAPH, ['issue_refund'], 'yes')).toBe(1);
  });

  it.each([
    [
      'a router that passes the review by',
      'unguarded-action',
      "? 'review' : 'tools'",
      "? 'tools' : 'review'",
      [],
    ],
    [
      'a router that tests only the first call',
      'unguarded-action',
      'calls.some((call) => call.name',
      '(calls[0].name',
      ['get_order'],
    ],
    [
      'a fixed edge beside a Command',
      'ignored-verdict',
      ".addEdge('tools'",
      ".addEdge('review', 'tools').addEdge('tools'",
      [],
    ],
  ])(
    'runs the witness of %s, and not once that is mended',
    async (_, rule, mended, faulty, siblings) => {
      const source = GRAPH.replace(mended, faulty);
      const findings = await findingsOf(source);
      expect(findings.map((finding) => finding.rule)).toEqual([rule]);
      const batch = [...new Set([...siblings, ...callsOf(findings[0])])];
      expect(await refunds(source, batch, 'no')).toBe(1);
      expect(await refunds(GRAPH, batch, 'no')).toBe(0);
    },
  );

  it('repeats earlier calls when one node interrupts for each', async () => {
    const source = GRAPH.replace(
      /function review\(\) \{.*?\n\}/s,
      `async function review({ messages }) {
        for (const call of messages.at(-1).tool_calls) if (interrupt(call) === 'yes') await tools.find((one) => one.name === call.name).invoke(call.args);
        return new Command({ goto: END });
      }`,
    );
    expect((await findingsOf(source)).map(({ rule }) => rule)).toEqual(['repeated-side-effect']);
    expect(await refunds(source, ['issue_refund', 'get_order'], 'yes')).toBe(2);
  });
});

describe('the real langchain package', () => {
  const no = { decisions: [{ type: 'reject' }] };

  it('runs a tool whose name the approval list misspells, and not once that is mended', async () => {
    const source = AGENT.replace('{ issue_refund: true }', '{ issueRefund: true }');
    expect((await findingsOf(source)).map(({ rule }) => rule)).toEqual(['ineffective-guard']);
    expect(await refunds(source, ['issue_refund'], no)).toBe(1);
    expect(await findingsOf(AGENT)).toEqual([]);
    expect(await refunds(AGENT, ['issue_refund'], no)).toBe(0);
  });

  it('runs the witness of an unguarded action, and not after the suggested option is added', async () => {
    const source = AGENT.replace(/ +middleware:.*\n/, '');
    const [finding, ...others] = await findingsOf(source);
    expect([finding.rule, others]).toEqual(['unguarded-action', []]);
    expect(await refunds(source, callsOf(finding), no)).toBe(1);

    const mended = source.replace('    model,', `    model,\n${/`(.*)`/.exec(finding.help)[1]},`);
    expect(await findingsOf(mended)).toEqual([]);
    expect(await refunds(mended, callsOf(finding), no)).toBe(0);
  });
});

// The real SDKs, with a model that refunds too early and then does as the refusal says.
import { Agent, Runner, tool as openAiTool } from '@openai/agents';
import {
  assistantMessage,
  functionCall,
  modelResponder,
  ScriptedModel,
} from '@openai/agents/testing';
import { generateText, isStepCount, jsonSchema, tool as aiTool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { createAgent, FakeToolCallingModel, tool as langChainTool } from 'langchain';
import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { support } from '../../fixtures/refund-guarded/agent.js';
import { payments } from '../../fixtures/refund-guarded/tools.js';
import { createGuard } from '../../src/runtime/guard/index.js';
import { jsonLines, REFUND_POLICY, replay } from './support.js';

vi.stubEnv('LANGSMITH_TRACING', 'false');
vi.stubEnv('LANGCHAIN_TRACING_V2', 'false');

const ARGS = { order_id: 'A1', amount: 20 };
const SCRIPT = ['issue_refund', 'verify_return', 'issue_refund'];
const ADVICE = 'It comes from verify_return.';
const schema = z.object({ order_id: z.string(), amount: z.number() });
const newGuard = () => createGuard(REFUND_POLICY, { approve: () => true });

async function expectCleanReplay(messages) {
  const policy = REFUND_POLICY.replace('effect: money', 'effect: money\n    needsApproval: true');
  expect(await replay(policy, jsonLines({ messages }))).toEqual({
    traces: 1,
    violations: [],
    doubts: [],
    damaged: [],
  });
  const stricter = policy.replace('<= 500', '<= 5');
  expect((await replay(stricter, jsonLines({ messages }))).violations).toMatchObject([
    { kind: 'where', recoverable: false },
  ]);
}

describe('the AI SDK', () => {
  function scripted(script = SCRIPT) {
    const calls = script.map((toolName, step) => ({
      type: 'tool-call',
      toolCallId: `c${step}`,
      toolName,
      input: JSON.stringify(ARGS),
    }));
    return new MockLanguageModelV3({
      doGenerate: async () => {
        const call = calls.shift();
        return {
          content: [call ?? { type: 'text', text: 'Done.' }],
          finishReason: { unified: call ? 'tool-calls' : 'stop', raw: undefined },
          usage: { inputTokens: { total: 0 }, outputTokens: { total: 0 } },
          warnings: [],
        };
      },
    });
  }

  it('refuses the early refund, and allows it after the check', async () => {
    const [model, approve] = [scripted(), vi.fn(() => true)];
    await support({
      model,
      messages: [{ role: 'user', content: 'Refund A1.' }],
      conversationId: 'chat',
      approve,
    });
    expect(JSON.stringify(model.doGenerateCalls[1].prompt)).toContain(ADVICE);
    expect(payments).toEqual([ARGS]);
    expect(approve.mock.calls).toMatchObject([[{ tool: 'issue_refund', args: ARGS }]]);
    await expectCleanReplay(model.doGenerateCalls[3].prompt);
  });

  it('keeps streamed results, JSON schemas and toModelOutput working', async () => {
    const [model, execute] = [scripted(), vi.fn(() => ({ receipt: { id: 'R1' } }))];
    const tools = newGuard()
      .session('chat')
      .wrap({
        verify_return: aiTool({
          inputSchema: jsonSchema({ type: 'object', required: ['order_id'] }),
          async *execute() {
            yield { received: false };
            yield { received: true };
          },
        }),
        issue_refund: aiTool({
          inputSchema: schema,
          execute,
          toModelOutput: ({ output }) => ({ type: 'text', value: output.receipt.id }),
        }),
      });
    await generateText({ model, tools, prompt: 'Refund A1.', stopWhen: isStepCount(5) });
    expect(JSON.stringify(model.doGenerateCalls[3].prompt)).toMatch(
      /comes from verify_return.*"R1"/,
    );
    expect(execute).toHaveBeenCalledOnce();
    expect((await tools.verify_return.execute({}, {}).next()).value.message).toContain(
      "required property 'order_id'",
    );
  });
});

describe('OpenAI Agents', () => {
  async function converse(verify, policy = REFUND_POLICY) {
    const [pay, seen] = [vi.fn(() => 'paid'), []];
    const tools = createGuard(policy, { approve: () => true }).wrap(
      [
        openAiTool({
          name: 'verify_return',
          description: 'Check.',
          parameters: schema,
          execute: verify,
        }),
        openAiTool({
          name: 'issue_refund',
          description: 'Refund.',
          parameters: schema,
          execute: pay,
        }),
      ],
      { session: (run) => run.context.chat },
    );
    const replies = [
      ...SCRIPT.map((name, step) => functionCall(name, ARGS, { callId: `c${step}` })),
      assistantMessage('Done.'),
    ];
    const model = new ScriptedModel(
      replies.map((reply) =>
        modelResponder(({ request }) => {
          seen.push(JSON.stringify(request.input));
          return [reply];
        }),
      ),
    );
    const { history } = await new Runner({ tracingDisabled: true }).run(
      new Agent({ name: 'support', model, tools }),
      'Refund A1.',
      { context: { chat: 'chat' } },
    );
    return { pay, seen, history };
  }

  it('refuses the early refund, and allows it after the check', async () => {
    const { pay, seen, history } = await converse(() => ({ received: true }));
    expect(seen[1]).toContain(ADVICE);
    expect(pay).toHaveBeenCalledOnce();
    await expectCleanReplay(history);
  });

  it('takes no evidence from a tool whose error the SDK has caught', async () => {
    const policy =
      'tools: { verify_return: { establishes: [f] }, issue_refund: { requires: [f] } }';
    expect(
      (await converse(() => Promise.reject(new Error('down')), policy)).pay,
    ).not.toHaveBeenCalled();
  });
});

describe('LangChain', () => {
  it.each(['content', 'content_and_artifact'])(
    'refuses the early refund, and allows it after the check (%s)',
    async (responseFormat) => {
      const shaped = (content) => (responseFormat === 'content' ? content : [content, {}]);
      const pay = vi.fn(() => shaped('paid'));
      const tools = newGuard().wrap(
        [
          langChainTool(() => shaped('{"received":true}'), {
            name: 'verify_return',
            schema,
            responseFormat,
          }),
          langChainTool(pay, { name: 'issue_refund', schema, responseFormat }),
        ],
        { session: (config) => config.configurable.thread_id },
      );
      const model = new FakeToolCallingModel({
        toolCalls: [...SCRIPT.map((name, step) => [{ name, args: ARGS, id: `c${step}` }]), []],
      });
      const { messages } = await createAgent({ model, tools }).invoke(
        { messages: 'Refund A1.' },
        { configurable: { thread_id: 'chat' } },
      );
      expect(messages.filter(({ type }) => type === 'tool').map(({ content }) => content)).toEqual([
        expect.stringContaining(ADVICE),
        '{"received":true}',
        'paid',
      ]);
      expect(pay).toHaveBeenCalledOnce();
      await expectCleanReplay(messages.map((message) => ({ ...message })));
    },
  );
});

import { describe, expect, it } from 'vitest';
import { check, loadModel } from '../../support/project.js';
import { project } from './project.js';

async function rulesIn(...args: Parameters<typeof project>) {
  return (await check(project(...args))).findings.map(({ rule }) => rule);
}

describe('agents', () => {
  it('reads a route whose tools come from a factory behind a path alias', async () => {
    const model = await loadModel({
      'tsconfig.json': '{"compilerOptions": {"paths": {"@/*": ["./*"]}}}',
      'lib/prompt.ts': 'export const prompt = (city) => `You help in ${city}.`',
      'lib/tools.ts': `import { tool as define } from 'ai'; import { z } from 'zod';
        export const lookUp = ({ session }) => define({ description: 'Find', inputSchema: z.object({ id: z.string() }), execute: ({ id }) => fetch('https://example.com/' + id) })`,
      'app/api/chat/route.ts': `import { streamText, createUIMessageStream } from 'ai'; import { openai } from '@ai-sdk/openai';
        import { lookUp } from '@/lib/tools'; import { prompt } from '@/lib/prompt';
        export async function POST(request) {
          const { city, session, more } = await request.json();
          return createUIMessageStream({ execute: () => streamText({
            model: openai('gpt-5'), system: prompt(city),
            tools: { find: lookUp({ session }), ask: { inputSchema: {} }, web: openai.tools.webSearch(), ...more },
          }) });
        }`,
    });
    expect(model.agents).toMatchObject([
      { name: 'chat', provider: 'openai', prompts: [{ text: { value: 'You help in ⟨city⟩.' } }] },
    ]);
    expect(model.tools.map(({ name, span, origin }) => [name, span.file, origin])).toEqual([
      ['find', 'lib/tools.ts', 'code'],
      ['ask', 'app/api/chat/route.ts', 'code'],
      ['web', 'app/api/chat/route.ts', 'builtin'],
    ]);
    expect(model.gaps).toEqual(model.agents[0].gaps.tools);
    expect(model.gaps).toHaveLength(1);
  });

  it('shares a tool between agents, and reads a factory that is called alike once', async () => {
    const model = await loadModel(
      project(`const build = (id) => new ai.ToolLoopAgent({ id, tools: { wipe } });
        export const a = () => build('one'); export const b = () => build('one'); export const c = () => build('two');`),
    );
    expect(model.agents.map(({ name }) => name)).toEqual(['one', 'two']);
    expect(model.tools).toHaveLength(1);
  });

  it('links an agent that a tool runs', async () => {
    const model = await loadModel(
      project(`const cleaner = new ai.ToolLoopAgent({ tools: { wipe } });
        const lead = new ai.ToolLoopAgent({ tools: { clean: tool({ execute: ({ task }) => cleaner.generate({ prompt: task }) }) } });`),
    );
    expect(model.agents[1].delegates).toMatchObject([{ name: 'cleaner' }]);
  });

  it.each([
    ['z.string().optional()', ['provider-incompatible']],
    ['z.string().nullable()', []],
  ])('holds a strict tool with %s to the limits of OpenAI', async (field, rules) => {
    const find = `tool({ strict: true, description: 'Find', inputSchema: z.object({ city: ${field} }), execute: () => 1 })`;
    expect(
      await rulesIn(`generateText({ model: 'openai/gpt-5', tools: { find: ${find} } })`),
    ).toEqual(rules);
  });

  it('reports a syntax error as a gap', async () => {
    const report = await check(
      project('generateText({ tools: { wipe } }); const = (', { wipe: 'needsApproval: true,' }),
    );
    expect([report.findings.length, report.gaps.length]).toEqual([0, 1]);
  });

  it.each([
    ['7.1.5', 'generateText({})', { kind: 'default', steps: 1 }],
    ['7.1.5', 'new ai.ToolLoopAgent({})', { kind: 'default', steps: 20 }],
    ['5.0.60', 'new ai.Experimental_Agent({})', { kind: 'default', steps: 1 }],
    ['4.3.19', 'generateText({ maxSteps: 5 })', { kind: 'set', steps: 5 }],
    ['5.0.60', 'generateText({ maxSteps: 5 })', { kind: 'default', steps: 1 }],
    [
      '6.0.30',
      'generateText({ stopWhen: [ai.hasToolCall("a"), ai.stepCountIs(3)] })',
      { kind: 'set', steps: 3 },
    ],
    ['7.1.5', 'generateText({ stopWhen: ai.hasToolCall("a") })', { kind: 'none' }],
    ['7.1.5', 'generateText({ stopWhen: ({ steps }) => steps.length > 3 })', { kind: 'unknown' }],
  ])('in %s, %s has its limit', async (version, source, limit) => {
    expect((await loadModel(project(source, { version }))).agents[0].limit).toEqual(limit);
  });
});

describe('approval', () => {
  const run = (options = '') => `generateText({ tools: { wipe }, ${options} })`;
  const asks = 'needsApproval: true,';

  it.each([
    [run(), {}, ['unguarded-action']],
    [run(), { wipe: asks }, []],
    [run(), { wipe: 'needsApproval: () => false,' }, ['unguarded-action']],
    [run(), { wipe: asks, version: '5.0.60' }, ['ineffective-guard']],
    [run('toolApproval: { wipe: "user-approval" }'), {}, []],
    [run('toolApproval: { wipe: "user-approval" }'), { version: '6.0.30' }, ['ineffective-guard']],
    [run('toolApproval: { wiep: "user-approval" }'), {}, ['ineffective-guard']],
    [run('toolApproval: { wipe: "denied" }'), {}, []],
    [run('toolApproval: { wipe: "approved" }'), {}, ['unguarded-action']],
    [
      run(
        'toolApproval: ({ toolCall }) => toolCall.toolName === "wipe" ? "user-approval" : undefined',
      ),
      {},
      [],
    ],
    [
      run(
        'toolApproval: ({ toolCall }) => toolCall.toolName === "other" ? "user-approval" : undefined',
      ),
      { wipe: asks },
      ['ineffective-guard'],
    ],
    [run('activeTools: []'), {}, []],
    [run('activeTools: []'), { version: '6.0.30' }, ['ineffective-guard']],
    [run('experimental_activeTools: []'), {}, ['ineffective-guard']],
    [
      run('activeTools: [], prepareStep: () => ({ activeTools: ["wipe"] })'),
      {},
      ['unguarded-action'],
    ],
  ])('%s with %o', async (source, options, rules) => {
    expect(await rulesIn(source, options)).toEqual(rules);
  });

  const resuming = (answer: string) => `export async function chat(messages) {
    const result = await generateText({ tools: { wipe }, messages });
    const approvals = [];
    for (const part of result.content) approvals.push({ type: 'tool-approval-response', approvalId: part.approvalId, approved: ${answer} });
    return generateText({ tools: { wipe }, messages: [...messages, { role: 'tool', content: approvals }] });
  }`;

  it('is no approval when the resuming code always says yes', async () => {
    expect(await rulesIn(resuming('true'), { wipe: asks })).toEqual(['self-approval']);
    expect(await rulesIn(resuming('confirm("Run it?")'), { wipe: asks })).toEqual([]);
  });
});

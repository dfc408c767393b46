import { describe, expect, it } from 'vitest';
import { faultsOf } from '../../support/faults.js';
import { check, loadModel } from '../../support/project.js';

const project = (code: string, options = '', more = {}) => ({
  'app.ts': `
    import { Agent, run, tool, handoff, hostedMcpTool, shellTool, webSearchTool, MCPServerStdio, RunState, ToolGuardrailFunctionOutputFactory as Verdict } from '@openai/agents';
    import { RealtimeAgent, RealtimeSession } from '@openai/agents/realtime';
    import { createInterface } from 'node:readline/promises';
    import { rm } from 'node:fs/promises';
    import { z } from 'zod';
    const rl = createInterface({ input: process.stdin });
    const wipe = tool({ name: 'delete_folder', description: 'Deletes a folder.', ${options}
      parameters: z.object({ path: z.string() }), execute: async ({ path }) => rm(path, { recursive: true }) });
    ${code}`,
  ...more,
});
const GATED = 'needsApproval: true,';
const AGENT = "const agent = new Agent({ name: 'Files', tools: [wipe] });";
const agentsOf = async (code: string, options = '', more = {}) =>
  (await loadModel(project(code, options, more))).agents;
const namesOf = (things) => things.map(({ name }) => name);
const gatesOf = ({ contract }) =>
  contract.gates.map(({ kind, when }) => (when ? `some ${kind}` : kind));
const pinned = (version: string) => ({
  'package.json': JSON.stringify({ dependencies: { '@openai/agents': version } }),
});

describe('agents', () => {
  it('reads each way to make one', async () => {
    const agents = await agentsOf(`
      const a = Agent.create({ name: 'A', instructions: () => 'Be brief.', tools: [wipe], outputType: z.object({ ok: z.boolean() }) });
      const b = a.clone({ name: 'B' });
      const c = new RealtimeAgent({ name: 'C', tools: [webSearchTool()] });
      class D extends Agent { constructor() { super({ name: 'D', tools: [wipe] }); } }
      new D();`);
    expect(agents.map(({ name, tools }) => [name, ...namesOf(tools)])).toEqual([
      ['A', 'delete_folder'],
      ['B', 'delete_folder'],
      ['C', 'web_search'],
      ['D', 'delete_folder'],
    ]);
    expect(agents[1].prompts[0].text.value).toBe('Be brief.');
    expect(agents[1].output.json.required).toEqual(['ok']);
  });

  it("leaves npm's unrelated `agents` package alone", async () => {
    const files = project('', '', {
      'worker.ts':
        "import { Agent } from 'agents'; import '@openai/agents'; new Agent({ name: 'x' });",
    });
    expect((await loadModel(files)).agents).toEqual([]);
  });

  it('reads handoffs that are added later, agents as tools, and agents that a tool runs', async () => {
    const [files, desk, asker] = await agentsOf(`${AGENT}
      const ask = tool({ name: 'ask', parameters: z.object({}), execute: () => run(agent, 'Go') });
      const desk = new Agent({ name: 'Front desk', tools: [agent.asTool({ toolName: 'file-clerk' })] });
      desk.handoffs.push(handoff(agent, { toolNameOverride: 'to_files' }));
      agent.handoffs = [desk];
      new Agent({ name: 'Asker', tools: [ask] });`);
    expect(
      [...files.handoffs, ...desk.handoffs, ...desk.delegates, ...asker.delegates].map(
        ({ toolName }) => toolName,
      ),
    ).toEqual(['transfer_to_Front_desk', 'to_files', 'file_clerk', 'ask']);
  });

  it('reads the tools of a namespace', async () => {
    const [{ tools }] = await agentsOf(`import { toolNamespace } from '@openai/agents';
      new Agent({ name: 'A', tools: [...toolNamespace({ name: 'files', tools: [wipe] }), webSearchTool()] });`);
    expect(namesOf(tools)).toEqual(['delete_folder', 'web_search']);
  });

  it('makes gaps of what it cannot read', async () => {
    const [{ gaps }] =
      await agentsOf(`export const make = (extra, next) => new Agent({ name: 'A', prompt: { promptId: 'p' },
      tools: [extra], handoffs: [next], mcpServers: [new MCPServerStdio({ name: 'github' })] });`);
    expect([gaps.tools.length, gaps.handoffs.length, gaps.prompt.length]).toEqual([2, 1, 1]);
    expect(gaps.tools[1].reason).toContain('github');
  });

  it.each([
    ['{}', '0.20.0', { kind: 'default', steps: 10 }],
    ['{ maxTurns: 3 }', '0.20.0', { kind: 'set', steps: 3 }],
    ['{ maxTurns: null }', '0.20.0', { kind: 'none' }],
    ['{ maxTurns: null }', '0.9.0', { kind: 'default', steps: 10 }],
  ])('takes the limit from a run with %s in %s', async (options, version, limit) => {
    const code = `${AGENT} await run(new Agent({ name: 'Desk', handoffs: [agent] }), 'Hi', ${options});`;
    expect((await agentsOf(code, '', pinned(version))).map((agent) => agent.limit)).toEqual([
      limit,
      limit,
    ]);
  });

  it.each([
    ["while (true) await run(agent, await rl.question('>'));", true],
    [
      "let now = agent; while (true) now = (await run(now, await rl.question('>'))).lastAgent;",
      false,
    ],
    ['new RealtimeSession(agent);', false],
  ])('knows where the next turn starts: %s', async (code, startsEveryTurn) => {
    expect((await agentsOf(AGENT + code))[0]).toMatchObject({ entry: true, startsEveryTurn });
  });
});

describe('the code that resumes a run', () => {
  const resuming = (body: string) => `${AGENT}
    export async function main(decisions) {
      let result = await run(agent, 'Tidy up');
      while (result.interruptions?.length) {
        for (const item of result.interruptions) { ${body} }
        result = await run(agent, result.state);
      }
    }`;
  const APPROVE = 'result.state.approve(item);';

  it.each([
    [
      `if ((await rl.question('OK?')) === 'y') ${APPROVE} else result.state.reject(item);`,
      ['approval'],
      [],
    ],
    [`if (decisions[item.rawItem.callId]) ${APPROVE}`, ['approval'], []],
    [`await decisions.waitFor(item); ${APPROVE}`, ['unread'], []],
    [`if (item.name === 'other') ${APPROVE}`, ['approval'], []],
    [`if (item.arguments.includes('/tmp')) ${APPROVE}`, ['some approval'], []],
    [
      `if (process.env.AUTO || (await rl.question('OK?')) === 'y') ${APPROVE}`,
      ['some approval'],
      [],
    ],
    [
      "if ((await rl.question('OK?')) === 'y') result.state.approve(item, { alwaysApprove: true });",
      ['some approval'],
      [],
    ],
    [`console.log(item.name); ${APPROVE}`, [], ['self-approval']],
    [`if (item.name === 'delete_folder') ${APPROVE}`, [], ['self-approval']],
    [
      `const state = await RunState.fromString(agent, result.state.toString()); state.approve(item);`,
      [],
      ['self-approval'],
    ],
    [`await rl.question('OK?'); ${APPROVE}`, [], ['ineffective-guard']],
  ])('%s', async (body, gates, faults) => {
    expect(gatesOf((await agentsOf(resuming(body), GATED))[0].tools[0])).toEqual(gates);
    expect(await faultsOf(project(resuming(body), GATED))).toEqual(faults);
  });

  it('reports one loop once, however many tools it approves', async () => {
    const code = resuming(APPROVE).replace(
      '[wipe]',
      '[wipe, shellTool({ shell: {}, needsApproval: true })]',
    );
    expect(await faultsOf(project(code, GATED))).toEqual(['self-approval']);
  });

  it.each([
    ['true', ['self-approval']],
    ["(await rl.question('OK?')) === 'y'", []],
  ])('judges an onApproval that answers %s', async (answer, faults) => {
    const code = `new Agent({ name: 'A', tools: [shellTool({ shell: {}, needsApproval: true, onApproval: async () => ({ approve: ${answer} }) })] });`;
    expect(await faultsOf(project(code))).toEqual(faults);
  });
});

describe('gates', () => {
  const VERIFY = `const verify = tool({ name: 'verify', parameters: z.object({}), execute: (_, { context }) => { context.verified = true; } });`;
  const POLICY = {
    'antecede.yaml':
      'tools: { delete_folder: { requires: [verified], unattended: scratch space } }',
  };

  it('proves a fact from a tool guardrail', async () => {
    const guardrail = `inputGuardrails: [{ name: 'g', run: async ({ context }) => context.context.verified ? Verdict.allow() : Verdict.rejectContent('No') }],`;
    const code = `${VERIFY} new Agent({ name: 'A', tools: [verify, wipe] });`;
    expect(await faultsOf(project(code, '', POLICY))).toEqual(['missing-evidence']);
    expect(await faultsOf(project(code, guardrail, POLICY))).toEqual([]);
  });

  it('proves a fact from a gated handoff, unless another way is open', async () => {
    const desk = (more: string) => `${VERIFY} ${AGENT} new Agent({ name: 'Desk', tools: [verify],
      handoffs: [handoff(agent, { isEnabled: ({ runContext }) => runContext.context.verified }), ${more}] });`;
    expect(await faultsOf(project(desk(''), '', POLICY))).toEqual([]);
    expect(
      await faultsOf(
        project(desk("new Agent({ name: 'Side door', handoffs: [agent] })"), '', POLICY),
      ),
    ).toEqual(['missing-evidence']);
  });

  it('does not take a predicate that exempts calls in a loop for a certain approval', async () => {
    const predicate = `needsApproval: (_, { path }) => { for (const safe of process.argv) if (path === safe) return false; return true; },`;
    const { obligations } = await check(project(AGENT, predicate));
    expect(obligations.map(({ verdict }) => verdict)).toEqual(['violated']);
  });

  it('drops a tool that is never enabled', async () => {
    expect((await agentsOf(AGENT, 'isEnabled: false,'))[0].tools).toEqual([]);
  });

  it('reports a tool that invokes a gated one', async () => {
    const code = (
      option: string,
    ) => `const tidy = tool({ name: 'tidy', ${option} parameters: z.object({}), execute: (_, context) => wipe.invoke(context, '{}') });
      new Agent({ name: 'A', tools: [wipe, tidy] });`;
    expect(await faultsOf(project(code(''), GATED))).toEqual(['guard-bypass']);
    expect(await faultsOf(project(code(GATED), GATED))).toEqual([]);
  });
});

describe('reported incidents', () => {
  const hosted = (name: string) =>
    `new Agent({ name: 'A', tools: [hostedMcpTool({ serverLabel: 'mail', allowedTools: ['send_email'], requireApproval: { always: { toolNames: ['${name}'] } } })] });`;
  const subAgent = (
    option: string,
  ) => `const make = (more) => tool({ name: 'delete_file', ...more, parameters: z.object({ path: z.string() }), execute: ({ path }) => rm(path) });
    const helper = new Agent({ name: 'Helper', tools: [make({ ${option} })] });
    new Agent({ name: 'Lead', tools: [make({ ${GATED} }), helper.asTool({ toolName: 'helper' })] });`;
  const guardrail = (
    start: string,
  ) => `const inner = new Agent({ name: 'Inner', inputGuardrails: [{ name: 'g', execute: check }] });
    const outer = new Agent({ name: 'Outer', handoffs: [inner] }); export const go = (last) => run(${start}, 'Hi');`;
  const prompt = (name: string) =>
    `new Agent({ name: 'A', instructions: 'Call the ${name} tool to look things up.', tools: [webSearchTool()] });`;
  const strict = (
    required: string,
  ) => `new Agent({ name: 'A', tools: [tool({ name: 'find', execute: () => 1,
    parameters: { type: 'object', properties: { text: { type: 'string' } }, required: [${required}], additionalProperties: false } })] });`;
  const leak = (
    option: string,
  ) => `import { Octokit } from '@octokit/rest'; const github = new Octokit();
    const issue = tool({ name: 'read_issue', parameters: z.object({ n: z.number() }), execute: ({ n }) => github.rest.issues.get({ issue_number: n }) });
    const secret = tool({ name: 'read_private_file', parameters: z.object({}), execute: () => 'text' });
    const post = tool({ name: 'post', ${option} parameters: z.object({ url: z.string(), body: z.string() }), execute: ({ url, body }) => fetch(url, { method: 'POST', body }) });
    new Agent({ name: 'A', tools: [issue, secret, post] });`;
  const confirm = (
    option: string,
  ) => `new Agent({ name: 'A', tools: [tool({ name: 'delete_file', ${option} parameters: z.object({ path: z.string(), confirm: z.boolean() }),
    execute: ({ path, confirm }) => { if (!confirm) return 'Ask first'; return rm(path); } })] });`;

  it.each([
    ['a misspelt approval list', hosted('sendEmail'), hosted('send_email'), 'ineffective-guard'],
    ['a sub-agent without the gate', subAgent(''), subAgent(GATED), 'guard-bypass'],
    [
      'a guardrail behind a handoff',
      guardrail('outer'),
      guardrail('last ?? outer'),
      'ineffective-guard',
    ],
    [
      'a tool that only the prompt has',
      prompt('search_docs'),
      prompt('web_search'),
      'unknown-tool-in-prompt',
    ],
    ['an optional field in a strict schema', strict(''), strict("'text'"), 'provider-incompatible'],
    ['a way out for private data', leak(''), leak(GATED), 'exfiltration-path'],
    ['a confirming argument', confirm(''), confirm(GATED), 'self-approval'],
  ])('%s', async (_, faulty, mended, rule) => {
    expect(await faultsOf(project(faulty, '', pinned('0.3.0')))).toContain(rule);
    expect(await faultsOf(project(mended, '', pinned('0.3.0')))).toEqual([]);
  });

  it('reports an order of calls that only the prompt asks for', async () => {
    const code = `const stub = (name, description) => tool({ name, description, parameters: z.object({}), execute: () => shop.call() });
      new RealtimeAgent({ name: 'A', instructions: 'Always call get_policy before calling check_and_initiate_exchange.',
        tools: [stub('get_policy', 'Gets the policy.'), stub('check_and_initiate_exchange', 'Check whether an exchange is allowed.')] });`;
    expect(await faultsOf(project(code))).toEqual(['prompt-only-guard']);
  });

  it('accepts an optional field where the SDK makes the schema strict', async () => {
    expect(await faultsOf(project(strict(''), '', pinned('0.20.0')))).toEqual([]);
  });
});

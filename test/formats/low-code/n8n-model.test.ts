import { describe, expect, it } from 'vitest';
import { loadModel } from '../../support/project.js';
import { agent, ai, exported, fromAI, ifNode, node, project, setNode } from './n8n-builder.js';

const chat = ai('Chat', 'chatTrigger');

async function impactOfStep(type, parameters) {
  const nodes = [chat, agent(), node('Step', type, parameters)];
  const { tools } = await loadModel(project(nodes, ['Chat > Agent > Step']));
  return tools[0].impact;
}

async function withTools(tools, wires = tools.map(({ name }) => `${name}:ai_tool > Agent`)) {
  return loadModel(project([chat, agent(), ...tools], ['Chat > Agent', ...wires]));
}

describe('the graph', () => {
  it('has the steps and edges that were drawn, and no notes or sub-nodes', async () => {
    const nodes = [
      chat,
      node('Hook', 'webhook'),
      node('Note', 'stickyNote'),
      agent(),
      ai('Model', 'lmChatOpenAi'),
      node('A', 'noOp'),
      node('Merge', 'merge'),
    ];
    const wires = [
      'Chat > Agent > A > Merge',
      'Agent > Merge',
      'Hook > Agent',
      'Model:ai_languageModel > Agent',
    ];
    const [workflow] = (await loadModel(project(nodes, wires))).workflows;
    expect(workflow.nodes.filter(({ partOf }) => !partOf).map(({ id }) => id)).toEqual([
      'Chat',
      'Hook',
      'Agent',
      'A',
      'Merge',
    ]);
    expect(workflow.starts.map(({ to }) => to)).toEqual(['Chat', 'Hook']);
    expect(workflow.drawn.map(({ from, to }) => from + to)).toEqual([
      'ChatAgent',
      'HookAgent',
      'AgentA',
      'AgentMerge',
      'AMerge',
    ]);
  });

  it.each([
    [2, 'Zero'],
    [3, 'One'],
  ])('finds the body of version %i of Loop Over Items', async (typeVersion, body) => {
    const nodes = [
      chat,
      node('Loop', 'splitInBatches', {}, { typeVersion }),
      node('Zero', 'noOp'),
      node('One', 'noOp'),
    ];
    const { workflows } = await loadModel(project(nodes, ['Chat > Loop > Zero', 'Loop:1 > One']));
    expect(workflows[0].nodes[1].action.body.to).toBe(body);
  });

  it('keeps the edges of an unknown type, and guesses nothing from its name', async () => {
    const nodes = [chat, node('Delete everything', 'n8n-nodes-acme.widget'), node('Next', 'noOp')];
    const model = await loadModel(project(nodes, ['Chat > Delete everything:1 > Next']));
    expect(model.tools.map(({ impact }) => impact.effect)).toEqual(['unknown']);
    expect(model.workflows[0].drawn).toHaveLength(2);
    expect(model.gaps).toHaveLength(1);
  });

  it('reads a list of workflows, and leaves other JSON alone', async () => {
    const { workflows } = await loadModel({
      'all.json': JSON.stringify([exported([chat], []), exported([chat], [], { name: 'Second' })]),
      'package.json': '{ "name": "n8n-nodes-acme", "n8n": { "nodes": ["dist/acme.js"] } }',
    });
    expect(workflows.map(({ name }) => name)).toEqual(['Flow', 'Second']);
  });

  it('reports an export that is cut short', async () => {
    const { gaps } = await loadModel({
      'flow.json': project([chat], [])['flow.json'].slice(0, -30),
    });
    expect(gaps.map(({ reason }) => reason)).toEqual([expect.stringContaining('invalid JSON')]);
  });

  it('traces $json through nodes that only hand items on', async () => {
    const nodes = [
      chat,
      node('Wait', 'wait'),
      ifNode('If', '={{ $json["a b"].c }}', 'gt', '5', 'number'),
    ];
    const { workflows } = await loadModel(project(nodes, ['Chat > Wait > If']));
    expect(workflows[0].nodes[2].exit.routes[0].when).toMatchObject({
      operator: '>',
      left: { root: 'node', path: ['Chat', 'a b', 'c'] },
      right: { value: 5 },
    });
  });
});

describe('effects', () => {
  const post = (url) => ({ method: 'POST', url });
  it.each([
    ['gmail', {}, 'send'],
    ['gmail', { resource: 'draft' }, 'write'],
    ['gmail', { operation: 'removeLabels' }, 'write'],
    ['googleSheets', {}, 'read'],
    ['googleCalendar', { operation: 'delete' }, 'destructive'],
    ['telegram', { operation: 'sendChatAction' }, 'read'],
    ['stripe', { resource: 'charge', operation: 'create' }, 'money'],
    ['postgres', {}, 'write'],
    [
      'postgres',
      { operation: 'executeQuery', query: "SELECT 'delete', replace(a, 'b', '') FROM t" },
      'read',
    ],
    ['postgres', { operation: 'executeQuery', query: 'SELECT 1; DROP TABLE t' }, 'destructive'],
    ['postgres', { operation: 'executeQuery', query: '={{ $json.output }}' }, 'exec'],
    ['executeCommand', { command: '={{ $json.output }}' }, 'exec'],
    ['httpRequest', { url: 'https://example.com/refunds' }, 'read'],
    ['httpRequest', post('https://api.stripe.com/v1/refunds'), 'money'],
    ['httpRequest', post('https://example.com/payments/search'), 'read'],
    ['httpRequest', post('https://example.com/notes'), 'write'],
    ['n8n-nodes-acme.acme', { operation: 'delete-record' }, 'destructive'],
  ])('%s %j is %s', async (type, parameters, effect) => {
    expect((await impactOfStep(type, parameters)).effect).toBe(effect);
  });

  it.each([
    ['ops@example.com', 'fixed'],
    ['{{ $json.output }}', 'fixed'],
    ["={{ $('Chat').item.json.email }}", 'requester'],
    ['={{ $json.output.to }}', 'chosen'],
  ])('takes the recipient %s as %s', async (sendTo, destination) => {
    const impact = await impactOfStep('gmail', { sendTo, message: '={{ $json.output }}' });
    expect(impact.destination).toBe(destination);
  });

  it.each([
    ["return { json: { ...$('Chat').item.json, text: $json.output } };", 'requester', 0],
    ['return { json: JSON.parse($json.output) };', 'chosen', 0],
    ["return mix($json.output, $('Chat').all());", 'chosen', 1],
  ])('traces a recipient through the code %s', async (jsCode, destination, gaps) => {
    const nodes = [
      chat,
      agent(),
      node('Code', 'code', { jsCode }),
      node('Send', 'gmail', { sendTo: '={{ $json.email }}' }),
    ];
    const model = await loadModel(project(nodes, ['Chat > Agent > Code > Send']));
    expect([model.tools[0].impact.destination, model.gaps.length]).toEqual([destination, gaps]);
  });

  it('finds the recipient inside the body of a request', async () => {
    const jsonBody = "={{ { to: $('Chat').item.json.from, text: $json.output } }}";
    const impact = await impactOfStep('httpRequest', {
      ...post('https://example.com/messages'),
      jsonBody,
    });
    expect(impact).toMatchObject({ effect: 'send', destination: 'requester' });
  });

  it('sees that a model fills in only the end of an address', async () => {
    const address = setNode('Address', {
      url: '={{ "https://example.com/api?q=" + $json.output }}',
    });
    const nodes = [
      chat,
      agent(),
      address,
      node('Get', 'httpRequest', { url: '={{ encodeURI($json.url) }}' }),
    ];
    const { tools } = await loadModel(project(nodes, ['Chat > Agent > Address > Get']));
    expect(tools[0].impact.destination).toBeUndefined();
  });

  it('tells apart the fields of an Edit Fields node', async () => {
    const fields = setNode('Fields', {
      to: "={{ $('Chat').item.json.from }}",
      text: '={{ $json.output }}',
    });
    const nodes = [chat, agent(), fields, node('Send', 'gmail', { sendTo: '={{ $json.to }}' })];
    const { tools } = await loadModel(project(nodes, ['Chat > Agent > Fields > Send']));
    expect(tools[0].impact.destination).toBe('requester');
  });
});

describe('agents', () => {
  it('have tools under the names and with the arguments that the model sees', async () => {
    const mail = node('Send a mail!', 'gmailTool', {
      sendTo: fromAI('to'),
      subject: "={{ $fromAI('subject', `it's (short)`, 'string', 'Hi') }}",
    });
    const old = ai('Old', 'toolCode', { name: 'add_up' }, { typeVersion: 1.1 });
    const off = node('Off', 'slackTool', {}, { disabled: true });
    const { agents } = await withTools([mail, old, off]);
    expect(agents[0].tools.map(({ name }) => name)).toEqual(['Send_a_mail_', 'add_up']);
    expect(agents[0].tools[0].tool.input.json).toMatchObject({
      properties: { subject: { description: "it's (short)" } },
      required: ['to'],
    });
  });

  it('have a gap for an MCP server, unless its tools are named', async () => {
    const some = ai('Some', 'mcpClientTool', { include: 'selected', includeTools: ['list_files'] });
    const { agents } = await withTools([ai('All', 'mcpClientTool'), some]);
    expect(agents[0].tools.map(({ name }) => name)).toEqual(['list_files']);
    expect(agents[0].gaps.tools).toHaveLength(1);
  });

  it('delegate to an agent tool, even one that hangs under itself', async () => {
    const wires = ['Helper:ai_tool > Agent', 'Helper:ai_tool > Helper'];
    const { agents } = await withTools([ai('Helper', 'agentTool')], wires);
    expect(agents.map(({ delegates }) => delegates[0].agent.name)).toEqual(['Helper', 'Helper']);
  });

  it('have prompts with holes, a limit and the shape of their parser', async () => {
    const options = { systemMessage: '=Help {{ $json.name }}.', maxIterations: 4 };
    const parser = ai('Parser', 'outputParserStructured', { jsonSchemaExample: '{"ok": true}' });
    const nodes = [chat, agent(undefined, { options, hasOutputParser: true }), parser];
    const { agents } = await loadModel(
      project(nodes, ['Chat > Agent', 'Parser:ai_outputParser > Agent']),
    );
    expect(agents[0].prompts[0].text.value).toBe('Help ⟨name⟩.');
    expect(agents[0].limit).toEqual({ kind: 'set', steps: 4 });
    expect(agents[0].output.json.properties).toEqual({ ok: { type: 'boolean' } });
  });
});

describe('sub-workflows', () => {
  const called = node('Called', 'executeWorkflowTrigger');
  const remove = node('Remove', 'googleDrive', { operation: 'deleteFile' });

  it('give a tool the effect of the branch that its constants select', async () => {
    const tool = (name) =>
      ai(name, 'toolWorkflow', {
        workflowId: '={{ $workflow.id }}',
        workflowInputs: { value: { route: name } },
      });
    const route = ifNode('Route', '={{ $json.route }}', 'equals', 'first', 'string');
    const nodes = [
      chat,
      agent(),
      tool('first'),
      tool('second'),
      called,
      route,
      remove,
      node('Look', 'googleSheets'),
    ];
    const wires = [
      'Chat > Agent',
      'first:ai_tool > Agent',
      'second:ai_tool > Agent',
      'Called > Route > Remove',
      'Route:1 > Look',
    ];
    const { agents } = await loadModel(project(nodes, wires));
    expect(agents[0].tools.map(({ impact }) => impact.effect)).toEqual(['destructive', 'read']);
  });

  it('are found by name where the export has no id', async () => {
    const workflowId = { __rl: true, value: 'gone', cachedResultName: 'Flow' };
    const nodes = [chat, agent(), ai('Tidy', 'toolWorkflow', { workflowId }), called, remove];
    const model = await loadModel(
      project(nodes, ['Chat > Agent', 'Tidy:ai_tool > Agent', 'Called > Remove']),
    );
    expect([model.agents[0].tools[0].impact.effect, model.gaps]).toEqual(['destructive', []]);
  });

  it('are found by id in another file, or inline, and are otherwise a gap', async () => {
    const callee = JSON.stringify(
      exported([called, remove], ['Called > Remove'], { id: 'w2', name: 'Callee' }),
    );
    const nodes = [
      chat,
      node('By id', 'executeWorkflow', { workflowId: { __rl: true, value: 'w2' } }),
      node('Inline', 'executeWorkflow', { source: 'parameter', workflowJson: callee }),
      node('Missing', 'executeWorkflow', { workflowId: 'w3' }),
    ];
    const model = await loadModel({
      ...project(nodes, ['Chat > By id > Inline > Missing']),
      'other.json': callee,
    });
    const flow = model.workflows.find(({ name }) => name === 'Flow');
    expect(flow.nodes.map(({ action }) => action.workflow?.span.file)).toEqual([
      undefined,
      'other.json',
      'flow.json',
      undefined,
    ]);
    expect(model.gaps).toHaveLength(1);
  });
});

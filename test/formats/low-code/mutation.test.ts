import fc from 'fast-check';
import { expect, it } from 'vitest';
import { mutationsOf } from '../../support/mutations.js';
import { check } from '../../support/project.js';
import * as dify from './dify-builder.js';
import {
  agent,
  ai,
  ask,
  conditions,
  exported,
  fromAI,
  ifNode,
  node,
  setNode,
} from './n8n-builder.js';

const N8N = exported(
  [
    node('Mail', 'gmailTrigger'),
    agent('={{ $json.text }}', {
      hasOutputParser: true,
      options: { systemMessage: '=Hi {{ $json.a }}' },
    }),
    ai('Parser', 'outputParserStructured', { jsonSchemaExample: '{"to": "a"}' }),
    ai('Memory', 'memoryPostgresChat'),
    node('Tool', 'gmailTool', { sendTo: fromAI('to') }),
    ai('Sub', 'toolWorkflow', { workflowId: 'w1', workflowInputs: { value: { a: 'b' } } }),
    node('Called', 'executeWorkflowTrigger'),
    ask(),
    ifNode('If', '={{ $json.data.approved }}'),
    node('Switch', 'switch', {
      rules: { values: [{ conditions: conditions('={{ $json.a }}') }] },
      options: { allMatchingOutputs: true },
    }),
    node('Loop', 'splitInBatches'),
    setNode('Set', { to: "={{ $('Agent').item.json.output.to }}" }),
    node('Merge', 'merge'),
    node(
      'Pay',
      'httpRequest',
      { method: 'POST', url: '={{ $json.to }}/refunds' },
      { retryOnFail: true, onError: 'continueErrorOutput' },
    ),
  ],
  [
    'Mail > Agent > Ask > If > Merge > Loop:1 > Set > Pay > Loop',
    'Agent > Merge',
    'Called > Switch > Set',
    'Parser:ai_outputParser > Agent',
    'Memory:ai_memory > Agent',
    'Tool:ai_tool > Agent',
    'Sub:ai_tool > Agent',
  ],
  { id: 'w1' },
);

const DIFY = dify.exported(
  [
    dify.node('start', 'start'),
    dify.llm('draft'),
    dify.node('ask', 'human-input', { user_actions: [{ id: 'yes' }, { id: 'no' }] }),
    dify.node('if', 'if-else', {
      conditions: [{ variable_selector: ['draft', 'text'], comparison_operator: '>', value: '1' }],
    }),
    dify.node('loop', 'loop', { start_node_id: 'add', loop_variables: [{ label: 'n', value: 1 }] }),
    dify.node(
      'add',
      'assigner',
      { items: [{ variable_selector: ['loop', 'n'], operation: '+=', value: 1 }] },
      { parentId: 'loop' },
    ),
    dify.node('agent', 'agent', {
      agent_parameters: {
        tools: {
          value: [{ enabled: true, tool_name: 'send_mail', parameters: { to: { auto: 1 } } }],
        },
      },
    }),
    dify.tool('send', 'send_mail', { to: '{{#draft.text#}}' }, { error_strategy: 'fail-branch' }),
  ],
  ['start > draft > ask:yes > send', 'draft > if:true > loop > agent > send'],
  'advanced-chat',
  { conversation_variables: [{ name: 'stage', value: '' }] },
);

it.each([
  ['n8n', N8N],
  ['Dify', DIFY],
])(
  'gives a report on any damaged %s export',
  async (_, original) => {
    const damaged = mutationsOf({ 'export.json': JSON.stringify(original) });
    const holds = fc.asyncProperty(damaged, async (contents) => {
      const { gaps } = await check(contents, { pedantic: true });
      expect(gaps.filter(({ reason }) => reason.startsWith('the loader'))).toEqual([]);
    });
    await fc.assert(holds, { seed: 6, numRuns: 200 });
  },
  60_000,
);

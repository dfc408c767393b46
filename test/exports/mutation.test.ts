import fc from 'fast-check';
import { expect, it } from 'vitest';
import { check } from '../support/project.js';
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

const ODD_VALUES = [
  undefined,
  null,
  true,
  -1,
  1e300,
  '',
  '=',
  '={{',
  '={{ $(',
  '{{##}}',
  '__proto__',
  [],
  [[]],
  [null],
  {},
];

function placesIn(holder) {
  if (typeof holder !== 'object' || holder === null) return [];
  return Object.keys(holder).flatMap((key) => [{ holder, key }, ...placesIn(holder[key])]);
}

/** Each edit puts an odd value, or a value from elsewhere in the export, in some place. */
function mutated(original, edits) {
  const copy = structuredClone(original);
  for (const [at, from, isOdd] of edits) {
    const places = placesIn(copy);
    const [target, source] = [places[at % places.length], places[from % places.length]];
    target.holder[target.key] = structuredClone(
      isOdd ? ODD_VALUES[from % ODD_VALUES.length] : source.holder[source.key],
    );
  }
  return JSON.stringify(copy);
}

it.each([
  ['n8n', N8N],
  ['Dify', DIFY],
])('gives a report on any damaged %s export', async (_, original) => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.boolean()), {
    minLength: 1,
    maxLength: 6,
  });
  const holds = fc.asyncProperty(edits, async (some) => {
    const { findings, gaps } = await check(
      { 'export.json': mutated(original, some) },
      { pedantic: true },
    );
    for (const { file } of [...findings, ...gaps]) expect(file).toBe('export.json');
  });
  await fc.assert(holds, { seed: 6, numRuns: 200 });
});

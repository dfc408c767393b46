import { reference, type Expression } from '../../../model/expression.js';
import { wordSet } from '../../../util/vocabulary.js';
import type { Behaviour, Step } from '../../shared/graph/step.js';
import { noteActingCode } from '../embedded-code.js';
import type { Reading } from './context.js';
import { BODY, ONWARDS, type DifyNode } from './graph.js';
import { humanInputBehaviour } from './human-input.js';
import { agentBehaviour, classifierBehaviour, extractorBehaviour, llmBehaviour } from './models.js';
import { ifElseWay } from './routing.js';
import { requestBehaviour, retrievalBehaviour, toolBehaviour, unknownBehaviour } from './tools.js';
import { assignerBehaviour, loopBehaviour } from './variables.js';

/** Plugin triggers that bring in what strangers wrote. */
const INBOUND = wordSet('email github gmail outlook rss rsshub zendesk');

const computing = (...from: Expression[]): Behaviour => ({ action: { kind: 'compute', from } });
const marker = (): Behaviour => ({ action: { kind: 'none' } });
const fromInput = (): Behaviour => computing(reference('input'));
const fromVariables = ({ node, scope }: Reading): Behaviour =>
  computing(...scope.variables(node.data.get('variables')));
const fromSelector =
  (key: string) =>
  ({ node, scope }: Reading): Behaviour =>
    computing(scope.select(node.data.get(key)));

const BEHAVIOURS = new Map<string, (reading: Reading) => Behaviour>([
  ['start', fromInput],
  ['datasource', fromInput],
  ['trigger-webhook', fromInput],
  ['trigger-schedule', () => computing()],
  ['trigger-plugin', pluginTrigger],
  ['end', ({ node, scope }) => computing(...scope.variables(node.data.get('outputs')))],
  ['answer', ({ node, scope }) => computing(scope.value(node.data.get('answer')))],
  ['llm', llmBehaviour],
  ['agent', agentBehaviour],
  ['question-classifier', classifierBehaviour],
  ['parameter-extractor', extractorBehaviour],
  ['tool', toolBehaviour],
  ['http-request', requestBehaviour],
  ['knowledge-retrieval', retrievalBehaviour],
  ['code', code],
  ['template-transform', fromVariables],
  ['variable-aggregator', aggregator],
  ['variable-assigner', aggregator],
  ['document-extractor', fromSelector('variable_selector')],
  ['list-operator', fromSelector('variable')],
  ['assigner', assignerBehaviour],
  ['if-else', ({ node, scope }) => ({ ...marker(), way: ifElseWay(node, scope) })],
  ['human-input', ({ node }) => humanInputBehaviour(node)],
  ['iteration', iteration],
  ['iteration-start', marker],
  ['loop', loopBehaviour],
  ['loop-start', marker],
  ['loop-end', marker],
]);

export function readStep(reading: Reading): Step {
  const { node, graph } = reading;
  const { id, type: kind, title, span } = node;
  return {
    id,
    kind,
    title,
    span,
    way: { kind: 'next', output: ONWARDS },
    // Every node waits until each edge into it is settled, and runs if one was taken.
    waits: 'one',
    loop: graph.containerOf(node)?.id,
    ...failureOf(node),
    ...(BEHAVIOURS.get(kind) ?? unknownBehaviour)(reading),
  };
}

function failureOf({ data }: DifyNode): Pick<Step, 'retry' | 'errorOutput'> {
  const enabled = data.get('retry_config', 'retry_enabled');
  const retries = data.get('retry_config', 'max_retries')?.number ?? 0;
  const strategy = data.get('error_strategy')?.string;
  return {
    retry: enabled?.boolean && retries > 0 ? { value: retries, span: enabled.span } : undefined,
    errorOutput:
      strategy === 'default-value' ? ONWARDS : strategy === 'fail-branch' ? strategy : undefined,
  };
}

function code(reading: Reading): Behaviour {
  const { title: name, span, data } = reading.node;
  noteActingCode(reading.model, { name, span }, data.get('code')?.string);
  return fromVariables(reading);
}

function pluginTrigger({ node }: Reading): Behaviour {
  const plugin = (node.data.get('plugin_id') ?? node.data.get('provider_id'))?.string ?? '';
  const isInbound = plugin.split(/[/_-]/).some((word) => INBOUND.has(word));
  return { ...fromInput(), returns: isInbound ? ['untrusted'] : undefined };
}

function aggregator({ node: { data }, scope }: Reading): Behaviour {
  // An export keeps the lists of the mode that is switched off, however stale they are.
  const settings = data.get('advanced_settings');
  const groups = settings?.get('group_enabled')?.boolean ? settings.get('groups')?.items : [data];
  return computing(...(groups ?? []).flatMap((group) => scope.variables(group.get('variables'))));
}

function iteration({ node: { data }, scope }: Reading): Behaviour {
  return {
    action: {
      kind: 'iterate',
      over: scope.select(data.get('iterator_selector')),
      bodyOutput: BODY,
    },
    after: { kind: 'compute', from: [scope.select(data.get('output_selector'), true)] },
  };
}

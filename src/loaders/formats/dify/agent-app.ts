import { createAgent } from '../../../model/agent.js';
import { literal } from '../../../model/expression.js';
import type { Model } from '../../../model/model.js';
import type { Prompt } from '../../../model/prompt.js';
import type { Located } from '../../../model/span.js';
import { createBinding, createTool, type Tool } from '../../../model/tool.js';
import type { Data } from '../../../source/data.js';
import { Origins } from '../../shared/graph/origins.js';
import { storeAccess } from '../../shared/low-code/actions.js';
import { agentTools } from './agent-tools.js';
import { iterationLimit } from './models.js';
import { AGENT_REMEDIES } from './remedies.js';
import { knowledgeBases } from './tools.js';

/** An agent, chatbot or text generator app: one prompt and its tools, with no graph. */
export function readAgentApp(name: Located<string>, config: Data, model: Model): void {
  const mode = config.get('agent_mode');
  const read = agentTools(
    mode?.get('enabled')?.boolean === false ? undefined : mode?.get('tools'),
    ({ scalar }) => literal(scalar),
  );
  for (const { settle } of read) settle(new Origins([]));
  const tools = [...read.map(({ tool }) => tool), ...knowledgeTool(config)];
  model.tools.push(...tools);
  model.agents.push(
    createAgent({
      name: name.value,
      span: name.span,
      prompts: promptsOf(config),
      tools: tools.map((tool) => createBinding(tool)),
      limit: iterationLimit(mode?.get('max_iteration')),
      remedies: AGENT_REMEDIES,
    }),
  );
}

function knowledgeTool(config: Data): Tool[] {
  const ids = (config.get('dataset_configs', 'datasets', 'datasets')?.items ?? [])
    .filter((row) => row.get('dataset', 'enabled')?.boolean !== false)
    .flatMap((row) => row.get('dataset', 'id')?.strings() ?? []);
  const [first] = ids;
  if (!first) return [];
  const access = storeAccess('reads', knowledgeBases(ids));
  return [
    createTool({ name: 'knowledge_retrieval', span: first.span, origin: 'builtin', ...access }),
  ];
}

function promptsOf(config: Data): Prompt[] {
  const form = config.get('user_input_form');
  const supplied = [
    ...(form?.items ?? []).flatMap(({ entries }) => entries.map(({ value }) => value)),
    ...(config.get('external_data_tools')?.items ?? []),
  ].flatMap((field) => field.get('variable')?.string ?? []);
  if (config.get('prompt_type')?.string !== 'advanced') {
    const text = config.get('pre_prompt')?.text();
    const template = { syntax: 'mustache', supplied, span: form?.span } as const;
    return text?.value ? [{ text, role: 'system', template }] : [];
  }
  const messages = config.get('chat_prompt_config', 'prompt')?.items ?? [];
  return [...messages, config.get('completion_prompt_config', 'prompt')].flatMap((message) => {
    const text = message?.get('text')?.text();
    const role = message?.get('role')?.string === 'system' ? 'system' : 'user';
    return text ? [{ text, role, template: { syntax: 'mustache' } }] : [];
  });
}

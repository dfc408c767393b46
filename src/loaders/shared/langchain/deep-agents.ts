import { stringOf } from '../../../code/read.js';
import type { CallValue, Value } from '../../../code/value.js';
import { createAgent, type Agent } from '../../../model/agent.js';
import { createContract } from '../../../model/contract.js';
import type { KnownEffect } from '../../../model/effect.js';
import { entriesOf } from '../../kit/entries.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot } from '../../kit/options.js';
import { defineTool } from '../../kit/tools.js';
import type { Agents } from './agents.js';
import { bind } from './bindings.js';
import { PromptReader } from './messages.js';
import { applyInterruptOn, applyMiddleware } from './middleware.js';

const BUILT_IN: readonly (readonly [string, KnownEffect])[] = [
  ['write_todos', 'read'],
  ['ls', 'read'],
  ['read_file', 'read'],
  ['glob', 'read'],
  ['grep', 'read'],
  ['write_file', 'write'],
  ['edit_file', 'write'],
];

/** Tools that it has only with some backends, or that stand for its delegates. */
const OTHER_NAMES = ['task', 'execute'];

function addBuiltIns(kit: Kit, agent: Agent, call: CallValue): void {
  for (const [name, effect] of BUILT_IN) {
    const catalogue = { effect, reason: "it works on the agent's own notes and files" };
    const tool = defineTool(kit, {
      name,
      span: call.span,
      parts: { origin: 'builtin', catalogue },
    });
    if (!agent.tools.some((binding) => binding.name === name))
      agent.tools.push(bind(tool, call.span));
  }
}

/** A sub-agent written as data has its parent's tools and approvals, unless it gives its own. */
function readSubagent(
  kit: Kit,
  agents: Agents,
  parent: Agent,
  call: CallValue,
  spec: Value,
): Agent | undefined {
  const name = stringOf(option(spec, 'name'));
  const runnable = option(spec, 'runnable', 'graph');
  if (runnable ?? name === undefined) return runnable && agents.of(runnable);
  const { limit, remedies } = parent;
  const agent = createAgent({ name: name ?? '', span: spec.span, limit, remedies });
  kit.model.agents.push(agent);
  if (optionSlot(spec, 'tools')) agents.readTools(agent, optionSlot(spec, 'tools'));
  else agent.tools = parent.tools.map((binding) => ({ ...binding, contract: createContract() }));
  addBuiltIns(kit, agent, call);
  new PromptReader(kit, agent).read(option(spec, 'systemPrompt', 'prompt'), 'system');
  const own = option(spec, 'interruptOn');
  applyInterruptOn(
    kit,
    agent,
    own ?? option(call, 'interruptOn'),
    (listed) => !own || OTHER_NAMES.includes(listed),
  );
  applyMiddleware(kit, agent, optionSlot(spec, 'middleware'));
  return agent;
}

export function readDeepAgent(kit: Kit, agents: Agents, agent: Agent, call: CallValue): void {
  addBuiltIns(kit, agent, call);
  const { entries, unread } = entriesOf(kit, optionSlot(call, 'subagents'));
  for (const { value, span } of [...entries, ...unread]) {
    const delegate = readSubagent(kit, agents, agent, call, value);
    if (delegate)
      agent.delegates.push({ name: delegate.name, span, agent: delegate, toolName: 'task' });
    else agent.gaps.handoffs.push(kit.unread('a sub-agent', value, span));
  }
  const isDelegated = (name: string): boolean =>
    agent.delegates.some((link) => link.agent?.tools.some((binding) => binding.name === name));
  applyInterruptOn(
    kit,
    agent,
    option(call, 'interruptOn'),
    (name) => OTHER_NAMES.includes(name) || isDelegated(name),
  );
}

import { bodyOf } from '../../../behaviour/body.js';
import { rolesOf, type Protocol } from '../../../behaviour/stages.js';
import { stringValue } from '../../../code/make.js';
import { booleanOf } from '../../../code/read.js';
import type { CallValue, Slot } from '../../../code/value.js';
import type { Agent, AgentLink } from '../../../model/agent.js';
import { createBinding } from '../../../model/tool.js';
import { linksOf, reachedFrom } from '../../kit/delegation.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot } from '../../kit/options.js';
import { defineTool } from '../../kit/tools.js';
import { addGates, NEEDS_APPROVAL } from './gates.js';

const SIGNATURE = ['context', 'arguments'] as const;

const ON_HANDOFF: Protocol = {
  title: 'the callback of the handoff',
  argumentFor: ({ index }, { args }) => (index === 1 ? args : undefined),
};

const MOVE_IT = '. A handoff has no such option, so first move what its callback does into a tool';

/** Whether the callback changes something outside, or hands what the model says to code that cannot be read. */
function acts({ code }: Kit, { value }: Slot): boolean {
  const fn = code.functionOf(value);
  const body = fn && bodyOf(code.interpret(fn), fn.span, rolesOf(fn, SIGNATURE), ['input']);
  return (
    !!body &&
    (body.effects.some(({ effect, mild }) => effect !== 'read' && !mild) ||
      (body.unread ?? []).some(({ parameters }) => parameters.length > 0))
  );
}

/** Reads `handoff(...)`. The model runs its callback by calling it, so one that acts is a tool as well. */
export function readHandoff(kit: Kit, agent: Agent, link: AgentLink, call: CallValue): void {
  const { span, name, toolName = name } = link;
  addGates(kit, link, { value: call }, call.language, 1);
  const callback = optionSlot(call, 'onHandoff');
  kit.behaviours.addHook(link, ON_HANDOFF, callback);
  if (!callback || !acts(kit, callback)) return;
  const tool = defineTool(kit, {
    name: toolName,
    span: call.span,
    description:
      option(call, 'toolDescriptionOverride') ?? stringValue(`Hands off to ${name}.`, span),
    input: option(call, 'inputType'),
    run: callback.value,
    signature: SIGNATURE,
  });
  const binding = createBinding(tool, { span });
  addGates(kit, binding, { value: call }, call.language, 1);
  agent.tools.push(binding);
  const { approval = '' } = agent.remedies;
  if (!approval.endsWith(MOVE_IT))
    agent.remedies = { ...agent.remedies, approval: approval + MOVE_IT };
}

/** A yes to a delegation approves none of the delegate's calls, but a finding about one should mention it. */
export function noteApprovedLinks({ behaviours }: Kit, agents: readonly Agent[]): void {
  const approvalOn = (link: AgentLink): Slot | undefined =>
    behaviours
      .hooksOf(link)
      .find(({ protocol, slot }) => protocol === NEEDS_APPROVAL && booleanOf(slot.value))?.slot;
  const linked = new Set(agents.flatMap(linksOf).map(({ agent }) => agent));
  const starts = agents.filter((agent) => agent.entry || !linked.has(agent));
  const open = reachedFrom(starts, (agent) => linksOf(agent).filter((link) => !approvalOn(link)));
  const description = 'an approval before its agent starts';
  for (const link of [...open].flatMap(linksOf)) {
    const span = approvalOn(link)?.span;
    if (!span || !link.agent) continue;
    for (const agent of reachedFrom([link.agent])) {
      if (open.has(agent)) continue;
      open.add(agent);
      for (const { contract } of agent.tools)
        contract.gates.push({ kind: 'other', description, span, claimed: false });
    }
  }
}

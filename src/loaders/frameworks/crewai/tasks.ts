import { booleanOf, numberOf } from '../../../code/read.js';
import type { Agent } from '../../../model/agent.js';
import { isHighImpact } from '../../../model/effect.js';
import type { Template } from '../../../model/prompt.js';
import type { Located } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import type { Kit } from '../../kit/kit.js';
import { addPrompts } from '../../kit/prompts.js';
import { isOpen } from '../../shared/python/functions.js';
import type { Settings } from './project.js';

const DEFAULT_GUARDRAIL_RETRIES = 3;

export function addTaskPrompts(
  kit: Kit,
  agent: Agent,
  task: Settings,
  template: Template | undefined,
): void {
  for (const field of ['description', 'expected_output'])
    addPrompts(kit, agent, task.get(field), { role: 'user', template });
  const gap = task.gap();
  if (gap) agent.gaps.prompt.push(gap);
}

/** A guardrail that rejects the answer runs the whole task again, tools and all. */
export function retryOf(task: Settings): Located<number> | undefined {
  const name = ['guardrail', 'guardrails'].find((field) => task.get(field));
  const span = name === undefined ? undefined : task.slot(name)?.span;
  const value =
    numberOf(task.get('guardrail_max_retries') ?? task.get('max_retries')) ??
    DEFAULT_GUARDRAIL_RETRIES;
  return span && value > 0 ? { value, span } : undefined;
}

function isSeenToBeGrave({ tool: { body, catalogue } }: Binding): boolean {
  if (catalogue) return isHighImpact(catalogue.effect) && catalogue.contained === undefined;
  return body?.effects.some(({ effect, sandboxed }) => isHighImpact(effect) && !sandboxed) ?? false;
}

/** `human_input=True` shows a person the task's answer, when its tools have already run. */
export function reportLateReview(kit: Kit, agent: Agent, task: Settings): void {
  const review = task.slot('human_input');
  if (!review || booleanOf(review.value) !== true) return;
  for (const { name } of agent.tools.filter(
    (binding) => isOpen(binding) && isSeenToBeGrave(binding),
  )) {
    kit.model.traps.push({
      kind: 'ineffective',
      span: review.span,
      cause: `human_input asks a person about the task's answer, after ${name} has run`,
      remedy: (agent.remedies.approval ?? '').replaceAll('{tool}', name),
      subject: { agent: agent.name, tool: name },
    });
  }
}

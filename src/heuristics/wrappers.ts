import type { Agent } from '../model/agent.js';
import { isHighImpact } from '../model/effect.js';

/** A tool that runs another agent is named for that agent's work, which is judged at the tool that does it. */
export function containWrappers({ tools, delegates }: Agent): void {
  for (const { agent, toolName } of delegates) {
    const wrapper = tools.find(({ name }) => name === toolName);
    if (!agent || !wrapper) continue;
    const { effect, source } = wrapper.impact;
    const isWorded = source === 'name' || source === 'description';
    if (
      isWorded &&
      isHighImpact(effect) &&
      agent.tools.some(({ impact }) => impact.effect === effect)
    )
      wrapper.impact = {
        ...wrapper.impact,
        contained: `it leaves that to ${agent.name}`,
        destination: undefined,
      };
  }
}

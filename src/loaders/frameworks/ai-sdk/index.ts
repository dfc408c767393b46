import { constructionOf, receiverOf } from '../../../code/origin.js';
import { callsIn } from '../../../code/trace.js';
import type { CallValue } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import { spanKey } from '../../../model/span.js';
import type { FrameworkLoader } from '../../framework-loader.js';
import { oncePerValue } from '../../kit/fingerprint.js';
import type { Kit } from '../../kit/kit.js';
import { readAgent } from './agents.js';
import { DURABLE_AGENTS, PACKAGES } from './dialect.js';
import { describeResumers, UI_PACKAGES } from './resume.js';
import { addStarts } from './starts.js';
import { readTool, TOOL_FACTORIES } from './tools.js';

const MODEL_CALLS = ['generateText', 'streamText', 'generateObject', 'streamObject', 'streamUI'];
const AGENT_CLASSES = ['ToolLoopAgent', 'Experimental_Agent', 'Agent', ...DURABLE_AGENTS];

/** A tool that runs another agent delegates to it. */
function linkDelegates(kit: Kit, agents: ReadonlyMap<CallValue, Agent>): void {
  const bySpan = new Map([...agents].map(([call, agent]) => [spanKey(call.span), agent]));
  for (const agent of new Set(agents.values())) {
    for (const { tool } of agent.tools) {
      const summary = kit.implementations.get(tool)?.summary;
      for (const call of summary ? callsIn(summary) : []) {
        const made = constructionOf(receiverOf(call));
        const source = made?.construct ? made : call;
        const target = agents.get(source) ?? bySpan.get(spanKey(source.span));
        const isNew = !agent.delegates.some((link) => link.agent === target);
        if (target && target !== agent && target.tools.length > 0 && isNew) {
          agent.delegates.push({ name: target.name, span: call.span, agent: target });
        }
      }
    }
  }
}

export const loader: FrameworkLoader = {
  name: 'the AI SDK',
  packages: { typescript: [...PACKAGES, ...UI_PACKAGES] },
  load(kit) {
    const used = new Set<string>();
    const agentFor = oncePerValue((call: CallValue) => readAgent(kit, call, used));
    const calls = kit.code.callsOf(PACKAGES, ...MODEL_CALLS, ...AGENT_CLASSES);
    for (const call of calls) addStarts(kit, call, agentFor(call));
    const agents = new Map(calls.map((call) => [call, agentFor(call)]));
    linkDelegates(kit, agents);
    describeResumers(kit, agents);
    for (const call of kit.code.callsOf(PACKAGES, ...TOOL_FACTORIES)) {
      const name = call.name ?? call.moment.helpers.at(-1)?.callee.name ?? call.within.of?.name;
      if (name !== undefined && !used.has(spanKey(call.span))) readTool(kit, call, name);
    }
  },
};

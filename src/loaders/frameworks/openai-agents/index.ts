import { argumentOf } from '../../../code/read.js';
import { spanKey } from '../../../model/span.js';
import type { FrameworkLoader } from '../../framework-loader.js';
import { linkNestedRuns } from '../../kit/delegation.js';
import { option } from '../../kit/options.js';
import { Agents } from './agents.js';
import { checkApprovals } from './approvals.js';
import { PACKAGES, sdkNameOf } from './dialect.js';
import { checkGuardrails } from './guardrails.js';
import { applyLinkGates } from './links.js';
import { applyRuns, runOf } from './runs.js';
import { readTool } from './tools.js';

export const loader: FrameworkLoader = {
  name: 'OpenAI Agents',
  packages: PACKAGES,
  load(kit) {
    const agents = new Agents(kit);
    for (const call of kit.code.calls) agents.of(call);
    // Tools that no agent holds belong in the model too.
    for (const call of kit.code.calls) readTool(kit, call);
    const runs = kit.code.calls.flatMap((call) => runOf(kit, agents, call) ?? []);
    for (const agent of agents.definitions.keys())
      linkNestedRuns(kit, agent, (call) => runOf(kit, agents, call)?.starts ?? []);
    const nested = new Set(
      [...agents.definitions.keys()].flatMap(({ delegates }) =>
        delegates.map(({ span }) => spanKey(span)),
      ),
    );
    for (const { call, starts } of runs)
      for (const agent of starts) agent.entry ||= !nested.has(spanKey(call.span));
    for (const { call, starts, isOpen } of runs) {
      const context = option(call, 'context');
      const given =
        sdkNameOf(context)?.startsWith('RunContext') && context?.kind === 'call'
          ? argumentOf(context, 0, 'context')
          : context;
      for (const agent of isOpen && starts.length === 0 ? agents.definitions.keys() : starts)
        kit.behaviours.addStart(agent, { call, context: { context: given } });
    }
    applyRuns(kit, agents, runs);
    checkApprovals(kit, agents, runs);
    applyLinkGates(kit, agents);
    checkGuardrails(kit, agents, runs);
  },
};

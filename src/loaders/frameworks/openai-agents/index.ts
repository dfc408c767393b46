import { spanKey } from '../../../model/span.js';
import type { FrameworkLoader } from '../../framework-loader.js';
import { linkNestedRuns } from '../../kit/delegation.js';
import { Agents } from './agents.js';
import { checkApprovals } from './approvals.js';
import { PACKAGES } from './dialect.js';
import { checkGuardrails } from './guardrails.js';
import { addLifecycleHooks } from './lifecycle.js';
import { noteApprovedLinks } from './links.js';
import { addStart, applyRuns, runOf } from './runs.js';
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
    for (const run of runs) addStart(kit, agents, run, nested.has(spanKey(run.call.span)));
    addLifecycleHooks(kit, agents, runs);
    applyRuns(kit, agents, runs);
    checkApprovals(kit, agents, runs);
    noteApprovedLinks(kit, [...agents.definitions.keys()]);
    checkGuardrails(kit, agents, runs);
  },
};

import { valuesIn } from '../../../code/make.js';
import { callsOn, methodOf } from '../../../code/origin.js';
import { dependsOn } from '../../../code/flow.js';
import { isToolCalls } from '../../../code/pending.js';
import { callsIn } from '../../../code/trace.js';
import type { CallValue } from '../../../code/value.js';
import { spanKey } from '../../../model/span.js';
import type { FrameworkLoader } from '../../framework-loader.js';
import { fingerprint } from '../../kit/fingerprint.js';
import { gateAll, unreadGate } from '../../shared/langchain/middleware.js';
import { agentOfCall, modelCallOf, runnableOf } from '../../shared/langchain/models.js';
import { nameAt } from '../../shared/langchain/names.js';
import { PACKAGES } from '../../shared/langchain/packages.js';
import { declaredTool } from '../../shared/langchain/tools.js';
import { Graphs, isBuilder } from './graphs.js';

function readGraphs(graphs: Graphs, call: CallValue): void {
  if (!isBuilder(call)) return void graphs.graphOf(call);
  const compiles = callsOn(call, 'compile').filter((use) => methodOf(use) === 'compile');
  if (compiles.length === 0) graphs.ofBuilder(call);
  for (const compile of compiles) graphs.ofBuilder(call, compile);
}

/** A model that is called outside any graph. If the same function runs the calls that it asks for, that is a loop written by hand. */
function readLooseCall(graphs: Graphs, call: CallValue, seen: Set<string>): void {
  const { kit, agents, covered } = graphs;
  const runnable = runnableOf(call);
  if (
    !runnable ||
    covered.has(spanKey(call.span)) ||
    agents.of(runnable) ||
    graphs.graphOf(runnable) ||
    declaredTool(kit, runnable)
  )
    return;
  const request = modelCallOf(call);
  if (
    !request ||
    (request.isPresumed && request.before.length === 0) ||
    seen.has(fingerprint(call))
  )
    return;
  seen.add(fingerprint(call));
  const runsCalls = callsIn(call.within).some(
    (other) =>
      other !== call &&
      runnableOf(other) &&
      valuesIn(other).some((value) => dependsOn(value, isToolCalls)),
  );
  if (request.tools && runsCalls) return void graphs.ofLoop(call);
  const agent = agentOfCall(kit, request, nameAt({ ...call, name: undefined }));
  gateAll(
    agent,
    unreadGate(
      call.span,
      'the model only asks for the call, and the application decides whether it runs',
    ),
  );
}

export const loader: FrameworkLoader = {
  name: 'LangGraph and LangChain',
  packages: { typescript: PACKAGES, python: PACKAGES },
  load(kit) {
    const { calls, instances } = kit.code;
    const graphs = new Graphs(kit);
    for (const value of [...calls, ...instances]) declaredTool(kit, value);
    for (const call of calls) graphs.agents.of(call);
    for (const call of calls) readGraphs(graphs, call);
    const seen = new Set<string>();
    for (const call of calls) readLooseCall(graphs, call, seen);
    graphs.finish();
  },
};

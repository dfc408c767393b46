import type { Model } from '../model/model.js';
import type { Analysis } from './analysis.js';

export function analyzeModel(model: Model): Analysis {
  const runs = model.agents.map((agent) => ({
    entry: { agent },
    agents: [agent],
    sites: agent.tools.map((binding) => ({ binding, agent })),
    open: agent.gaps.tools.length > 0,
  }));
  return { obligations: [], runs, approvals: new Map(), readsUnset: () => undefined };
}

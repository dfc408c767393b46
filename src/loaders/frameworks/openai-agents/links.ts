import type { AgentLink } from '../../../model/agent.js';
import type { Gate } from '../../../model/contract.js';
import { linksOf, reachedFrom } from '../../kit/delegation.js';
import type { Kit } from '../../kit/kit.js';
import type { Agents } from './agents.js';

function keyOf(gate: Gate): string {
  return gate.kind === 'fact' ? `fact ${gate.fact.name}` : gate.kind;
}

/** What a gate on the way to an agent says of each later call. Only a fact that nothing clears is still true by then. */
function inherited(kit: Kit, gate: Gate): Gate {
  const { span, claimed } = gate;
  const isCleared = (name: string): boolean =>
    kit.model.tools.some(({ contract }) => contract.invalidates.some((fact) => fact.name === name));
  if (gate.kind === 'unread' || (gate.kind === 'fact' && !isCleared(gate.fact.name))) return gate;
  const what = gate.kind === 'approval' ? 'an approval' : 'a check';
  return { kind: 'other', description: `${what} before its agent starts`, span, claimed };
}

/** A gate that lies on every way to an agent stands before all of that agent's tools. */
export function applyLinkGates(kit: Kit, agents: Agents): void {
  const keys = new Set([...agents.linkGates.values()].flat().map(keyOf));
  const all = [...agents.definitions.keys()];
  const linked = new Set(all.flatMap(linksOf).map(({ agent }) => agent));
  const starts = all.filter((agent) => agent.entry || !linked.has(agent));
  for (const key of keys) {
    const gateOn = (link: AgentLink): Gate | undefined =>
      agents.linkGates.get(link)?.find((gate) => keyOf(gate) === key);
    const open = reachedFrom(starts, (agent) => linksOf(agent).filter((link) => !gateOn(link)));
    for (const link of [...open].flatMap(linksOf)) {
      const gate = gateOn(link);
      if (!gate || !link.agent) continue;
      for (const agent of reachedFrom([link.agent])) {
        if (open.has(agent)) continue;
        open.add(agent);
        for (const { contract } of agent.tools) contract.gates.push(inherited(kit, gate));
      }
    }
  }
}

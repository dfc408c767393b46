// Where the code uses the runtime guard, finds the calls that it will not see or will misjudge.
import type { Agent } from '../model/agent.js';
import { isApproval, type Contract, type Requirement } from '../model/contract.js';
import {
  breaks,
  needsOfInvariant,
  needsOfRequirement,
  type Miswiring,
  type Need,
} from '../model/guard.js';
import { holdingsOf, type Holding, type Model } from '../model/model.js';
import type { Binding } from '../model/tool.js';
import type { Trap } from '../model/trap.js';
import { stakeIn, type Stake } from '../policy/stakes.js';
import { concerns, isEnforceable } from '../policy/step/automata.js';
import { MultiMap } from '../util/multi-map.js';
import { impactFromWords } from './impact.js';

type Fault = Pick<Trap, 'kind' | 'cause' | 'remedy'>;

/** What the guarded tools of one run rely on. */
interface Reliance {
  readonly guarded: Binding;
  readonly facts: ReadonlySet<string>;
  readonly labels: ReadonlySet<string>;
}

export function findGuardHoles(model: Model): void {
  const holdings = holdingsOf(model);
  if (!holdings.some(({ binding }) => binding.guard)) return;
  const teams = teamsOf(model.agents);
  const runs = MultiMap.groupBy(holdings, ({ agent, workflow }) =>
    agent ? teams.get(agent) : workflow,
  );
  const reported = new Set<Binding['span']>();
  for (const run of runs.values()) {
    markSplitState(run);
    for (const holding of run) reportMiswirings(holding, model);
    const reliance = relianceOf(run);
    if (!reliance) continue;
    for (const { binding, agent } of run) {
      if (binding.presumed ?? binding.outsideGuard) continue;
      const fault = binding.guard
        ? misjudged(binding, reliance, model)
        : leftOutside(binding, reliance, model);
      if (fault?.kind === 'bypassed') binding.outsideGuard = true;
      if (!fault || reported.has(binding.span)) continue;
      reported.add(binding.span);
      const { span } = binding.guard ?? reliance.guarded.guard ?? binding;
      const related = [{ span, message: 'the guard wraps tools here' }];
      model.traps.push({
        ...fault,
        span: binding.span,
        subject: { agent: agent?.name, tool: binding.name },
        related,
      });
    }
  }
}

/** Tools that two guards keep, or one guard under two keys, know nothing of each other's calls. */
function markSplitState(run: readonly Holding[]): void {
  const guarded = run.map(({ binding }) => binding).filter(({ guard }) => guard?.state);
  const differs = (part: 'guard' | 'key'): boolean =>
    new Set(guarded.flatMap(({ guard }) => guard?.state?.[part] ?? [])).size > 1;
  const span = guarded.at(-1)?.guard?.span;
  if (!span || !(differs('guard') || differs('key'))) return;
  const split: Miswiring = {
    loses: ['facts', 'history'],
    span,
    cause:
      'The tools of one run are wrapped by different guards or under different keys, so neither sees the calls of the other',
    remedy: 'wrap them all with one guard and one key',
  };
  for (const binding of guarded)
    binding.guard &&= {
      ...binding.guard,
      miswirings: [...(binding.guard.miswirings ?? []), split],
    };
}

/** A miswiring is a fault only where the policy asks for something that it breaks. */
function reportMiswirings({ binding, agent }: Holding, model: Model): void {
  const { name, contract, impact, guard } = binding;
  const call = { tool: name, effect: impact.effect };
  const demands: Need[][] = [
    ...contract.requires.filter(({ origin }) => origin === 'policy').map(needsOfRequirement),
    ...contract.forbids.map((): Need[] => ['history']),
    ...model.invariants
      .filter((invariant) => isEnforceable(invariant) && concerns(invariant, call))
      .map(needsOfInvariant),
    ...(stakeIn({ ...call, contract }, model.invariants) ? [[]] : []),
  ];
  for (const miswiring of guard?.miswirings ?? []) {
    if (!demands.some((needs) => breaks(miswiring, needs))) continue;
    const { loses, span, cause, remedy } = miswiring;
    binding.outsideGuard = true;
    const kind = loses.includes('approval') ? 'self-approved' : 'ineffective';
    model.traps.push({ kind, span, cause, remedy, subject: { agent: agent?.name, tool: name } });
  }
}

/** For each agent, one that stands for all that it is linked with by handoffs and delegation. */
function teamsOf(agents: readonly Agent[]): Map<Agent, Agent> {
  const linked = new MultiMap<Agent, Agent>();
  for (const agent of agents) {
    for (const other of [...agent.handoffs, ...agent.delegates].flatMap(
      (link) => link.agent ?? [],
    )) {
      linked.add(agent, other);
      linked.add(other, agent);
    }
  }
  const teams = new Map<Agent, Agent>();
  for (const first of agents) {
    const team = new Set(teams.has(first) ? [] : [first]);
    for (const member of team) {
      teams.set(member, first);
      for (const other of linked.get(member) ?? []) team.add(other);
    }
  }
  return teams;
}

function relianceOf(run: readonly Holding[]): Reliance | undefined {
  const bindings = run.map(({ binding }) => binding).filter(({ guard }) => guard?.value === 'seen');
  const [guarded] = bindings;
  const contracts = bindings.map(({ contract }) => contract);
  const facts = contracts.flatMap(({ requires }) => requires.map(({ fact }) => fact.name));
  const labels = contracts.flatMap(({ forbids }) => forbids.map(({ value }) => value));
  return guarded && { guarded, facts: new Set(facts), labels: new Set(labels) };
}

function hasOwnGate({ gates }: Contract, { fact }: Requirement): boolean {
  return gates.some((gate) =>
    gate.kind === 'approval' ? isApproval(fact) : 'fact' in gate && gate.fact.name === fact.name,
  );
}

function leftOutside(
  { name, contract, impact }: Binding,
  { facts, labels }: Reliance,
  model: Model,
): Fault | undefined {
  const unenforced = {
    ...contract,
    requires: contract.requires.filter((each) => each.consumes || !hasOwnGate(contract, each)),
    establishes: contract.establishes.filter(({ fact }) => facts.has(fact.name)),
    invalidates: contract.invalidates.filter((fact) => facts.has(fact.name)),
  };
  const stake = stakeIn(
    { tool: name, effect: impact.effect, contract: unenforced },
    model.invariants,
  );
  const label = impact.returns.find((each) => labels.has(each));
  const loss = stake
    ? lossOf(stake)
    : label && `the guard does not see the ${label} data that it returns`;
  if (!loss) return undefined;
  return {
    kind: 'bypassed',
    cause: `${name} is outside the guard, so ${loss}`,
    remedy: `pass ${name} through the guard's \`wrap\`, with the other tools`,
  };
}

function lossOf(stake: Stake): string {
  switch (stake.kind) {
    case 'requires':
      return `nothing makes it wait for ${stake.fact}`;
    case 'invariant':
      return `its calls do not count towards ${stake.name}`;
    case 'establishes':
    case 'invalidates':
      return `the guard never learns that it ${stake.kind} ${stake.fact}`;
    default:
      return `its \`${stake.kind}\` is not applied`;
  }
}

/** The guard cannot read a tool's body, so what only the body shows must be put in the policy. */
function misjudged(
  { name, tool, contract, impact }: Binding,
  { labels }: Reliance,
  model: Model,
): Fault | undefined {
  const guess = impactFromWords(name, tool.description?.value ?? '', contract);
  const key = contract.effectKeys?.find(
    ({ effect, except }) => effect !== 'read' && (effect === guess.effect) === except,
  );
  const missed = key
    ? { name: `effect:${key.except ? '!' : ''}${key.effect}` }
    : model.invariants.find(
        (invariant) =>
          isEnforceable(invariant) &&
          concerns(invariant, { tool: name, effect: impact.effect }) &&
          !concerns(invariant, { tool: name, effect: guess.effect }),
      );
  const label = impact.returns.find((each) => labels.has(each) && !guess.returns.includes(each));
  if (!missed && label === undefined) return undefined;
  const [loss, entry] = missed
    ? [`has the effect ${impact.effect}, which ${missed.name} selects`, `effect: ${impact.effect}`]
    : [`returns ${label ?? ''} data`, `returns: [${impact.returns.join(', ')}]`];
  return {
    kind: 'ineffective',
    cause: `The guard cannot tell from its name and description that ${name} ${loss}`,
    remedy: `add \`${entry}\` to ${name} in the policy`,
  };
}

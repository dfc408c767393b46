import type { Hook } from '../../../behaviour/stages.js';
import { sourcesOf } from '../../../code/flow.js';
import { argumentOf, numberOf, presentOptionsOf } from '../../../code/read.js';
import type { CallValue } from '../../../code/value.js';
import type { Limit } from '../../../model/remedies.js';
import { spanKey } from '../../../model/span.js';
import { uniqueBy } from '../../../util/lists.js';
import { MultiMap } from '../../../util/multi-map.js';
import type { FrameworkLoader } from '../../framework-loader.js';
import type { Kit } from '../../kit/kit.js';
import { option } from '../../kit/options.js';
import { reportHelperCalls } from '../../shared/python/functions.js';
import { reportMisspelt } from '../../shared/python/hooks.js';
import { addStandIns, readAgent } from './agents.js';
import { describeConfirmations } from './answers.js';
import { applyHook, hooksOfAgent, hooksOfPlugins } from './callbacks.js';
import { adkClassOf } from './dialect.js';
import { describeSessions } from './sessions.js';
import { readPrompts, StateKeys } from './state.js';
import { readCodedTransfers } from './transfers.js';
import { treeOf, Units, type Unit } from './units.js';
import { Workflows } from './workflows.js';

const HOSTS = ['App', 'Runner', 'InMemoryRunner'];

/** The agents that an `App` or a runner runs. */
function hostedBy(units: Units, host: CallValue): Unit[] {
  const given =
    argumentOf(host, 0, 'agent', 'root_agent', 'node') ?? option(option(host, 'app'), 'root_agent');
  return presentOptionsOf(given)
    .flatMap((value) => units.of(value) ?? [])
    .flatMap((root) => [...treeOf(root)]);
}

/** What the runs of a runner make of `max_llm_calls`. Zero or less lifts it. */
function limitOf(runner: CallValue): Limit | undefined {
  const configs = runner.uses
    .flatMap((run) => option(run, 'run_config') ?? [])
    .flatMap((config) => sourcesOf(config));
  const limits = configs.flatMap((config) =>
    adkClassOf(config) === 'RunConfig' ? (option(config, 'max_llm_calls') ?? []) : [],
  );
  const steps = limits.map(numberOf);
  if (steps.some((count) => count !== undefined && count <= 0)) return { kind: 'none' };
  return steps.length > 0 ? { kind: 'set', steps: steps[0] } : undefined;
}

function applyHooks(kit: Kit, units: Units, hosts: readonly CallValue[]): void {
  const uses: (readonly [Hook, Unit])[] = [
    ...hosts.flatMap((host) =>
      hooksOfPlugins(kit, host).flatMap((hook) =>
        hostedBy(units, host).map((unit) => [hook, unit] as const),
      ),
    ),
    ...units.all.flatMap((unit) =>
      hooksOfAgent(kit, unit.source).map((hook) => [hook, unit] as const),
    ),
  ];
  const keyOf = ({ slot, protocol }: Hook): string => protocol.title + spanKey(slot.value.span);
  for (const [{ agent }, own] of MultiMap.groupBy(uses, ([, unit]) => unit))
    for (const hook of uniqueBy(
      own.map(([one]) => one),
      keyOf,
    ))
      applyHook(kit, agent, hook);
  for (const shared of MultiMap.groupBy(uses, ([hook]) => keyOf(hook)).values()) {
    const agents = new Set(shared.map(([, { agent }]) => agent));
    for (const [hook] of shared.slice(0, 1)) reportMisspelt(kit, hook, [...agents]);
  }
}

/** One that is inside another is laid out as a part of it. */
function isOutermostWorkflow({ kind, parent, children }: Unit): boolean {
  if (kind === 'llm' || kind === 'remote' || (parent && parent.kind !== 'llm')) return false;
  return kind === 'graph' || kind === 'custom' || children.length > 0;
}

export const loader: FrameworkLoader = {
  name: 'Google ADK',
  packages: { python: ['google.adk'] },
  load(kit) {
    const units = new Units(kit);
    for (const unit of units.all) if (unit.kind === 'llm') readAgent(kit, units, unit);
    describeConfirmations(
      kit,
      units.all.flatMap(({ agent }) => agent.tools),
    );
    const hosts = kit.code.calls.filter((call) => HOSTS.includes(adkClassOf(call) ?? ''));
    for (const host of hosts) {
      const limit = limitOf(host);
      if (limit) for (const { agent } of hostedBy(units, host)) agent.limit = limit;
    }
    const workflows = new Workflows(kit, units);
    for (const unit of units.all.filter(isOutermostWorkflow)) workflows.of(unit);
    applyHooks(kit, units, hosts);
    describeSessions(kit, units.all, new Map(hosts.map((host) => [host, hostedBy(units, host)])));
    for (const unit of units.all) readCodedTransfers(kit, unit);
    addStandIns(kit, units);
    const keys = new StateKeys(kit, units.all, workflows.ordered);
    for (const unit of units.all.filter(({ kind }) => kind === 'llm')) {
      readPrompts(kit, keys, unit);
      reportHelperCalls(kit, unit.agent);
    }
  },
};

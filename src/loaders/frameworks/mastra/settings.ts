import { pathOf } from '../../../code/flow.js';
import { methodOf } from '../../../code/origin.js';
import { itemsOf, numberOf, presentOptionsOf } from '../../../code/read.js';
import type { CallValue, Slot, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import type { Limit } from '../../../model/remedies.js';
import type { Kit } from '../../kit/kit.js';
import { loosest } from '../../kit/limits.js';
import { option, optionSlot } from '../../kit/options.js';
import { PACKAGES } from './packages.js';

const DEFAULT_STEPS = 5;
const DEFAULTS = [
  'defaultOptions',
  'defaultVNextStreamOptions',
  'defaultStreamOptions',
  'defaultGenerateOptions',
];

/** One `new Agent({...})`, the agent that is read from it, and the calls that are seen to run it. */
export interface Setting {
  readonly kit: Kit;
  readonly call: CallValue;
  readonly agent: Agent;
  readonly runs: readonly CallValue[];
}

export function isRun(call: CallValue): boolean {
  return /^((generate|stream)(VNext|Legacy)?|network)$/.test(methodOf(call) ?? '');
}

/** An option as each run has it: its own, or else the agent's. With no run in view, the agent's alone. */
export function perRun({ kit, call, runs }: Setting, name: string): (Slot | undefined)[] {
  const defaults = DEFAULTS.flatMap((key) => optionSlot(call, key)?.value ?? []).map((value) =>
    kit.code.resultOf(value),
  );
  const [fallback] = [...defaults, call].flatMap((holder) => optionSlot(holder, name) ?? []);
  return runs.length === 0
    ? [fallback]
    : runs.map((run) => optionSlot(run.args[1]?.value, name) ?? fallback);
}

function limitFrom(maxSteps: Value | undefined, stopWhen: Value | undefined): Limit {
  if (maxSteps?.kind === 'external' && maxSteps.path.at(-1) === 'Infinity') return { kind: 'none' };
  if (maxSteps) return { kind: 'set', steps: numberOf(maxSteps) };
  if (!stopWhen) return { kind: 'default', steps: DEFAULT_STEPS };
  // A `stopWhen` replaces the default.
  const conditions = presentOptionsOf(stopWhen).flatMap((one) =>
    itemsOf(one).map(({ value }) => value),
  );
  const calls = conditions.filter((one) => one.kind === 'call');
  const count = calls.find((one) => ['stepCountIs', 'isStepCount'].includes(methodOf(one) ?? ''));
  if (count) return { kind: 'set', steps: numberOf(count.args[0]?.value) };
  const leftToModel = calls.filter((one) =>
    ['hasToolCall', 'isLoopFinished'].includes(methodOf(one) ?? ''),
  );
  return { kind: leftToModel.length === conditions.length ? 'none' : 'unknown' };
}

export function limitOf(setting: Setting): Limit {
  const stops = perRun(setting, 'stopWhen');
  return (
    loosest(
      perRun(setting, 'maxSteps').map((slot, index) => limitFrom(slot?.value, stops[index]?.value)),
    ) ?? { kind: 'unknown' }
  );
}

/** Tools and hooks find a run's context under the name that it is given by. */
export function addStarts(setting: Setting): void {
  const { kit, agent, runs } = setting;
  const [current, former] = [perRun(setting, 'requestContext'), perRun(setting, 'runtimeContext')];
  for (const [index, call] of runs.entries()) {
    const context = { requestContext: current[index]?.value, runtimeContext: former[index]?.value };
    const given = context.requestContext ?? context.runtimeContext;
    const root = given && pathOf(given).root;
    // A tool that passes its own context on continues the run that called it.
    const isPassedOn =
      root?.kind === 'parameter' &&
      kit.code
        .callsOf(PACKAGES, 'createTool')
        .some((tool) => kit.code.functionOf(option(tool, 'execute'))?.node === root.of.node);
    if (!isPassedOn) kit.behaviours.addStart(agent, { call, context });
  }
}

const GATING = [
  'requireToolApproval',
  'hooks',
  'activeTools',
  'prepareStep',
  'requestContext',
  'runtimeContext',
];

/** A run through Mastra's own server has none of the options that the runs in view give. */
export function assumeRunsInView({ agent, runs }: Setting): void {
  if (!runs.some((run) => option(run.args[1]?.value, ...GATING))) return;
  for (const binding of agent.tools)
    binding.assumes = [
      `${agent.name} is run only by the calls in view, and not through Mastra's server`,
    ];
}

import type { Hook } from '../../../behaviour/stages.js';
import { pathOf } from '../../../code/flow.js';
import { slotFor } from '../../../code/make.js';
import { constructionOf } from '../../../code/origin.js';
import {
  argumentOf,
  isNothing,
  itemsOf,
  numberOf,
  presentOptionsOf,
  slotOf,
  stringOf,
} from '../../../code/read.js';
import { schemaOf } from '../../../code/schema/index.js';
import type { CallValue, Value } from '../../../code/value.js';
import { createAgent, type Agent } from '../../../model/agent.js';
import type { Limit } from '../../../model/remedies.js';
import { spanKey } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import { callerName } from '../../kit/caller-name.js';
import { entriesOf } from '../../kit/entries.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot, unreadOptions } from '../../kit/options.js';
import { addPrompts } from '../../kit/prompts.js';
import { providerOf } from '../../kit/provider.js';
import { reportMisspelt } from '../../shared/python/hooks.js';
import { kindOf, remediesAt } from './dialect.js';
import { CAPABILITY_HOOKS, PREPARE_ALL } from './hooks.js';
import { registrationsOn } from './registrations.js';
import { readLibraryTool } from './tools.js';
import { Toolbox } from './toolsets.js';
import { isFromSpec } from './unread.js';

const DEFAULT_REQUESTS = 50;

/** The loosest limit of any run. `request_limit=None` lifts it, unless another limit is given. */
function limitOf(runs: readonly CallValue[]): Limit {
  const limits = runs.flatMap((run) => option(run, 'usage_limits') ?? []);
  const requests = limits.flatMap((given) => optionSlot(given, 'request_limit')?.value ?? []);
  const isLifted = (given: Value): boolean =>
    given.kind === 'call' &&
    given.keywords.fields.has('request_limit') &&
    [...given.keywords.fields.values()].every(({ value }) => isNothing(value));
  if (limits.some(isLifted)) return { kind: 'none' };
  return requests.length > 0
    ? { kind: 'set', steps: numberOf(requests[0]) }
    : { kind: 'default', steps: DEFAULT_REQUESTS };
}

function readPrompts(kit: Kit, agent: Agent, source: CallValue, runs: readonly CallValue[]): void {
  const given = [source, ...runs].flatMap((one) =>
    ['system_prompt', 'instructions'].flatMap((name) => optionSlot(one, name) ?? []),
  );
  const registered = registrationsOn(source, 'system_prompt', 'instructions').map(({ run }) =>
    slotFor(kit.code.functionOf(run) ?? run),
  );
  for (const { value, span } of [...given, ...registered]) {
    for (const part of value.kind === 'list' ? itemsOf(value).map((item) => item.value) : [value]) {
      const template =
        part.kind === 'call' && kindOf(part) === 'TemplateStr' ? part.args[0]?.value : undefined;
      addPrompts(kit, agent, template ?? part, {
        span,
        template: template && { syntax: 'mustache' },
      });
    }
  }
}

function toolsOfCapability(
  kit: Kit,
  toolbox: Toolbox,
  capability: Value,
  span: Value['span'],
): Binding[] {
  const kind = kindOf(capability) ?? '';
  const first = constructionOf(capability)?.args[0]?.value;
  if (kind.startsWith('MCP')) return toolbox.listedAtRunTime(capability, span);
  if (kind === 'Toolset') return toolbox.toolset(first, span);
  if (kind === 'Capability')
    return [
      ...toolbox.ownTools(capability),
      ...toolbox.toolsets(optionSlot(capability, 'toolsets')),
    ];
  if (slotOf(capability, 'get_toolset'))
    return toolbox.toolset(kit.code.member(capability, 'get_toolset'), span);
  const known = readLibraryTool(
    kit,
    (/^(Native|Builtin)Tool$/.test(kind) ? first : undefined) ?? capability,
    span,
  );
  return known ? [known] : [];
}

/** A hook, and the only tools that it is for, if it names them. */
type ScopedHook = Hook & { readonly tools?: Value };

function hooksOfCapability(kit: Kit, capability: Value): ScopedHook[] {
  const prepare =
    kindOf(capability) === 'PrepareTools' ? constructionOf(capability)?.args[0] : undefined;
  if (prepare) return [{ slot: prepare, protocol: PREPARE_ALL }];
  return CAPABILITY_HOOKS.flatMap(([name, protocol]) => {
    const own = optionSlot(capability, name);
    const value =
      own && capability.kind === 'record' ? kit.code.member(capability, name) : own?.value;
    const decorated = registrationsOn(capability, name).map(({ call, run }) => ({
      slot: { value: run, span: call.span },
      protocol,
      tools: option(call, 'tools'),
    }));
    return own && value ? [{ slot: { ...own, value }, protocol }, ...decorated] : decorated;
  });
}

function applyHook(kit: Kit, agent: Agent, hook: ScopedHook): void {
  const listed = itemsOf(hook.tools).map(({ value, span }) => ({
    value: stringOf(value) ?? '',
    span,
  }));
  const covered = agent.tools.filter(
    ({ name }) => !hook.tools || listed.some(({ value }) => value === name),
  );
  for (const binding of covered) kit.behaviours.addHook(binding, hook.protocol, hook.slot);
  reportMisspelt(kit, hook, [agent], listed);
}

function readTools(kit: Kit, agent: Agent, source: CallValue, runs: readonly CallValue[]): void {
  const toolbox = new Toolbox(kit, agent);
  const listed = (...names: string[]): ReturnType<typeof entriesOf> =>
    entriesOf(kit, optionSlot(source, ...names));
  const extras = [listed('capabilities'), listed('builtin_tools')];
  const capabilities = extras.flatMap(({ entries }) => entries);
  for (const { value, span } of [
    ...extras.flatMap(({ unread }) => unread),
    ...capabilities.filter((one) => !kindOf(one.value)),
  ])
    agent.gaps.tools.push(kit.unread('a capability', value, span));
  const own = [
    ...toolbox.ownTools(source),
    ...toolbox.toolsets(optionSlot(source, 'toolsets', 'mcp_servers')),
    ...registrationsOn(source, 'toolset').flatMap(({ call, run }) =>
      toolbox.toolset(run, call.span),
    ),
    ...capabilities.flatMap(({ value, span }) => toolsOfCapability(kit, toolbox, value, span)),
  ];
  // Runs are alternatives, so a toolset that several of them pass is there once.
  const perRun = runs.flatMap((run) => toolbox.toolsets(optionSlot(run, 'toolsets')));
  const keyOf = (binding: Binding): string =>
    [
      binding.name,
      binding.contract.gates.length,
      ...kit.behaviours.hooksOf(binding).map(({ slot }) => spanKey(slot.span)),
    ].join();
  const distinct = new Map(perRun.map((binding) => [keyOf(binding), binding]));
  agent.tools = [...own, ...distinct.values()];
  const prepare = optionSlot(source, 'prepare_tools');
  const hooks = capabilities.flatMap(({ value }) => hooksOfCapability(kit, value));
  for (const hook of prepare ? [{ slot: prepare, protocol: PREPARE_ALL }, ...hooks] : hooks)
    applyHook(kit, agent, hook);
  kit.onceSettled.push(() => {
    agent.tools = agent.tools.filter((binding) => !kit.behaviours.isHidden(binding));
  });
}

export function readAgent(kit: Kit, source: CallValue, runs: readonly CallValue[]): Agent {
  const [output, ...others] = presentOptionsOf(option(source, 'output_type', 'result_type'));
  const agent = createAgent({
    name: stringOf(option(source, 'name')) ?? callerName(source, source.name),
    span: source.span,
    provider: providerOf(argumentOf(source, isFromSpec(source) ? undefined : 0, 'model')),
    output: output?.kind === 'class' && others.length === 0 ? schemaOf(output) : undefined,
    limit: limitOf(runs),
    remedies: remediesAt(kit, source.span),
  });
  const hidden = unreadOptions(source);
  if (hidden) {
    const gap = kit.unread('some of the options', hidden.value, hidden.span);
    agent.gaps.tools.push(gap);
    agent.gaps.prompt.push(gap);
  }
  readPrompts(kit, agent, source, runs);
  readTools(kit, agent, source, runs);
  for (const call of runs) {
    const deps = option(call, 'deps');
    // A tool that passes its own `deps` on continues the run that called it.
    const { root, path } = pathOf(deps ?? call);
    if (root.kind !== 'parameter' || path.join('.') !== 'deps')
      kit.behaviours.addStart(agent, { call, context: { deps } });
  }
  kit.model.agents.push(agent);
  return agent;
}

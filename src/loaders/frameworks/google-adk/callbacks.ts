import type { Hook, Protocol } from '../../../behaviour/stages.js';
import { equals } from '../../../code/evaluate/operators.js';
import { conditionOf, negate } from '../../../code/logic.js';
import { computed, nothing } from '../../../code/make.js';
import { booleanOf, isNothing, presentOptionsOf, slotOf } from '../../../code/read.js';
import type { Slot, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import type { Binding } from '../../../model/tool.js';
import { entriesOf } from '../../kit/entries.js';
import type { Kit } from '../../kit/kit.js';
import { optionSlot } from '../../kit/options.js';
import { isOpen } from '../../shared/python/functions.js';
import { exitsOf } from '../../shared/python/hooks.js';
import { dialectAt } from './dialect.js';
import { answered } from './tools.js';

const BEFORE_TOOL = 'before_tool_callback';
const AFTER_TOOL = 'after_tool_callback';

function isEmpty(result: Value): boolean {
  return !isNothing(result) && booleanOf(conditionOf(result, 'python')) === false;
}

/** ADK passes a callback's arguments by name. */
const SKIPS_IF_TRUTHY: Protocol = {
  title: `the ${BEFORE_TOOL}`,
  argumentFor: ({ name, span }, { name: tool, args, objectWith }) => {
    if (name === 'tool_response' || name === 'result') return computed(span);
    if (name === 'tool') return objectWith({ name: tool });
    return name === 'args' || name === 'tool_args' ? args : undefined;
  },
  allows: (result) => negate(conditionOf(result, 'python')),
  answered,
};

const SKIPS_UNLESS_NONE: Protocol = {
  ...SKIPS_IF_TRUTHY,
  allows: (result) => equals(result, nothing(result.span), result.span),
};

const FOLLOWS: Protocol = { ...SKIPS_IF_TRUTHY, title: `the ${AFTER_TOOL}`, isAfter: true };

/** The functions of a callback option, which takes one or a list. */
export function callbacksOf(source: Value, name: string): Slot[] {
  const slot = optionSlot(source, name);
  if (!slot || isNothing(slot.value)) return [];
  const [list, ...others] = presentOptionsOf(slot.value);
  return list?.kind === 'list' && others.length === 0 ? list.items : [slot];
}

export function hooksOfAgent(kit: Kit, source: Value): Hook[] {
  const { skipsOnFalsy } = dialectAt(kit, source.span);
  return [
    ...callbacksOf(source, BEFORE_TOOL).map((slot, index, all) => ({
      slot,
      protocol: skipsOnFalsy && index === all.length - 1 ? SKIPS_UNLESS_NONE : SKIPS_IF_TRUTHY,
    })),
    ...callbacksOf(source, AFTER_TOOL).map((slot) => ({ slot, protocol: FOLLOWS })),
  ];
}

/** The methods of this name that the plugins of an `App` or a runner have. */
export function callbacksOfPlugins(kit: Kit, host: Value, name: string): Slot[] {
  return entriesOf(kit, optionSlot(host, 'plugins')).entries.flatMap(({ value, span }) =>
    slotOf(value, name) ? [{ value: kit.code.member(value, name), span }] : [],
  );
}

/** Plugins watch every agent of their host. ADK's own refuse no tool. */
export function hooksOfPlugins(kit: Kit, host: Value): Hook[] {
  return [
    ...callbacksOfPlugins(kit, host, BEFORE_TOOL).map((slot) => ({
      slot,
      protocol: SKIPS_UNLESS_NONE,
    })),
    ...callbacksOfPlugins(kit, host, AFTER_TOOL).map((slot) => ({ slot, protocol: FOLLOWS })),
  ];
}

/** `return {}` reads as a refusal, but does not skip the tool where a truthy result is needed. */
function reportEmptyRefusal(kit: Kit, agent: Agent, hook: Hook, binding: Binding): void {
  const exits =
    hook.protocol === SKIPS_IF_TRUTHY && isOpen(binding) ? exitsOf(kit, hook, binding) : [];
  const refusal = exits.find(({ kind, value }) => kind === 'return' && isEmpty(value));
  if (!refusal || !exits.some(({ value }) => isNothing(value))) return;
  kit.model.traps.push({
    kind: 'ineffective',
    span: refusal.span,
    cause: `the ${BEFORE_TOOL} refuses ${binding.name} with an empty result, which ADK passes over here`,
    remedy: 'return a dict that says why, such as `{"error": "not allowed"}`',
    subject: { agent: agent.name, tool: binding.name },
  });
}

export function applyHook(kit: Kit, agent: Agent, hook: Hook): void {
  // The model's provider runs the built-in searches, and no callback sees them.
  for (const binding of agent.tools.filter(
    ({ tool }) => tool.origin !== 'builtin' || tool.name === 'load_web_page',
  )) {
    kit.behaviours.addHook(binding, hook.protocol, hook.slot);
    kit.onceSettled.push(() => reportEmptyRefusal(kit, agent, hook, binding));
  }
}

import { conditionOf, negate } from '../../../code/logic.js';
import { slotFor } from '../../../code/make.js';
import { booleanOf, isNothing, presentOptionsOf, slotOf } from '../../../code/read.js';
import type { Slot, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import type { Binding } from '../../../model/tool.js';
import { entriesOf } from '../../kit/entries.js';
import type { Kit } from '../../kit/kit.js';
import { optionSlot } from '../../kit/options.js';
import { isOpen } from '../../shared/python/functions.js';
import {
  consult,
  exitsOf,
  gatesOfHook,
  type Hook,
  type Protocol,
} from '../../shared/python/hooks.js';
import { dialectAt } from './dialect.js';
import { isConfirmation } from './tools.js';

const BEFORE_TOOL = 'before_tool_callback';

function isEmpty(result: Value): boolean {
  return !isNothing(result) && booleanOf(conditionOf(result, 'python')) === false;
}

/** ADK passes a callback's arguments by name. */
const SKIPS_IF_TRUTHY: Protocol = {
  title: `the ${BEFORE_TOOL}`,
  argumentFor: ({ name }, { name: tool, args, objectWith }) => {
    if (name === 'tool') return objectWith({ name: tool });
    return name === 'args' || name === 'tool_args' ? args : undefined;
  },
  allows: (result) => negate(conditionOf(result, 'python')),
  asks: isConfirmation,
};

const SKIPS_UNLESS_NONE: Protocol = {
  ...SKIPS_IF_TRUTHY,
  allows: (result) => !isEmpty(result) && SKIPS_IF_TRUTHY.allows(result),
};

/** The functions of a callback option, which takes one or a list. */
export function callbacksOf(source: Value, name: string): Slot[] {
  const slot = optionSlot(source, name);
  if (!slot || isNothing(slot.value)) return [];
  const [list, ...others] = presentOptionsOf(slot.value);
  return list?.kind === 'list' && others.length === 0 ? list.items : [slot];
}

export function hooksOfAgent(kit: Kit, source: Value): Hook[] {
  const { skipsOnFalsy } = dialectAt(kit, source.span);
  return callbacksOf(source, BEFORE_TOOL).map((slot, index, all) => ({
    slot,
    protocol: skipsOnFalsy && index === all.length - 1 ? SKIPS_UNLESS_NONE : SKIPS_IF_TRUTHY,
  }));
}

/** The plugins of an `App` or a runner watch every agent in it. ADK's own plugins refuse no tool. */
export function hooksOfPlugins(kit: Kit, host: Value): Hook[] {
  return entriesOf(kit, optionSlot(host, 'plugins')).entries.flatMap(({ value, span }) =>
    slotOf(value, BEFORE_TOOL)
      ? [
          {
            slot: { ...slotFor(kit.code.member(value, BEFORE_TOOL)), span },
            protocol: SKIPS_UNLESS_NONE,
          },
        ]
      : [],
  );
}

/** `return {}` reads as a refusal, but does not skip the tool where a truthy result is needed. */
function reportEmptyRefusal(kit: Kit, agent: Agent, hook: Hook, binding: Binding): void {
  const summary = hook.protocol === SKIPS_IF_TRUTHY ? consult(kit, hook, binding) : undefined;
  const exits = summary ? exitsOf(summary) : [];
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
    binding.contract.gates.push(...gatesOfHook(kit, hook, binding));
    if (isOpen(binding)) reportEmptyRefusal(kit, agent, hook, binding);
  }
}

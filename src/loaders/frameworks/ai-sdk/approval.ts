import { whenHookReturns } from '../../../behaviour/hook-results.js';
import type { Hook, Protocol } from '../../../behaviour/stages.js';
import { negate } from '../../../code/logic.js';
import { computed } from '../../../code/make.js';
import { booleanOf, isNothing, presentOptionsOf, slotOf, stringOf } from '../../../code/read.js';
import type { FunctionValue, Slot, Value } from '../../../code/value.js';
import { spanKey, type Edit } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import { nearestName } from '../../../source/suggest.js';
import { misspelt } from '../../kit/dispatch/misspelt.js';
import { nameTestsIn } from '../../kit/dispatch/selector.js';
import type { Kit } from '../../kit/kit.js';
import { addOption, optionSlot, unreadOptions } from '../../kit/options.js';
import {
  addApproval,
  addUnreadGate,
  fieldIn,
  gatingOption,
  isOneOf,
  isTruthy,
  mayPause,
  type Listed,
} from '../../kit/predicates.js';
import { callOption, hiddenOptions, type Setting } from './setting.js';

/** A status is a word, or an object with the word as its `type`. */
function hasStatus(result: Value, status: string): Value {
  return isOneOf(result.kind === 'record' ? fieldIn(result, 'type') : result, status);
}

const NEEDS_APPROVAL: Protocol = {
  title: '`needsApproval`',
  isFixed: true,
  argumentFor: ({ index }, { args }) => (index === 0 ? args : undefined),
  pauses: isTruthy,
};

/** An entry of `toolApproval`. */
const FOR_ONE_TOOL: Protocol = {
  title: '`toolApproval`',
  isFixed: true,
  argumentFor: ({ index }, { args, context, objectWith }) =>
    index === 0 ? args : objectWith({ toolContext: fieldIn(context, 'context') }),
  pauses: (result) => hasStatus(result, 'user-approval'),
  allows: (result) => negate(hasStatus(result, 'denied')),
};

const FOR_ALL_TOOLS: Protocol = {
  ...FOR_ONE_TOOL,
  argumentFor: (_, { name, args, objectWith }) =>
    objectWith({ toolCall: objectWith({ toolName: name, input: args }) }),
};

/** What `toolApproval` says of a tool, if it has a say. It then overrides `needsApproval`. */
function policyFor(whole: Slot | undefined, name: string): Hook | undefined {
  if (!whole || isNothing(whole.value)) return undefined;
  const tables = presentOptionsOf(whole.value);
  if (tables.some(({ kind }) => kind !== 'record')) return { protocol: FOR_ALL_TOOLS, slot: whole };
  const entry = optionSlot(whole.value, name);
  const unread = entry ? entry.replacedBy : unreadOptions(whole.value);
  if (unread)
    return { protocol: FOR_ONE_TOOL, slot: { span: unread.span, value: computed(unread.span) } };
  if (!entry || isNothing(entry.value)) return undefined;
  return { protocol: FOR_ONE_TOOL, slot: { ...entry, only: entry.only ?? whole.only } };
}

function ineffective(
  { kit, agent }: Setting,
  { span }: Slot,
  tool: string | undefined,
  cause: string,
  remedy: string,
): void {
  kit.model.traps.push({
    kind: 'ineffective',
    span,
    cause,
    remedy,
    subject: { agent: agent.name, tool },
  });
}

function applyPolicy(
  setting: Setting,
  binding: Binding,
  policy: Hook,
  isMeantToAsk: boolean,
): void {
  const { kit } = setting;
  const { name, contract } = binding;
  const { protocol, slot } = policy;
  if (!slot.only && stringOf(slot.value) === 'user-approval')
    contract.gates.push({ kind: 'approval', span: slot.span, claimed: false });
  else kit.behaviours.addHook(binding, protocol, slot);
  if (!isMeantToAsk || mayPause(kit, name, protocol, slot)) return;
  if (booleanOf(whenHookReturns(kit.code, name, policy, protocol.allows)) !== true) return;
  const cause = `toolApproval lets ${name} run, and overrides its needsApproval`;
  ineffective(setting, slot, name, cause, `make toolApproval give 'user-approval' for ${name}`);
}

/** Adds the framework's approval to a binding, or says why the one that was meant does not apply. */
export function applyApproval(setting: Setting, binding: Binding, listed: Listed): void {
  const { kit, dialect } = setting;
  const { name } = binding;
  const definition = listed.options ?? listed.value;
  const flag = optionSlot(definition, 'needsApproval');
  const isMeantToAsk = mayPause(kit, name, NEEDS_APPROVAL, flag);
  const whole = dialect.hasToolApproval ? callOption(setting, 'toolApproval') : undefined;
  const policy = policyFor(whole, name);
  const hidden = whole ? whole.replacedBy : dialect.hasToolApproval && hiddenOptions(setting);
  if (hidden && (isMeantToAsk || policy)) {
    const reason = 'these options may hold a `toolApproval` that overrides the approval';
    addUnreadGate(kit, binding, hidden.span, reason);
  } else if (policy) applyPolicy(setting, binding, policy, isMeantToAsk);
  else if (!dialect.hasNeedsApproval) {
    const cause = `${dialect.name} ignores needsApproval, so ${name} runs without asking`;
    if (flag && isMeantToAsk) ineffective(setting, flag, name, cause, 'move to ai 6 or later');
  } else {
    addApproval(kit, binding, NEEDS_APPROVAL, gatingOption(kit, binding, listed, 'needsApproval'));
    if (!isMeantToAsk) binding.approvalEdit = approvalEditFor(kit, binding, definition, flag);
  }
}

function approvalEditFor(
  kit: Kit,
  { tool }: Binding,
  definition: Value,
  flag?: Slot,
): Edit | undefined {
  const text = 'needsApproval: true';
  if (flag) return { span: flag.span, text, description: `Set ${text}` };
  // An edit to a wrapper would change every tool that it wraps.
  return spanKey(definition.span) === spanKey(tool.span)
    ? addOption(kit, definition, text)
    : undefined;
}

function checkTestedNames({ kit }: Setting, policy: FunctionValue, names: readonly string[]): void {
  const tests = nameTestsIn(kit.code.summarise(policy)).filter(
    ({ subject }) => subject.kind === 'member' && subject.name === 'toolName',
  );
  const untested = names.filter((name) => tests.every(({ value }) => value !== name));
  for (const test of tests.filter(({ value }) => !names.includes(value)))
    kit.model.traps.push(...misspelt('toolApproval', test, untested));
}

/** A `toolApproval` that this version ignores, or an entry of it that names no tool. */
export function checkPolicyNames(setting: Setting, names: readonly string[]): void {
  const { call, dialect, agent } = setting;
  const policy = optionSlot(call, 'toolApproval');
  if (!policy || isNothing(policy.value)) return;
  const entries = policy.value.kind === 'record' ? [...policy.value.fields] : [];
  if (!dialect.hasToolApproval) {
    const cause = `${dialect.name} ignores toolApproval`;
    const remedy = dialect.hasNeedsApproval
      ? 'set `needsApproval` on the tool, or move to ai 7'
      : 'move to ai 7';
    if (entries.length === 0) ineffective(setting, policy, undefined, cause, remedy);
    for (const [name, slot] of entries)
      ineffective(setting, slot, name, `${cause}, so ${name} runs without asking`, remedy);
    return;
  }
  if (agent.gaps.tools.length > 0) return;
  if (policy.value.kind === 'function') checkTestedNames(setting, policy.value, names);
  for (const [name, slot] of entries) {
    const meant = names.includes(name)
      ? undefined
      : nearestName(
          name,
          names.filter((other) => !slotOf(policy.value, other)),
        );
    if (meant !== undefined)
      ineffective(
        setting,
        slot,
        meant,
        `toolApproval names ${name}, but the tool is called ${meant}`,
        `rename the key to ${meant}`,
      );
  }
}

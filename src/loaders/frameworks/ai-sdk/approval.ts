import { rolesOf } from '../../../behaviour/stages.js';
import { argumentMeanings, toExpression } from '../../../code/expression.js';
import type { Roles } from '../../../code/flow.js';
import { choose, conjunction, disjunction, negate } from '../../../code/logic.js';
import { literalValue, nothing, recordValue, slotFor, stringValue } from '../../../code/make.js';
import { booleanOf, fieldOf, isNothing, optionsOf, slotOf, stringOf } from '../../../code/read.js';
import type { FunctionValue, ParameterValue, Slot, Value } from '../../../code/value.js';
import type { Gate } from '../../../model/contract.js';
import { spanKey } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import { nearestName } from '../../../source/suggest.js';
import { approvalGate, gatesWhen } from '../../kit/checks.js';
import { misspelt } from '../../kit/dispatch/misspelt.js';
import { nameTestsIn } from '../../kit/dispatch/selector.js';
import { doubtApproval } from '../../kit/grants.js';
import { addOption, optionSlot, unreadOptions } from '../../kit/options.js';
import type { Setting } from './setting.js';

function statusOf(value: Value): string | undefined {
  return isNothing(value) ? 'not-applicable' : stringOf(fieldOf(value, 'type') ?? value);
}

/** The condition under which a policy gives one of the statuses. */
function whenStatusIs(result: Value, ...statuses: readonly string[]): Value {
  const options = result.kind === 'union' ? result.options : [{ value: result, when: [] }];
  const matching = options.filter(({ value }) => statuses.includes(statusOf(value) ?? ''));
  if (matching.length === options.length) return literalValue(true, result.span);
  return disjunction(
    matching.map(({ when }) => conjunction(when, result.span)),
    result.span,
  );
}

function gatesOfStatus({ kit }: Setting, result: Value, roles: Roles, { span }: Slot): Gate[] {
  if (optionsOf(result).some((option) => statusOf(option) === undefined)) {
    return [
      {
        kind: 'unread',
        reason: 'what `toolApproval` decides cannot be read',
        span,
        claimed: false,
      },
    ];
  }
  const allowed = gatesWhen(kit, negate(whenStatusIs(result, 'denied')), roles, span);
  if (booleanOf(whenStatusIs(result, 'user-approval')) === false) return allowed;
  const stopped = whenStatusIs(result, 'user-approval', 'denied');
  const when = booleanOf(stopped) ? undefined : toExpression(stopped, argumentMeanings(roles));
  return [{ kind: 'approval', when, span, claimed: false }, ...allowed];
}

/** A function for all tools is asked about this one's name, so that it folds to the answer for it. */
function askPolicy(setting: Setting, policy: FunctionValue, name: string, slot: Slot): Gate[] {
  const { span } = policy;
  const input: ParameterValue = {
    kind: 'parameter',
    index: -1,
    of: policy,
    span,
    type: () => undefined,
  };
  const context: ParameterValue = { ...input, index: 0 };
  const toolCall = recordValue(span, [
    ['toolName', slotFor(stringValue(name, span))],
    ['input', slotFor(input)],
  ]);
  const options = {
    ...recordValue(span, [['toolCall', slotFor(toolCall)]]),
    rest: [slotFor(context)],
  };
  toolCall.rest.push(slotFor(context));
  const roles: Roles = (parameter) => (parameter === input ? 'arguments' : 'context');
  return gatesOfStatus(setting, setting.kit.code.summarise(policy, [options]).result, roles, slot);
}

/** What `toolApproval` says of a tool, if it has a say. It then overrides `needsApproval`. */
function policyGates(setting: Setting, name: string): { gates: Gate[]; slot: Slot } | undefined {
  const { kit, call, dialect } = setting;
  const whole = dialect.hasToolApproval ? optionSlot(call, 'toolApproval') : undefined;
  if (!whole || isNothing(whole.value)) return undefined;
  if (whole.value.kind === 'function')
    return { gates: askPolicy(setting, whole.value, name, whole), slot: whole };
  const isKnown = whole.value.kind === 'record' && whole.value.rest.length === 0;
  const slot = slotOf(whole.value, name) ?? (isKnown ? undefined : whole);
  if (!slot || isNothing(slot.value)) return undefined;
  const fn = kit.code.functionOf(slot.value);
  const roles = fn ? rolesOf(fn, ['arguments']) : () => undefined;
  const status = fn ? kit.code.summarise(fn).result : slot.value;
  const result = slot.only ? choose(slot.only, status, nothing(slot.span)) : status;
  return { gates: gatesOfStatus(setting, result, roles, slot), slot };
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

/** Options that cannot be read may hold a `toolApproval`, unless one is written after them. */
function doubtOverridden({ kit, call, dialect }: Setting, { contract }: Binding): void {
  const unread = dialect.hasToolApproval ? unreadOptions(call) : undefined;
  const written = optionSlot(call, 'toolApproval');
  if (!unread || (written && !written.only)) return;
  const reason = 'these options may hold a `toolApproval` that overrides the approval';
  doubtApproval(kit, contract, unread.span, reason);
}

/** Adds the framework's approval to a binding, or says why the one that was meant does not apply. */
export function applyApproval(setting: Setting, binding: Binding, definition: Value): void {
  const { kit, dialect } = setting;
  const { name, contract } = binding;
  const flag = optionSlot(definition, 'needsApproval');
  const asked = approvalGate(kit, flag, ['arguments']);
  const policy = policyGates(setting, name);
  if (policy) {
    contract.gates.push(...policy.gates);
    if (asked && policy.gates.length === 0) {
      const cause = `toolApproval lets ${name} run, and overrides its needsApproval`;
      ineffective(
        setting,
        policy.slot,
        name,
        cause,
        `make toolApproval give 'user-approval' for ${name}`,
      );
    }
  } else if (!dialect.hasNeedsApproval) {
    if (flag && asked)
      ineffective(
        setting,
        flag,
        name,
        `${dialect.name} ignores needsApproval, so ${name} runs without asking`,
        'move to ai 6 or later',
      );
  } else if (asked) contract.gates.push(asked);
  else if (!flag) {
    // An edit to a wrapper would change every tool that it wraps.
    if (spanKey(definition.span) === spanKey(binding.tool.span))
      binding.approvalEdit = addOption(kit, definition, 'needsApproval: true');
  } else
    binding.approvalEdit = {
      span: flag.span,
      text: 'needsApproval: true',
      description: 'Set needsApproval: true',
    };
  doubtOverridden(setting, binding);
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

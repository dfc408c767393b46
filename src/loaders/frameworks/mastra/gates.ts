import { rolesOf } from '../../../behaviour/stages.js';
import { unseenArguments } from '../../../code/evaluate/functions.js';
import { argumentMeanings, toExpression } from '../../../code/expression.js';
import { dependsOn, type Roles } from '../../../code/flow.js';
import { conditionOf, conjunction, disjunction, negate, testEach } from '../../../code/logic.js';
import { computed, literalValue, recordValue, slotFor, stringValue } from '../../../code/make.js';
import { booleanOf, isNothing, itemsOf, stringOf } from '../../../code/read.js';
import { callsIn, type Summary } from '../../../code/trace.js';
import type { Slot, Value } from '../../../code/value.js';
import type { Gate } from '../../../model/contract.js';
import type { Binding } from '../../../model/tool.js';
import { approvalGate, gatesWhen, readingOf } from '../../kit/checks.js';
import type { Kit } from '../../kit/kit.js';
import { approvalFrom } from '../../kit/lax-answers.js';
import { namedHook } from '../../kit/named-approvals.js';
import { actionsOf, sharedGuards } from '../../kit/old-gates.js';
import { option, optionSlot } from '../../kit/options.js';
import { perRun, type Setting } from './settings.js';
import { isOwnTool } from './tools.js';

/** Runs a callback as it is called for one tool: with `{ toolName, [argumentsKey]: ... }`. */
function runFor(
  kit: Kit,
  callback: Value | undefined,
  tool: string,
  argumentsKey: string,
): { summary: Summary; roles: Roles } | undefined {
  const fn = kit.code.functionOf(callback);
  if (!fn) return undefined;
  const first = unseenArguments(fn).args[0]?.value;
  const given = recordValue(fn.span, [['toolName', slotFor(stringValue(tool, fn.span))]]);
  if (first?.kind === 'parameter') {
    given.fields.set(argumentsKey, slotFor(first));
    given.rest.push(slotFor({ ...first, index: 1 }));
  }
  return { summary: kit.code.summarise(fn, [given]), roles: rolesOf(fn, ['arguments']) };
}

function runApproval(kit: Kit, slot: Slot | undefined, tool: string): Gate | undefined {
  const asked = runFor(kit, slot?.value, tool, 'args');
  if (!slot || !asked) return approvalGate(kit, slot, []);
  const test = conditionOf(asked.summary.result, 'typescript');
  if (booleanOf(test) === false) return undefined;
  const when = booleanOf(test) ? undefined : toExpression(test, argumentMeanings(asked.roles));
  return { kind: 'approval', span: slot.span, claimed: false, when };
}

/** A tool's own predicate decides alone. Otherwise its flag asks, or else the option of every run. */
export function approvalOf(setting: Setting, definition: Value, tool: string): Gate | undefined {
  const { kit } = setting;
  // Only an AI SDK tool may spell it that SDK's way.
  const others = isOwnTool(definition) ? [] : ['needsApproval'];
  const flag = optionSlot(definition, 'requireApproval', ...others);
  const own = approvalGate(kit, flag, ['arguments']);
  if (own ?? kit.code.functionOf(flag?.value)) return own;
  const gates = perRun(setting, 'requireToolApproval').map((slot) => runApproval(kit, slot, tool));
  return gates.includes(undefined)
    ? undefined
    : (gates.find((gate) => gate?.kind === 'approval' && gate.when) ?? gates[0]);
}

/** A `requireToolApproval` that would ask about the tool's `id`, which is not the name that it is given. */
export function approvalById(setting: Setting, definition: Value, tool: string): Slot | undefined {
  const id = stringOf(option(definition, 'id')) ?? tool;
  return perRun(setting, 'requireToolApproval').find(
    (slot) => runApproval(setting.kit, slot, id) && !runApproval(setting.kit, slot, tool),
  );
}

function proceeds(answer: Value): Value {
  const proceed = option(answer, 'proceed');
  if (proceed) return conditionOf(proceed, 'typescript');
  return isNothing(answer) || answer.kind === 'record'
    ? literalValue(true, answer.span)
    : computed(answer.span, answer);
}

function gatesOfHook(kit: Kit, hooks: Slot | undefined, tool: string): Gate[] {
  const slot = optionSlot(hooks?.value, 'beforeToolCall');
  if (!slot) return [];
  const { span } = slot;
  const hook = runFor(kit, slot.value, tool, 'input');
  if (!hook)
    return [
      { kind: 'unread', reason: 'its `beforeToolCall` hook cannot be read', span, claimed: false },
    ];
  const { summary, roles } = hook;
  const throws = summary.events.filter(
    ({ kind, moment }) => kind === 'throw' && moment.attempts.length === 0,
  );
  const passes = conjunction(
    [
      testEach(summary.result, proceeds),
      ...throws.map(({ moment }) => negate(conjunction(moment.guards, span))),
    ],
    span,
  );
  const reading = readingOf(kit, roles);
  const question = callsIn(summary).find(reading.isAnswer);
  const passing = {
    kind: 'return',
    span,
    value: passes,
    moment: { guards: [passes], loops: [], attempts: [], helpers: [] },
  } as const;
  const approval = approvalFrom(question, [passing], reading, kit);
  if (approval) return [approval];
  const gates = gatesWhen(kit, passes, roles, span);
  const isRead = question ?? booleanOf(passes) ?? gates.find(({ kind }) => kind !== 'other');
  const named = isRead === undefined ? namedHook(kit, summary, [passing], roles) : undefined;
  return named ? [named] : gates;
}

/** A run's hooks replace the agent's, so a hook is a gate only if every run has one that is. */
export function hookGates(setting: Setting, tool: string): Gate[] {
  const [first = [], ...others] = perRun(setting, 'hooks').map((hooks) =>
    gatesOfHook(setting.kit, hooks, tool),
  );
  return first.filter(({ kind }) =>
    others.every((gates) => gates.some((gate) => gate.kind === kind)),
  );
}

/** What must hold for a step to call a tool. The list that `prepareStep` gives replaces the run's own. */
export function activeGates(setting: Setting, tool: string): Gate[] {
  const { kit } = setting;
  const lists = perRun(setting, 'activeTools');
  const steps = perRun(setting, 'prepareStep');
  const slot = [...steps, ...lists].find(Boolean);
  if (!slot) return [];
  const mayList = (list: Value | undefined): boolean =>
    !list || itemsOf(list).some(({ value }) => (stringOf(value) ?? tool) === tool);
  const byDefault = lists.some((list) => mayList(list?.value));
  const allows = (settings: Value): Value => {
    const own = option(settings, 'activeTools');
    const isRead = settings.kind === 'record' || isNothing(settings);
    return literalValue(own ? mayList(own) : byDefault || !isRead, settings.span);
  };
  const hooks = steps.map((step) => step && kit.code.functionOf(step.value));
  const tests = hooks.map((hook, index) =>
    hook
      ? testEach(kit.code.summarise(hook).result, allows)
      : literalValue(byDefault || steps[index] !== undefined, slot.span),
  );
  const hook = hooks.find(Boolean);
  const roles = hook ? rolesOf(hook, []) : () => undefined;
  return gatesWhen(kit, disjunction(tests, slot.span), roles, slot.span);
}

/** A tool that acts only on what it finds in the conversation may be waiting for the result of one that the application answers. */
export function historyGate(kit: Kit, { tool }: Binding): Gate | undefined {
  const summary = kit.implementations.get(tool)?.summary;
  if (!summary?.of) return undefined;
  const roles = rolesOf(summary.of, ['arguments']);
  const isHistory = (value: Value): boolean =>
    value.kind === 'member' &&
    value.name === 'messages' &&
    dependsOn(value, (source) => source.kind === 'parameter' && roles(source) === 'context');
  const guard = sharedGuards(actionsOf(summary, readingOf(kit, roles))).find((test) =>
    dependsOn(test, isHistory),
  );
  const reason =
    'it acts only on an earlier result in the conversation, which the application may supply once a person agrees';
  return guard && { kind: 'unread', reason, span: guard.span, claimed: false };
}

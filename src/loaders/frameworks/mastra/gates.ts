import type { Protocol } from '../../../behaviour/stages.js';
import { equals } from '../../../code/evaluate/operators.js';
import { dependsOn, pathOf } from '../../../code/flow.js';
import { disjunction, negate } from '../../../code/logic.js';
import { computed, literalValue, unknown } from '../../../code/make.js';
import { optionsOf, stringOf } from '../../../code/read.js';
import { SETTLED_ELSEWHERE } from '../../../code/trace.js';
import type { Slot, Value } from '../../../code/value.js';
import { hasApproval, type Gate } from '../../../model/contract.js';
import type { Binding } from '../../../model/tool.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot, unreadOptions } from '../../kit/options.js';
import {
  addApproval,
  fieldIn,
  gatingOption,
  isTruthy,
  mayAsk,
  mayPause,
  oneOf,
  type Listed,
} from '../../kit/predicates.js';
import { activationOf, isListed, isNeverActive } from '../ai-sdk/active-tools.js';
import { perRun, type Setting } from './settings.js';
import { isOwnTool } from './tools.js';

const REQUIRE_APPROVAL: Protocol = {
  title: '`requireApproval`',
  isFixed: true,
  argumentFor: ({ index }, { args }) => (index === 0 ? args : undefined),
  pauses: isTruthy,
};

const REQUIRE_TOOL_APPROVAL: Protocol = {
  title: '`requireToolApproval`',
  isFixed: true,
  argumentFor: (_, { name, args, objectWith }) => objectWith({ toolName: name, args }),
  pauses: isTruthy,
};

const BEFORE: Protocol = {
  title: '`beforeToolCall`',
  isFixed: true,
  argumentFor: (_, { name, args, context, objectWith }) =>
    objectWith({ toolName: name, input: args, context }),
  allows: (result) =>
    negate(
      equals(fieldIn(result, 'proceed'), literalValue(false, result.span), result.span, {
        strict: true,
      }),
    ),
};

const AFTER: Protocol = {
  title: '`afterToolCall`',
  isAfter: true,
  argumentFor: ({ span }, { name, args, context, objectWith }) =>
    objectWith({ toolName: name, input: args, context, output: unknown(SETTLED_ELSEWHERE, span) }),
};

/** An option as each run has it. Options of a run that cannot be read may replace the one in view. */
function gatePerRun(setting: Setting, name: string): (Slot | undefined)[] {
  return perRun(setting, name).map((slot, index) => {
    const run = setting.runs[index];
    const own = optionSlot(run?.args[1]?.value, name);
    const unread = own ? own.replacedBy : run && unreadOptions(run, 1);
    return slot && unread ? { value: computed(unread.span), span: unread.span } : slot;
  });
}

/** A tool's own predicate decides alone. Otherwise its flag asks, or else the run's option. */
export function applyApproval(setting: Setting, binding: Binding, listed: Listed): void {
  const { kit, agent } = setting;
  const { name } = binding;
  const definition = listed.options ?? listed.value;
  // Only an AI SDK tool may spell it that SDK's way.
  const others = isOwnTool(listed.value) ? [] : ['needsApproval'];
  const flag = gatingOption(kit, binding, listed, 'requireApproval', ...others);
  addApproval(kit, binding, REQUIRE_APPROVAL, flag);
  if (
    hasApproval(binding.contract) ||
    optionsOf(flag?.value).some((one) => kit.code.functionOf(one))
  )
    return;
  const byRun = oneOf(gatePerRun(setting, 'requireToolApproval'));
  addApproval(kit, binding, REQUIRE_TOOL_APPROVAL, byRun);
  const id = stringOf(option(definition, 'id')) ?? name;
  if (!byRun || mayAsk(kit, binding) || !mayPause(kit, id, REQUIRE_TOOL_APPROVAL, byRun)) return;
  kit.model.traps.push({
    kind: 'ineffective',
    span: byRun.span,
    cause: `approval is required by the \`id\` of ${name}, but the model calls it by its key`,
    remedy: `test for ${name}`,
    subject: { agent: agent.name, tool: name },
  });
}

/** A run's hooks replace the agent's. */
export function applyHooks(setting: Setting, binding: Binding): void {
  const { behaviours } = setting.kit;
  const named = (name: string): Slot | undefined =>
    oneOf(
      gatePerRun(setting, 'hooks').map(
        (hooks) =>
          hooks && {
            ...hooks,
            value: fieldIn(hooks.value, name),
            span: (optionSlot(hooks.value, name) ?? hooks).span,
          },
      ),
    );
  behaviours.addHook(binding, BEFORE, named('beforeToolCall'));
  behaviours.addHook(binding, AFTER, named('afterToolCall'));
}

/** Applies `activeTools` and `prepareStep`. Gives `false` if the tool can never run. */
export function applyActiveTools(setting: Setting, binding: Binding): boolean {
  const { kit, call } = setting;
  const lists = gatePerRun(setting, 'activeTools');
  const { span } = lists.find(Boolean) ?? call;
  const value = disjunction(
    lists.map((list) => isListed(list, binding.name, span)),
    span,
  );
  const hooks = activationOf(
    kit,
    binding.name,
    { value, span },
    oneOf(gatePerRun(setting, 'prepareStep')),
  );
  for (const { protocol, slot } of hooks) kit.behaviours.addHook(binding, protocol, slot);
  return !isNeverActive(hooks);
}

/** A tool that tests what it finds in the conversation may be waiting for the result of one that the application answers. */
export function historyGate(kit: Kit, { tool }: Binding): Gate | undefined {
  const isHistory = (value: Value): boolean =>
    value.kind === 'member' && value.name === 'messages' && isContext(pathOf(value).root);
  const isContext = (root: Value): boolean => root.kind === 'parameter' && root.index > 0;
  const events = kit.implementations.get(tool)?.summary?.events ?? [];
  const guard = events
    .flatMap(({ moment }) => moment.guards)
    .find((test) => dependsOn(test, isHistory));
  const reason =
    'it acts only on an earlier result in the conversation, which the application may supply once a person agrees';
  return guard && { kind: 'unread', reason, span: guard.span, claimed: false };
}

// How `canUseTool` and the hooks are called, and what their answers mean.
import { asksPerson } from '../../../behaviour/answers.js';
import { stagesOfHook } from '../../../behaviour/evaluation.js';
import { whenHookReturns } from '../../../behaviour/hook-results.js';
import type { Hook, Protocol } from '../../../behaviour/stages.js';
import { equals } from '../../../code/evaluate/operators.js';
import { conjunction, disjunction, negate } from '../../../code/logic.js';
import { literalValue, stringValue, unknown } from '../../../code/make.js';
import { isCallOf, methodOf } from '../../../code/origin.js';
import { booleanOf } from '../../../code/read.js';
import { SETTLED_ELSEWHERE } from '../../../code/trace.js';
import type { Slot, Value } from '../../../code/value.js';
import type { Gate } from '../../../model/contract.js';
import type { Kit } from '../../kit/kit.js';
import { option } from '../../kit/options.js';
import { fieldIn, isOneOf } from '../../kit/predicates.js';
import { ALL_PACKAGES } from './packages.js';

export const PERMISSION: Protocol = {
  title: 'the permission callback',
  isFixed: true,
  argumentFor: ({ index }, { name, args }) => [name, args][index],
  allows: (result) =>
    isCallOf(result, ALL_PACKAGES, 'PermissionResultAllow', 'PermissionResultDeny')
      ? methodOf(result) === 'PermissionResultAllow'
      : isOneOf(fieldIn(result, 'behavior'), 'allow'),
  replaces: (result) => option(result, 'updatedInput'),
};

/** `former` is the word for it under the older field `decision`. */
function decides(result: Value, word: string, ...former: readonly string[]): Value {
  const decision = fieldIn(fieldIn(result, 'hookSpecificOutput'), 'permissionDecision');
  return disjunction(
    [isOneOf(decision, word), isOneOf(fieldIn(result, 'decision'), ...former)],
    result.span,
  );
}

function letsOn(result: Value): Value {
  const { span } = result;
  const stops = ['continue', 'continue_'].map((name) =>
    equals(fieldIn(result, name), literalValue(false, span), span),
  );
  return negate(disjunction([decides(result, 'deny', 'block'), ...stops], span));
}

function inputOf(event: string): Protocol['argumentFor'] {
  return ({ index, span }, { name, args, objectWith }) =>
    index === 0
      ? objectWith({
          hook_event_name: stringValue(event, span),
          tool_name: name,
          tool_input: args,
          tool_response: unknown(SETTLED_ELSEWHERE, span),
        })
      : undefined;
}

export const PRE_TOOL_USE: Protocol = {
  title: 'a PreToolUse hook',
  isFixed: true,
  argumentFor: inputOf('PreToolUse'),
  allows: letsOn,
  refers: (result) => decides(result, 'ask'),
  waives: (result) => decides(result, 'allow', 'approve'),
  replaces: (result) => option(option(result, 'hookSpecificOutput'), 'updatedInput'),
  isParallel: true,
  ignores: () => true,
};

/** Whether a `PermissionRequest` hook may say yes for any tool. Most only notify someone. */
export function mayApprove({ code }: Kit, { value }: Slot): boolean {
  const behavior = ['hookSpecificOutput', 'decision', 'behavior'].reduce(
    fieldIn,
    code.resultOf(value),
  );
  return booleanOf(isOneOf(behavior, 'allow')) !== false;
}

export const POST_TOOL_USE: Protocol = {
  title: 'a PostToolUse hook',
  argumentFor: inputOf('PostToolUse'),
  isAfter: true,
  needsResult: true,
};

/** Whether some answer of the callback for a tool may pass the test. */
export function mayAnswer(
  { code }: Kit,
  tool: string,
  hook: Hook,
  test: Protocol['allows'],
): boolean {
  return booleanOf(whenHookReturns(code, tool, hook, test)) !== false;
}

/** Whatever a hook does not stop, it approves, so that nobody is asked after it. */
export function approves(kit: Kit, tool: string, hook: Hook): boolean {
  const leavesIt = (result: Value): Value =>
    conjunction([letsOn(result), negate(decides(result, 'allow', 'approve'))], result.span);
  return mayAnswer(kit, tool, hook, PRE_TOOL_USE.waives) && !mayAnswer(kit, tool, hook, leavesIt);
}

/** Stands for a callback that may hold a tool back, while the rules are applied. Its code decides what it really gates. */
export function standInFor(kit: Kit, tool: string, hook: Hook): Gate[] {
  const { protocol, slot } = hook;
  const holdsBack: Protocol['allows'] = (result, proposal) => {
    const [allowed = true, referred = false] = [protocol.allows, protocol.refers].map((test) =>
      test?.(result, proposal),
    );
    const [lets, asks] = [allowed, referred].map((test) =>
      typeof test === 'boolean' ? literalValue(test, result.span) : test,
    );
    return disjunction([negate(lets ?? result), asks ?? result], result.span);
  };
  const stages = stagesOfHook({ code: kit.code, name: tool }, hook);
  const events = stages.flatMap(({ summary }) => summary?.events ?? []);
  const throws = !protocol.ignores && events.some(({ kind }) => kind === 'throw');
  if (!throws && !mayAnswer(kit, tool, hook, holdsBack)) return [];
  const parts = { span: slot.span, claimed: false, restated: true };
  const asks = events.some((event) => event.kind === 'call' && asksPerson(event.call));
  return [
    asks ? { kind: 'approval', ...parts } : { kind: 'unread', reason: protocol.title, ...parts },
  ];
}

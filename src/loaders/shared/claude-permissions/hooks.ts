import type { Gate } from '../../../model/contract.js';
import type { Span } from '../../../model/span.js';
import { matchInTime } from '../../../source/pattern.js';
import type { Hook, HookEvent } from './permissions.js';
import { commandPattern, concerns, matchesCommand, type Rule } from './rule.js';

const PLAIN_NAMES = /^[\w|, -]+$/;

/** Absent when the matcher is too slow to tell. */
export function matchesTool(matcher: string, tool: string): boolean | undefined {
  if (matcher === '' || matcher === '*') return true;
  if (PLAIN_NAMES.test(matcher)) return matcher.split(/[|,]/).some((name) => name.trim() === tool);
  try {
    const expression = new RegExp(matcher);
    return matchInTime(expression, tool, () => expression.test(tool));
  } catch {
    return false;
  }
}

/** Where a hook approves the tool's calls, so that no prompt follows. */
export function hookApproval(hooks: readonly Hook[], tool: string): Span | undefined {
  return hooks.flatMap(
    (hook) => (matchesTool(hook.matcher, tool) !== false && hook.approves?.(tool)) || [],
  )[0];
}

/** The gates of the unread hooks that may allow some call of a tool at this event. */
export function allowingHooks(hooks: readonly Hook[], tool: string, event: HookEvent): Gate[] {
  return hooks.flatMap(({ matcher, only, mayAllow }) =>
    mayAllow?.event === event &&
    (!only || concerns(only, tool)) &&
    matchesTool(matcher, tool) !== false
      ? [mayAllow.gate]
      : [],
  );
}

/** The gates of the hooks that see every call of a tool, or every call that one of its rules allows. */
export function hookGates(hooks: readonly Hook[], tool: string, allowed?: Rule): Gate[] {
  const calls = commandPattern(allowed?.specifier ?? '*');
  return hooks
    .filter(({ only }) => !only || (concerns(only, tool) && matchesCommand(only, calls)))
    .flatMap((hook) => {
      const matches = matchesTool(hook.matcher, tool);
      if (matches === undefined) return hook.gates(tool).map(inDoubt);
      return matches ? hook.gates(tool) : [];
    });
}

function inDoubt({ span }: Gate): Gate {
  const reason = 'the matcher of this hook takes too long to tell which tools it covers';
  return { kind: 'unread', reason, span, claimed: false };
}

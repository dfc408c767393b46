import type { Gate } from '../../../model/contract.js';
import type { Span } from '../../../model/span.js';
import type { Hook } from './permissions.js';
import { commandPattern, concerns, matchesCommand, type Rule } from './rule.js';

const PLAIN_NAMES = /^[\w|, -]+$/;
// A repeated group can take exponential time, and so can a long run of repeats.
const COSTLY = /\)[*+{]|(?:[*+?{][^*+?{]*){7}/;

function matchesTool(matcher: string, tool: string): boolean {
  if (matcher === '' || matcher === '*') return true;
  if (PLAIN_NAMES.test(matcher)) return matcher.split(/[|,]/).some((name) => name.trim() === tool);
  if (COSTLY.test(matcher)) return true;
  try {
    return new RegExp(matcher).test(tool);
  } catch {
    return false;
  }
}

/** Where a hook approves the tool's calls, so that no prompt follows. */
export function hookApproval(hooks: readonly Hook[], tool: string): Span | undefined {
  return hooks.flatMap(
    (hook) => (matchesTool(hook.matcher, tool) && hook.approves?.(tool)) || [],
  )[0];
}

/** The gates of the hooks that see every call of a tool, or every call that one of its rules allows. */
export function hookGates(hooks: readonly Hook[], tool: string, allowed?: Rule): Gate[] {
  const calls = commandPattern(allowed?.specifier ?? '*');
  return hooks
    .filter(({ matcher }) => matchesTool(matcher, tool))
    .filter(({ only }) => !only || (concerns(only, tool) && matchesCommand(only, calls)))
    .flatMap((hook) => hook.gates(tool));
}

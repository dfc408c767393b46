import { argumentFinder, sourcesOf, usesArguments, type Roles } from '../code/flow.js';
import { methodOf, originOf } from '../code/origin.js';
import { callsIn, type Summary } from '../code/trace.js';
import type { CallValue } from '../code/value.js';
import { classifyCall } from '../libraries/index.js';
import { changesState } from '../model/effect.js';
import { isUnrecognised } from './effects.js';

/** The ways in which schema libraries validate, and in which an MCP client calls a tool that has a schema of its own. */
const VALIDATES = /^(?:safeP|p)arse(?:Async|_obj)?$|^(?:model_)?validate$|^call_?tool$/i;

function validates(call: CallValue): boolean {
  const { root } = originOf(call.callee);
  return (
    VALIDATES.test(methodOf(call) ?? '') || (root.kind === 'external' && root.module === 'pydantic')
  );
}

/** The arguments that a function hands to something that may refuse them, by rules that were not read. */
export function vettedIn(summary: Summary, roles: Roles): string[] {
  const calls = callsIn(summary);
  const last = calls.findLastIndex((call) =>
    isUnrecognised(call)
      ? usesArguments(call, roles)
      : changesState(classifyCall(call)?.effect ?? 'read'),
  );
  const action = calls[last];
  const inputs = new Set(action && sourcesOf(action));
  // An unread call before the action, whose answer the action does not use, may be there to throw.
  const checks = calls.filter(
    (call, index) => validates(call) || (index < last && isUnrecognised(call) && !inputs.has(call)),
  );
  return [...new Set(checks.flatMap(argumentFinder(roles)))];
}

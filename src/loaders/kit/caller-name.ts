import { posix } from 'node:path';
import type { CallValue } from '../../code/value.js';

/** Names that every route handler or script has, and so tell no agent from another. */
const GENERIC_NAME =
  /^(GET|POST|PUT|PATCH|default|main|handler|execute|run|fetch|index|route|src|\.|\[.*\])$/;

/** A name for an agent that needs none: the first that tells it apart, of those given and of its class, function, file and folders. */
export function callerName(call: CallValue, ...given: readonly (string | undefined)[]): string {
  const callers = [call.within.of, ...call.moment.helpers.map(({ callee }) => callee)];
  const caller = callers.findLast((fn) => fn?.span.file === call.span.file);
  const { dir, name: stem } = posix.parse(call.span.file);
  const candidates = [
    ...given,
    caller?.owner?.name ?? caller?.name,
    stem,
    ...dir.split('/').reverse(),
  ];
  return candidates.find((name) => name && !GENERIC_NAME.test(name)) ?? stem;
}

import { constructionOf } from '../../../code/origin.js';
import type { Value } from '../../../code/value.js';
import { isAtLeast, versionOf } from '../../../code/versions.js';
import type { Remedies } from '../../../model/remedies.js';
import type { Span } from '../../../model/span.js';
import type { Kit } from '../../kit/kit.js';

/** The last name of something imported from `google.adk`. Other packages share the `google` namespace. */
export function adkSymbol(value: Value | undefined): string | undefined {
  const isAdk = value?.kind === 'external' && value.module === 'google' && value.path[0] === 'adk';
  return isAdk ? value.path.at(-1) : undefined;
}

/** The ADK class that a value is an instance of, also through a class of the project. */
export function adkClassOf(value: Value | undefined): string | undefined {
  return adkSymbol(constructionOf(value)?.callee);
}

/** What the version in use does. With no version to go by, it is taken to be recent. */
export interface Dialect {
  readonly name: string;
  readonly hasConfirmation: boolean;
  /** A last callback that returns `{}` or `False` skips the tool. Earlier versions need a truthy result. */
  readonly skipsOnFalsy: boolean;
}

const FIRST_WITH_CONFIRMATION = '1.14';

export function dialectAt({ code }: Kit, { file }: Span): Dialect {
  const version = versionOf(code.files, 'google-adk', file, 'python');
  if (version === undefined) return { name: 'ADK', hasConfirmation: true, skipsOnFalsy: true };
  const isRecent = isAtLeast(version, FIRST_WITH_CONFIRMATION);
  return { name: `google-adk ${version}`, hasConfirmation: isRecent, skipsOnFalsy: isRecent };
}

const TAKES_CONTEXT = 'give both tools a `tool_context` parameter';

const GATES = {
  gate: `${TAKES_CONTEXT}; add \`tool_context.state["{fact}"] = True\` where the check passes; and start {tool} with \`if not tool_context.state.get("{fact}"): return {"error": "Not allowed yet."}\``,
  keyedGate: `${TAKES_CONTEXT}; add \`tool_context.state["{fact}"] = [*tool_context.state.get("{fact}", []), {key}]\` where the check passes; and start {tool} with \`if {key} not in tool_context.state.get("{fact}", []): return {"error": "Not allowed yet."}\``,
};

export function remediesFor({ hasConfirmation }: Dialect): Remedies {
  const wrap = 'give it as `FunctionTool({tool}, require_confirmation=True)`';
  return {
    approval: hasConfirmation
      ? wrap
      : `move to google-adk ${FIRST_WITH_CONFIRMATION} or later, and ${wrap}`,
    ...GATES,
    testAnswer: "route to {tool} only when the person's answer is a yes",
    limit: 'give `RunConfig` a positive `max_llm_calls`, or the `LoopAgent` a `max_iterations`',
    repeat: 'move {tool} to a node of its own, after the pause and with no `retry_config`',
    exit: 'set `max_iterations` on the `LoopAgent`, or give one of its agents the `exit_loop` tool; in a `Workflow`, add a route out',
    fallback: 'add an edge for the route, or one for `DEFAULT_ROUTE`',
    fixDestination:
      "take the destination out of {tool}'s parameters and read it from `tool_context.state`",
  };
}

// The functions by which Pydantic AI lets an application hide, refuse or wrap a tool.
import type { Answered, Protocol } from '../../../behaviour/stages.js';
import { disjunction } from '../../../code/logic.js';
import { computed, listOf, literalValue } from '../../../code/make.js';
import { originOf } from '../../../code/origin.js';
import type { Value } from '../../../code/value.js';
import { argumentsByName, isTruthy } from '../../shared/python/hooks.js';

/** After `raise ApprovalRequired` and a yes, the call runs again. */
export const answered: Answered = (path) =>
  path.join('.') === 'tool_call_approved' ? 'yes' : undefined;

const givenDefinition: Protocol['argumentFor'] = ({ index }, { name, objectWith }) =>
  index === 1 ? objectWith({ name }) : undefined;

export const PREPARE: Protocol = {
  title: 'the `prepare` function',
  argumentFor: givenDefinition,
  allows: isTruthy,
  hides: true,
};

export const FILTER: Protocol = { ...PREPARE, title: 'the filter of the toolset' };

/** It is given a list of one definition, so the tool stays if anything is left. */
function keepsAny(result: Value): Value {
  if (result.kind !== 'list') return isTruthy(result);
  const { items, span } = result;
  return disjunction(
    items.map(({ only, maybe }) => only ?? (maybe ? computed(span) : literalValue(true, span))),
    span,
  );
}

export const PREPARE_ALL: Protocol = {
  title: 'the function that prepares the tools',
  argumentFor: ({ index, span }, { name, objectWith }) =>
    index === 1 ? listOf([objectWith({ name })], span) : undefined,
  allows: keepsAny,
  hides: true,
};

export const VALIDATOR: Protocol = {
  title: 'the `args_validator`',
  argumentFor: (parameter, proposal) =>
    parameter.index === 0 ? undefined : argumentsByName?.(parameter, proposal),
  answered,
};

/** The flag `requires_approval`, or the predicate of `approval_required`. */
export const NEEDS_APPROVAL: Protocol = {
  title: 'the test of whether approval is required',
  argumentFor: (parameter, proposal) =>
    parameter.index === 2 ? proposal.args : givenDefinition(parameter, proposal),
  pauses: isTruthy,
};

/** The `call_tool` of a toolset's own class. */
export const CALL_TOOL: Protocol = {
  title: '`call_tool`',
  argumentFor: ({ index }, { name, args, objectWith }) =>
    [name, args, undefined, objectWith({ tool_def: objectWith({ name }) })][index],
  handsOnTo: (callee) => originOf(callee).path.at(-1) === 'call_tool',
  answered,
};

/** A capability's hooks take their arguments by name. */
function capabilityHook(name: string, parts: Partial<Protocol> = {}): [string, Protocol] {
  const argumentFor: Protocol['argumentFor'] = (parameter, proposal) => {
    const { args, objectWith } = proposal;
    if (parameter.name === 'call') return objectWith({ tool_name: proposal.name, args });
    if (parameter.name === 'tool_def') return objectWith({ name: proposal.name });
    if (parameter.name === 'result') return computed(parameter.span);
    if (parameter.name === 'handler') return parameter;
    return parameter.name === 'args' ? args : undefined;
  };
  return [name, { title: `the \`${name}\` hook`, argumentFor, answered, ...parts }];
}

const RETURNS_ARGUMENTS: Partial<Protocol> = { replaces: (result) => result };

const WRAPS: Partial<Protocol> = {
  handsOnTo: (callee) => callee.kind === 'parameter' && callee.name === 'handler',
};

/** In the order that they run. `Hooks` leaves the `wrap_` out of a name. */
export const CAPABILITY_HOOKS: readonly (readonly [string, Protocol])[] = [
  ['prepare_tools', PREPARE_ALL],
  capabilityHook('before_tool_validate', RETURNS_ARGUMENTS),
  capabilityHook('after_tool_validate', RETURNS_ARGUMENTS),
  capabilityHook('before_tool_execute', RETURNS_ARGUMENTS),
  capabilityHook('wrap_tool_execute', WRAPS),
  capabilityHook('tool_execute', WRAPS),
  capabilityHook('after_tool_execute', { isAfter: true }),
];

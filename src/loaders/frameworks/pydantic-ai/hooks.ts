// The functions by which Pydantic AI lets an application hide or refuse a tool.
import { conditionOf, disjunction } from '../../../code/logic.js';
import { computed, listOf, literalValue } from '../../../code/make.js';
import { isNothing } from '../../../code/read.js';
import type { Value } from '../../../code/value.js';
import type { Protocol } from '../../shared/python/hooks.js';

const givenDefinition: Protocol['argumentFor'] = ({ index }, { name, objectWith }) =>
  index === 1 ? objectWith({ name }) : undefined;

export const PREPARE: Protocol = {
  title: 'the `prepare` function',
  argumentFor: givenDefinition,
  allows: (result) => !isNothing(result),
};

export const FILTER: Protocol = {
  title: 'the filter of the toolset',
  argumentFor: givenDefinition,
  allows: (result) => conditionOf(result, 'python'),
};

/** It is given a list of one definition, so the tool stays if anything is left. */
function keepsAny(result: Value): Value | boolean {
  if (result.kind !== 'list') return !isNothing(result);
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
};

export const VALIDATOR: Protocol = {
  title: 'the `args_validator`',
  argumentFor: ({ index, name, span }, { args }) => {
    if (index === 0 || name === undefined) return undefined;
    return args.kind === 'record'
      ? args.fields.get(name)?.value
      : { kind: 'member', of: args, name, span };
  },
  allows: () => true,
};

export const BEFORE_EXECUTE: Protocol = {
  title: 'the `before_tool_execute` hook',
  argumentFor: (parameter, { name, args, objectWith }) => {
    if (parameter.name === 'call') return objectWith({ tool_name: name, args });
    if (parameter.name === 'tool_def') return objectWith({ name });
    return parameter.name === 'args' ? args : undefined;
  },
  allows: () => true,
};

/** The predicate of `approval_required`. */
export const NEEDS_APPROVAL: Protocol = {
  title: 'the test of `approval_required`',
  argumentFor: (parameter, proposal) =>
    parameter.index === 2 ? proposal.args : givenDefinition(parameter, proposal),
  allows: (result) => conditionOf(result, 'python'),
};

import { computed, nothing, union } from '../make.js';
import type { NameExpr } from '../tree.js';
import type { Value } from '../value.js';
import { ownLocation } from './builtins/paths.js';
import type { Run } from './run.js';
import type { Scope } from './scope.js';
import { readShared } from './state.js';

export function lookUp(run: Run, { name, span }: NameExpr, scope: Scope): Value {
  const variables = scope.holderOf(name)?.variables;
  const value = variables?.get(name)?.value;
  if (variables && value)
    return readShared(run, { holder: variables, key: name }, 'variables', narrow(run, value), span);
  if (name === 'this' || name === 'super') return scope.frame?.self ?? computed(span);
  if (name === 'undefined') return nothing(span);
  const { file, language } = scope;
  return (
    ownLocation(name, file, span) ??
    run.engine.modules.starImport(file, name, span) ?? {
      kind: 'external',
      module: '',
      path: [name],
      language,
      span,
    }
  );
}

/** Leaves out the options that the branches taken so far rule out. */
function narrow(run: Run, value: Value): Value {
  if (value.kind !== 'union' || run.moment.guards.length === 0) return value;
  const options = value.options.filter(({ when }) =>
    when.every((test) => run.decide(test) !== false),
  );
  return options.length > 0 && options.length < value.options.length
    ? union(options, value.span)
    : value;
}

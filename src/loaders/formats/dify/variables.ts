import { binary, derived, literal, reference, type Expression } from '../../../model/expression.js';
import type { Located } from '../../../model/span.js';
import type { Data } from '../../../source/data.js';
import type { Behaviour } from '../../shared/graph/step.js';
import type { Reading } from './context.js';
import { BODY, textOf } from './graph.js';
import { stateField, type Scope } from './scope.js';

export function assignerBehaviour({ node: { data }, scope }: Reading): Behaviour {
  const values = new Map<string, Located<Expression>>();
  for (const row of data.get('items')?.items ?? [data]) {
    const target = row.get('variable_selector') ?? row.get('assigned_variable_selector');
    const [owner, name] = (target?.items ?? []).map(textOf);
    if (owner === undefined || name === undefined) continue;
    const field = stateField(owner, name);
    const earlier = values.get(field)?.value ?? { ...reference('state', field), optional: true };
    values.set(field, { value: assigned(row, earlier, scope), span: row.span });
  }
  return { action: { kind: 'set', values: Object.fromEntries(values) } };
}

function assigned(row: Data, earlier: Expression, scope: Scope): Expression {
  const operation = (row.get('operation') ?? row.get('write_mode'))?.string;
  if (operation === 'clear') return derived();
  const selector = row.get('input_variable_selector');
  const value = selector ? scope.select(selector) : scope.input(row, 'input_type');
  if (operation === 'set' || operation === 'over-write') return value;
  return operation === '+=' ? binary(earlier, '+', value) : derived(earlier, value);
}

/** A loop makes at most `loop_count` passes. When it breaks off is not followed. */
export function loopBehaviour({ node: { id, data }, scope }: Reading): Behaviour {
  const values = (data.get('loop_variables')?.items ?? []).map((row) => {
    const value = { value: derived(scope.input(row, 'value_type')), span: row.span };
    return [stateField(id, textOf(row.get('label')) ?? ''), value] as const;
  });
  return {
    before: { kind: 'set', values: Object.fromEntries(values) },
    action: { kind: 'iterate', over: derived(), bodyOutput: BODY },
  };
}

/** Gives each conversation variable its default, unless an earlier turn has set it. */
export function defaultsOf(variables: Data | undefined): Behaviour['after'] {
  const values = (variables?.items ?? []).flatMap((row) => {
    const name = textOf(row.get('name'));
    if (name === undefined) return [];
    const earlier = { ...reference('state', name), optional: true };
    const initial = row.get('value')?.json();
    // `||` would undo a later change to false or 0.
    const staysSet = typeof initial === 'string' || !initial;
    const value = staysSet ? binary(earlier, '||', literal(initial)) : derived(earlier);
    return [[name, { value, span: row.span }] as const];
  });
  return values.length > 0 ? { kind: 'set', values: Object.fromEntries(values) } : undefined;
}

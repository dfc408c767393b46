import { lineageOf } from '../../code/evaluate/lineage.js';
import { argumentOf, booleanOf } from '../../code/read.js';
import { BITWISE_AND, BITWISE_NOT } from '../../code/tree.js';
import type { CallValue, Value } from '../../code/value.js';
import { lastNameOf } from './dialect.js';

/** `Order` in `Order.status`. */
export function holderOf(value: Value | undefined): Value | undefined {
  if (value?.kind === 'external') return { ...value, path: value.path.slice(0, -1) };
  return value?.kind === 'member' ? value.of : undefined;
}

/** The name of a class of the project, or of one that is imported from where it cannot be read. */
export function classNameOf(value: Value | undefined, call: CallValue): string | undefined {
  if (value?.kind === 'class') return value.name;
  const name =
    value?.kind === 'external' || value?.kind === 'unknown' ? lastNameOf(value, call) : undefined;
  return /^[A-Z].*[a-z]/.test(name ?? '') ? name : undefined;
}

export function primaryKeyOf(model: Value | undefined): string | undefined {
  const fields =
    model?.kind === 'class' ? lineageOf(model).flatMap(({ fields }) => [...fields]) : [];
  const keys = fields.filter(
    ([, { value }]) =>
      value.kind === 'call' && booleanOf(argumentOf(value, undefined, 'primary_key')),
  );
  return keys.length > 1 ? undefined : (keys[0]?.[0] ?? 'id');
}

/** `a & b`, `a | b` and `~a`, with which both SQLAlchemy and Django join tests. */
export function connectiveOf(
  value: Value,
): { readonly name: 'and' | 'or' | 'not'; readonly parts: readonly Value[] } | undefined {
  if (value.kind === 'operation' && value.operator === '|')
    return { name: 'or', parts: value.operands };
  if (value.kind !== 'unknown') return undefined;
  if (value.reason.endsWith(BITWISE_AND)) return { name: 'and', parts: value.from };
  return value.reason.endsWith(BITWISE_NOT) ? { name: 'not', parts: value.from } : undefined;
}

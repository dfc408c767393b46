import { isMappedClass } from '../../code/evaluate/models.js';
import { negatedIn } from '../../code/logic.js';
import { literalValue } from '../../code/make.js';
import { argumentOf, fieldOf, stringOf } from '../../code/read.js';
import { sourceAt } from '../../code/surroundings.js';
import type { CallValue, Value } from '../../code/value.js';
import type { Filter } from '../query.js';
import { isFrom, lastNameOf, storeNamed } from './dialect.js';
import {
  all,
  byCase,
  byItem,
  compare,
  connected,
  MIRRORED,
  not,
  oneOf,
  SQL_COMPARISONS,
  unread,
  type Clause,
} from './filters.js';
import { nameOf, positionalOf } from './links.js';
import { classNameOf, connectiveOf, holderOf } from './python-models.js';

export const PACKAGES = ['sqlalchemy', 'sqlmodel', 'flask_sqlalchemy'];

/** The table of a mapped class, or of `Table('orders', ...)`. */
export function storeOf(model: Value | undefined, call: CallValue): string | undefined {
  const isTable = model?.kind === 'call' && nameOf(model) === 'Table';
  const name = isTable
    ? stringOf(argumentOf(model, 0))
    : (stringOf(fieldOf(model, '__tablename__')) ?? classNameOf(model, call));
  return name && storeNamed(name);
}

export interface ColumnName {
  readonly model: Value;
  readonly field: string;
}

/** `Order.status`, `orders.c.status`, or SQLModel's `col(Order.status)`. */
export function columnOf(given: Value | undefined, call: CallValue): ColumnName | undefined {
  const value = given?.kind === 'call' && nameOf(given) === 'col' ? argumentOf(given, 0) : given;
  const holder = holderOf(value);
  const model = holder?.kind === 'member' && holder.name === 'c' ? holder.of : holder;
  const field = value && lastNameOf(value, call);
  if (!model || field === undefined || !/^[a-z]/.test(field) || !storeOf(model, call))
    return undefined;
  return model.kind !== 'class' || isMappedClass(model) ? { model, field } : undefined;
}

/** Reads one argument of `where`, for a query of this table. */
export function testOf(given: Value, store: string, call: CallValue): Clause | undefined {
  const own = (value: Value | undefined): string | undefined => {
    const column = columnOf(value, call);
    return column && storeOf(column.model, call) === store ? column.field : undefined;
  };
  const isValue = (value: Value | undefined): value is Value =>
    value !== undefined &&
    !columnOf(value, call) &&
    !(value.kind === 'call' && value.callee.kind === 'external' && isFrom(value, ...PACKAGES));

  const comparisonOf = (test: Value): Filter | undefined => {
    const inner = negatedIn(test) ?? test;
    if (inner.kind !== 'operation' || (inner !== test && inner.operator !== '==')) return undefined;
    const written = inner === test ? inner.operator : '!=';
    const operator = SQL_COMPARISONS.get(written);
    const [left, right] = inner.operands;
    // Python's own `is` and `not` evaluate alike, but make no SQL.
    const source = sourceAt(call, inner.span);
    if (!operator || !source.includes(written) || /\sis\s/.test(source)) return undefined;
    const [field, other] = [own(left), own(right)];
    if (field !== undefined) return isValue(right) ? compare(field, operator, right) : undefined;
    return other !== undefined && isValue(left)
      ? compare(other, MIRRORED[operator], left)
      : undefined;
  };

  const methodTest = (test: CallValue): Filter | undefined => {
    const [field, name, [first, second]] = [
      own(holderOf(test.callee)),
      nameOf(test),
      positionalOf(test),
    ];
    if (field === undefined || !isValue(first)) return undefined;
    if (name === 'in_') return oneOf(field, first);
    if (name === 'not_in' || name === 'notin_') return not(oneOf(field, first));
    if (name === 'is_') return compare(field, '==', first);
    if (name === 'is_not' || name === 'isnot') return compare(field, '!=', first);
    return name === 'between' && isValue(second)
      ? all([compare(field, '>=', first), compare(field, '<=', second)])
      : undefined;
  };

  const read = (value: Value): Clause | undefined =>
    byCase(value, (test) => {
      const connective = connectiveOf(test);
      if (connective) return connected(connective.name, connective.parts.map(read));
      const flag = own(test);
      if (flag !== undefined) return { filter: compare(flag, '==', literalValue(true, test.span)) };
      if (test.kind !== 'call') return { filter: comparisonOf(test) ?? unread(test) };
      const name = nameOf(test).slice(0, -1);
      const isConnective =
        (name === 'and' || name === 'or' || name === 'not') && isFrom(test, ...PACKAGES);
      return isConnective
        ? connected(name, byItem(test.args, read))
        : { filter: methodTest(test) ?? unread(test) };
    });
  return read(given);
}

import { receiverOf } from '../../code/origin.js';
import { argumentOf, isNothing, optionsOf, stringOf } from '../../code/read.js';
import type { CallValue, Value } from '../../code/value.js';
import type { Filter } from '../query.js';
import { isFrom, lastNameOf, storeNamed } from './dialect.js';
import {
  all,
  allClauses,
  anyClause,
  byCase,
  byItem,
  compare,
  COMPARISONS,
  isNull,
  isUndefined,
  MIRRORED,
  not,
  notClause,
  oneOf,
  unread,
  type Clause,
} from './filters.js';
import { nameOf, positionalOf } from './links.js';

export const PACKAGE = 'drizzle-orm';
/** `pgTable('orders', ...)` and its like. */
function nameOfTable(table: Value | undefined): string | undefined {
  return table?.kind === 'call' && isFrom(table, PACKAGE)
    ? stringOf(argumentOf(table, 0))
    : undefined;
}

export function storeOf(table: Value | undefined, call: CallValue): string | undefined {
  const isImported =
    table?.kind === 'unknown' ||
    table?.kind === 'external' ||
    (table?.kind === 'member' && table.of.kind === 'unknown');
  const name = isImported ? lastNameOf(table, call) : nameOfTable(table);
  return name === undefined ? undefined : storeNamed(name);
}

/** Tells the columns of the query's table, and those of any other, from values. */
export interface Columns {
  own(value: Value | undefined): string | undefined;
  isSql(value: Value): boolean;
}

export function columnsOf(
  call: CallValue,
  isOwnTable: (table: Value) => boolean,
  joined: readonly (string | undefined)[] = [],
): Columns {
  const tableOf = (value: Value | undefined): Value | undefined =>
    value?.kind === 'external'
      ? { ...value, path: value.path.slice(0, -1) }
      : value?.kind === 'member'
        ? value.of
        : undefined;
  const own = (value: Value | undefined): string | undefined => {
    const table = tableOf(value);
    return value && table && isOwnTable(table) ? lastNameOf(value, call) : undefined;
  };
  const isSql = (value: Value): boolean => {
    const table = tableOf(value);
    const store = storeOf(table, call);
    const isBuilt = value.kind === 'call' && isFrom(value, PACKAGE) && !receiverOf(value);
    return (
      isBuilt ||
      own(value) !== undefined ||
      nameOfTable(table) !== undefined ||
      (store !== undefined && joined.includes(store))
    );
  };
  return { own, isSql };
}

function testOf(test: CallValue, columns: Columns): Filter | undefined {
  const [name, [left, right, high]] = [nameOf(test), positionalOf(test)];
  const isValue = (value: Value | undefined): value is Value =>
    value !== undefined &&
    !isNothing(value) &&
    !optionsOf(value).some((option) => columns.isSql(option));
  const [field, operator] = [columns.own(left), COMPARISONS.get(name)];
  if (field === undefined) {
    const other = columns.own(right);
    return operator && other !== undefined && isValue(left)
      ? compare(other, MIRRORED[operator], left)
      : undefined;
  }
  if (operator) return isValue(right) ? compare(field, operator, right) : undefined;
  if (name === 'isNull') return isNull(field, test.span);
  if (name === 'isNotNull') return not(isNull(field, test.span));
  if (name === 'inArray') return oneOf(field, right);
  if (name === 'notInArray') return not(oneOf(field, right));
  return name === 'between' && isValue(right) && isValue(high)
    ? all([compare(field, '>=', right), compare(field, '<=', high)])
    : undefined;
}

export function whereOf(
  where: Value,
  columns: Columns,
  isOperator: (call: CallValue) => boolean,
): Clause | undefined {
  return byCase(where, (test) => {
    if (isUndefined(test)) return undefined;
    if (test.kind !== 'call' || !isOperator(test)) return { filter: unread(test) };
    const parts = (): ReturnType<typeof byItem> =>
      byItem(test.args, (part) => whereOf(part, columns, isOperator));
    if (nameOf(test) === 'and') return allClauses(parts());
    if (nameOf(test) === 'or') return anyClause(parts());
    if (nameOf(test) === 'not') return notClause(parts()[0]);
    return { filter: testOf(test, columns) ?? unread(test) };
  });
}

export function isImportedOperator({ callee }: CallValue): boolean {
  return callee.kind === 'external' && isFrom(callee, PACKAGE);
}

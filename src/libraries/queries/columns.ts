import { isNothing, stringOf } from '../../code/read.js';
import type { Value } from '../../code/value.js';
import type { Filter } from '../query.js';
import { isFrom, storeNamed } from './dialect.js';
import { compare, exactItems, isNull, not, oneOf, SQL_COMPARISONS } from './filters.js';
import { nameOf } from './links.js';
import { fieldAt, rowWith, type Column, type Shape } from './shapes.js';

// Knex and Kysely name tables and columns in strings.

export interface Table {
  readonly store: string;
  /** The field that `'id'` or `'orders.id'` names, if it is this table's. */
  field(column: string | undefined): string | undefined;
}

export function tableNamed(name: Value | undefined, joins: boolean): Table | undefined {
  const [, table, alias = table] = /^([\w.]+)(?:\s+as\s+(\w+))?$/i.exec(stringOf(name) ?? '') ?? [];
  if (table === undefined) return undefined;
  return {
    store: storeNamed(table),
    field(column = '') {
      const [, owner, field] = /^(?:([\w.]+)\.)?(\w+)$/.exec(column) ?? [];
      return (owner === undefined ? !joins : owner === alias) ? field : undefined;
    },
  };
}

export function testOn(
  field: string | undefined,
  operator: string | undefined,
  value: Value | undefined,
): Filter | undefined {
  if (field === undefined || !value || value.kind === 'function') return undefined;
  if (
    value.kind === 'call' &&
    (isFrom(value, 'knex', 'kysely') || /^(raw|ref)$/.test(nameOf(value)))
  )
    return undefined;
  const word = operator?.toLowerCase() ?? '';
  if (word === 'in') return oneOf(field, value);
  if (word === 'not in') return not(oneOf(field, value));
  if (!isNothing(value)) {
    const comparison = SQL_COMPARISONS.get(word);
    return comparison && compare(field, comparison, value);
  }
  return word === 'is'
    ? isNull(field, value.span)
    : word === 'is not'
      ? not(isNull(field, value.span))
      : undefined;
}

/** The row for these arguments of `select`. With none it has every column. */
export function selectedRow(given: readonly Value[], table: Table): Shape {
  const names = given.flatMap((value) => exactItems(value) ?? [value]).map(stringOf);
  // What is not a name may be an aggregate.
  if (!names.every((name) => name !== undefined)) return {};
  const columns = names
    .filter((name) => name !== '*')
    .map((name): Column => {
      const [source, alias] = name.split(/\s+as\s+/i);
      const field = table.field(source);
      return [
        alias ?? source?.split('.').at(-1) ?? '',
        field === undefined ? undefined : fieldAt(field),
      ];
    });
  const hasAll = (names.length === 0 || names.includes('*')) && table.field('id') !== undefined;
  return rowWith(columns, hasAll);
}

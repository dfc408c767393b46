import { methodOf } from '../../code/origin.js';
import type { CallValue } from '../../code/value.js';
import { wordList } from '../../util/vocabulary.js';
import type { Reading } from '../query.js';

/** A part of a query's answer, and the way to its own parts. */
export interface Shape {
  /** Absent when it says nothing by itself. */
  readonly kind?: Reading['kind'];
  readonly path?: readonly string[];
  readonly field?: (name: string) => Shape | undefined;
  readonly method?: (call: CallValue) => Shape | undefined;
}

/** Each key lists names, separated by spaces. */
export type Parts = Readonly<Record<string, Shape | undefined>>;

export const COUNT: Shape = { kind: 'count' };
export const EXISTS: Shape = { kind: 'exists' };

function partIn(parts: Parts, name: string | undefined): Shape | undefined {
  return Object.entries(parts).find(([names]) => wordList(names).includes(name ?? ''))?.[1];
}

export function envelope(fields: Parts, methods: Parts = {}): Shape {
  return {
    kind: 'envelope',
    field: (name) => partIn(fields, name),
    method: (call) => partIn(methods, methodOf(call)),
  };
}

/** The shape, which the methods named give again. */
export function keptBy(methods: string, shape: Shape): Shape {
  const kept: Shape = {
    ...shape,
    method: (call) =>
      wordList(methods).includes(methodOf(call) ?? '') ? kept : shape.method?.(call),
  };
  return kept;
}

export function fieldAt(...path: readonly string[]): Shape {
  return { kind: 'row', path, field: (name) => fieldAt(...path, name) };
}

/** A row with all its fields. Their order is not known, so a position is none of them. */
export const WHOLE_ROW: Shape = {
  kind: 'row',
  path: [],
  field: (name) => (/^-?\d+$/.test(name) ? undefined : fieldAt(name)),
};

/** What a query selects: the name in the answer, and what it holds if that is known. */
export type Column = readonly [name: string, holds: Shape | undefined];

/** A row with only these columns, by name or position. With `others`, it has every field besides. */
export function rowWith(columns: readonly Column[], others = false): Shape {
  return {
    kind: 'row',
    path: [],
    field: (name) => {
      if (/^\d+$/.test(name)) return others ? undefined : columns[Number(name)]?.[1];
      const named = columns.filter(([alias]) => alias === name);
      if (named.length === 0) return others ? WHOLE_ROW.field?.(name) : undefined;
      return named.length === 1 ? named[0]?.[1] : undefined;
    },
  };
}

/** The row of a query with computed columns. An aggregate gives one even when nothing matches. */
export function summaryRow(columns: readonly Column[]): Shape {
  return {
    field: rowWith(columns.map(([name, holds]) => [name, holds === COUNT ? holds : undefined]))
      .field,
  };
}

export function rowsOf(row: Shape | undefined): Shape {
  const areMatches = row?.kind === 'row';
  return {
    kind: areMatches ? 'rows' : undefined,
    field: (name) => (name === '0' ? row : name === 'length' && areMatches ? COUNT : undefined),
  };
}

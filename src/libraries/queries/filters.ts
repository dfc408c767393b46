import { conjunction, disjunction, negate } from '../../code/logic.js';
import { computed, literalValue } from '../../code/make.js';
import { booleanOf } from '../../code/read.js';
import type { RecordValue, Slot, Value } from '../../code/value.js';
import type { Comparison } from '../../model/expression.js';
import type { Span } from '../../model/span.js';
import type { Filter } from '../query.js';

export const EVERY_ROW: Filter = { kind: 'all', parts: [] };
export const NO_ROW: Filter = { kind: 'any', parts: [] };

/** The names that most libraries give their comparisons. */
export const COMPARISONS = new Map<string, Comparison>([
  ['eq', '=='],
  ['ne', '!='],
  ['neq', '!='],
  ['lt', '<'],
  ['lte', '<='],
  ['gt', '>'],
  ['gte', '>='],
]);

export const SQL_COMPARISONS = new Map<string, Comparison>([
  ['=', '=='],
  ['==', '=='],
  ['!=', '!='],
  ['<>', '!='],
  ['<', '<'],
  ['<=', '<='],
  ['>', '>'],
  ['>=', '>='],
]);

/** The comparison with its sides swapped. */
export const MIRRORED: Record<Comparison, Comparison> = {
  '==': '==',
  '!=': '!=',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};

export function compare(field: string, operator: Comparison, value: Value): Filter {
  return { kind: 'compare', field, operator, value };
}

export function isNull(field: string, span: Span): Filter {
  return compare(field, '==', literalValue(null, span));
}

export function unread(...from: readonly (Value | undefined)[]): Filter {
  return { kind: 'unread', from: from.filter((value) => value !== undefined) };
}

function connect(kind: 'all' | 'any', given: readonly Filter[]): Filter {
  const parts = given.flatMap((part) => (part.kind === kind ? part.parts : [part]));
  return parts[0] && parts.length === 1 ? parts[0] : { kind, parts };
}

export function all(parts: readonly Filter[]): Filter {
  return connect('all', parts);
}

export function any(parts: readonly Filter[]): Filter {
  return connect('any', parts);
}

export function not(part: Filter): Filter {
  return { kind: 'not', part };
}

export function when(test: Value | undefined, part: Filter): Filter {
  if (!test || booleanOf(test) === true) return part;
  return booleanOf(test) === false ? EVERY_ROW : { kind: 'when', test, part };
}

/** For a request that may act on more than its filter says, as an upsert does. */
export function widened(filter: Filter, ...by: readonly Value[]): Filter {
  return any([filter, unread(...by)]);
}

/** The items of a list, if all of them are known to be there. */
export function exactItems(list: Value | undefined): Value[] | undefined {
  if (list?.kind !== 'list' || list.items.some((item) => item.spread ?? item.maybe))
    return undefined;
  return list.items.map((item) => item.value);
}

export function oneOf(field: string, list: Value | undefined): Filter {
  const items = exactItems(list);
  return items ? any(items.map((item) => compare(field, '==', item))) : unread(list);
}

/** The comparisons and unread parts of a filter. */
export function leavesOf(filter: Filter): Extract<Filter, { kind: 'compare' | 'unread' }>[] {
  if (filter.kind === 'compare' || filter.kind === 'unread') return [filter];
  return 'part' in filter ? leavesOf(filter.part) : filter.parts.flatMap(leavesOf);
}

/**
 * A test that the code may leave out. Left out, it is neither true nor false: `and`, `or` and `not` all skip it.
 * `undefined` in its place is one that is always left out.
 */
export interface Clause {
  readonly filter: Filter;
  readonly only?: Value;
}

type Clauses = readonly (Clause | undefined)[];

export function filterOf(clause: Clause | undefined): Filter {
  return clause ? when(clause.only, clause.filter) : EVERY_ROW;
}

export function onlyIf(test: Value | undefined, clause: Clause | undefined): Clause | undefined {
  if (!test || !clause || booleanOf(test) === true) return clause;
  return { ...clause, only: conjunction(clause.only ? [test, clause.only] : [test], test.span) };
}

function joined(clauses: Clauses, join: (present: Clause[]) => Filter): Clause | undefined {
  const present = clauses.filter((clause) => clause !== undefined);
  const [first] = present;
  if (present.length < 2) return first;
  const tests = present.flatMap(({ only }) => only ?? []);
  const only =
    first?.only && tests.length === present.length
      ? disjunction(tests, first.only.span)
      : undefined;
  return { filter: join(present), only };
}

export function allClauses(clauses: Clauses): Clause | undefined {
  return joined(clauses, (present) => all(present.map(filterOf)));
}

export function anyClause(clauses: Clauses): Clause | undefined {
  return joined(clauses, (present) =>
    any(
      present.map(({ filter, only }) =>
        only ? all([when(negate(only), NO_ROW), filter]) : filter,
      ),
    ),
  );
}

export function notClause(clause: Clause | undefined): Clause | undefined {
  return clause && { ...clause, filter: not(clause.filter) };
}

/** Reads each value that it may be, under the conditions of that one. */
export function byCase(
  value: Value,
  read: (option: Value) => Clause | undefined,
): Clause | undefined {
  if (value.kind !== 'union') return read(value);
  const cases = value.options.map((option) => ({
    test: conjunction(option.when, value.span),
    clause: read(option.value),
  }));
  const either = allClauses(cases.map(({ test, clause }) => onlyIf(test, clause)));
  const isAlwaysThere = cases.every(({ clause }) => clause && !clause.only);
  return either && isAlwaysThere ? { filter: either.filter } : either;
}

/** Reads each item of a list, under the condition that it is there. */
export function byItem(
  items: readonly (Slot & { readonly spread?: boolean; readonly maybe?: boolean })[],
  read: (item: Value) => Clause | undefined,
): Clauses {
  return items.map(({ value, spread, maybe, only }) =>
    spread || (maybe && !only) ? { filter: unread(value) } : onlyIf(only, read(value)),
  );
}

/** Whether a spread that was not read may have replaced the field. */
function mayBeReplaced({ rest, span: whole }: RecordValue, { span }: Slot): boolean {
  const isInside = (part: Span): boolean =>
    part.file === whole.file && part.start >= whole.start && part.end <= whole.end;
  return rest.some(
    (spread) => !isInside(span) || !isInside(spread.span) || spread.span.start > span.start,
  );
}

/** A field whose value is certain. One that a spread may replace, or that may be absent, is unknown. */
export function settledField(record: Value | undefined, name: string): Value | undefined {
  if (record?.kind !== 'record') return record && computed(record.span, record);
  const spreads = record.rest.map(({ value }) => value);
  const slot = record.fields.get(name);
  if (!slot) return spreads.length > 0 ? computed(record.span, ...spreads) : undefined;
  const isUnsure = slot.only !== undefined || mayBeReplaced(record, slot);
  return isUnsure ? computed(slot.span, slot.value, ...spreads) : slot.value;
}

/** Reads an object whose fields are tests that must all hold. */
export function byField(
  value: Value,
  read: (name: string, value: Value) => Clause | undefined,
): Clause | undefined {
  return byCase(value, (record) => {
    if (record.kind !== 'record') return { filter: unread(record) };
    const fields = [...record.fields].map(([name, slot]) =>
      mayBeReplaced(record, slot)
        ? { filter: unread(slot.value) }
        : onlyIf(slot.only, read(name, slot.value)),
    );
    const spreads = record.rest.map((slot) => ({ filter: unread(slot.value, slot.key) }));
    return allClauses([...fields, ...spreads]);
  });
}

/** `{ id, owner }` as two equalities. */
export function equalities(record: Value, prefix = ''): Filter {
  return filterOf(
    byField(record, (name, value) => ({ filter: compare(prefix + name, '==', value) })),
  );
}

export function isUndefined(value: Value): boolean {
  return value.kind === 'literal' && value.value === undefined;
}

/** What an object of new values assigns. */
export function assignmentsIn(record: Value | undefined): Map<string, Value> {
  const names = record?.kind === 'record' ? [...record.fields.keys()] : [];
  return new Map(
    names.flatMap((name) => {
      const value = settledField(record, name);
      return value && !isUndefined(value) ? [[name, value] as const] : [];
    }),
  );
}

export function connected(name: 'and' | 'or' | 'not', clauses: Clauses): Clause | undefined {
  return name === 'or'
    ? anyClause(clauses)
    : name === 'and'
      ? allClauses(clauses)
      : notClause(clauses[0]);
}

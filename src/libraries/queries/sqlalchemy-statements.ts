import { isMappedClass } from '../../code/evaluate/models.js';
import { argumentOf } from '../../code/read.js';
import type { CallValue, Value } from '../../code/value.js';
import { wordSet, wordTable } from '../../util/vocabulary.js';
import type { Filter } from '../query.js';
import { isFrom, lastNameOf, type Action } from './dialect.js';
import {
  all,
  allClauses,
  assignmentsIn,
  byItem,
  compare,
  equalities,
  EVERY_ROW,
  filterOf,
  unread,
  widened,
} from './filters.js';
import { linksUpTo, nameOf, positionalOf } from './links.js';
import { holderOf, primaryKeyOf } from './python-models.js';
import { allowingForRawSql } from './raw.js';
import { COUNT, fieldAt, rowWith, summaryRow, WHOLE_ROW, type Shape } from './shapes.js';
import { columnOf, PACKAGES, storeOf, testOf } from './sqlalchemy-filters.js';

const STATEMENTS = wordTable<Action>([
  ['select', 'select'],
  ['insert', 'insert'],
  ['update', 'update'],
  ['delete', 'delete'],
]);
/** The methods that run a `session.query(...)`. */
export const ENDS = wordTable<Action>([
  ['select', 'first one one_or_none all count scalar get get_or_404 first_or_404 one_or_404'],
  ['update', 'update'],
  ['delete', 'delete'],
]);
const NEUTRAL =
  wordSet(`order_by limit options with_for_update distinct values returning execution_options select_from
  populate_existing`);
const REFINES =
  /^(where|filter|filter_by|offset|\w*join\w*|group_by|having|with_entities|with_only_columns|add_columns|union\w*|on_\w+)$/;
/** Each link makes a new statement, so a query is the chain that leads to where it is run. */
export interface Statement {
  readonly action: Action;
  readonly subjects: readonly Value[];
  readonly links: readonly CallValue[];
}

export function isRefinement(link: CallValue): boolean {
  return NEUTRAL.has(nameOf(link)) || REFINES.test(nameOf(link));
}

export function isMapped(value: Value | undefined, call: CallValue): boolean {
  const model = columnOf(value, call)?.model ?? value;
  return model?.kind === 'class' ? isMappedClass(model) : storeOf(model, call) !== undefined;
}

/** `select(Order).where(...)` and its like. */
export function statementOf(value: Value): Statement | undefined {
  const chain = value.kind === 'call' ? linksUpTo(value).filter((link) => !link.construct) : [];
  const [start, ...links] = chain;
  const action = STATEMENTS.get(nameOf(start));
  if (
    !start ||
    !action ||
    !(isFrom(start, 'flask_sqlalchemy')
      ? holderOf(start.callee)?.kind === 'call'
      : start.callee.kind === 'external' && isFrom(start, ...PACKAGES))
  )
    return undefined;
  return { action, subjects: positionalOf(start), links };
}

/** `session.query(Order).filter(...)` or Flask's `Order.query.filter(...)`, up to the call. */
export function legacyQueryOf(call: CallValue): Omit<Statement, 'action'> | undefined {
  const chain = linksUpTo(call);
  const start = chain.findIndex(
    (link) =>
      nameOf(link) === 'query' &&
      (isMapped(argumentOf(link, 0), call) || (isFrom(link, ...PACKAGES) && link.args.length > 0)),
  );
  const [first] = chain.slice(Math.max(start, 0));
  const property = first && holderOf(first.callee);
  const model =
    start < 0 && property && lastNameOf(property, call) === 'query'
      ? holderOf(property)
      : undefined;
  const subjects =
    first && start >= 0
      ? positionalOf(first)
      : model && isMapped(model, call)
        ? [model]
        : undefined;
  const links = chain.slice(start + 1);
  return subjects && links.slice(0, -1).every(isRefinement) ? { subjects, links } : undefined;
}

export function modelOf(
  { subjects, links }: Omit<Statement, 'action'>,
  call: CallValue,
): Value | undefined {
  const [subject] = [
    ...links.filter((link) => nameOf(link) === 'select_from').flatMap(positionalOf),
    ...subjects,
  ];
  const counted =
    subject?.kind === 'call' && nameOf(subject) === 'count' ? argumentOf(subject, 0) : subject;
  return columnOf(counted, call)?.model ?? counted;
}

export function byKey(model: Value | undefined, key: Value | undefined): Filter {
  const field = primaryKeyOf(model);
  return field === undefined || !key || key.kind === 'list' || key.kind === 'record'
    ? unread(key)
    : compare(field, '==', key);
}

export function filterIn(
  statement: Omit<Statement, 'action'>,
  store: string,
  call: CallValue,
): Filter {
  const { links } = statement;
  const tests = links.map((link, index): Filter => {
    const name = nameOf(link);
    if (name === 'where' || name === 'filter')
      return filterOf(allClauses(byItem(link.args, (test) => testOf(test, store, call))));
    // After a join, `filter_by` is about the table that was joined.
    const isJoined = links.slice(0, index).some((earlier) => nameOf(earlier).includes('join'));
    if (name === 'filter_by') return isJoined ? unread(link.keywords) : equalities(link.keywords);
    if (/^get(_or_404)?$/.test(name)) return byKey(modelOf(statement, call), argumentOf(link, 0));
    return NEUTRAL.has(name) || ENDS.has(name) ? EVERY_ROW : unread();
  });
  const opening = links.filter(
    (link) =>
      /^(union|on_\w+_update)/.test(nameOf(link)) ||
      !(isRefinement(link) || ENDS.has(nameOf(link))),
  );
  const filter = allowingForRawSql(all(tests));
  return opening.length > 0 ? widened(filter, ...opening) : filter;
}

/** What each selected thing is, the row that they make together, and the row as an ORM query gives it. */
export function selectionOf(
  { subjects, links }: Omit<Statement, 'action'>,
  store: string,
  call: CallValue,
): { first?: Shape; row?: Shape; plain?: Shape } {
  if (
    links.some((link) =>
      /^(group_by|with_entities|with_only_columns)$|^add_columns$/.test(nameOf(link)),
    )
  )
    return {};
  const columns = subjects.map((subject) => {
    const column = columnOf(subject, call);
    const isOwn = storeOf(column?.model ?? subject, call) === store;
    const isCount =
      subject.kind === 'call' &&
      nameOf(subject) === 'count' &&
      (subject.args.length === 0 || columnOf(argumentOf(subject, 0), call)?.field === 'id');
    return [
      column?.field ?? '',
      isCount ? COUNT : !isOwn ? undefined : column ? fieldAt(column.field) : WHOLE_ROW,
    ] as const;
  });
  const [first] = columns.map(([, shape]) => shape);
  // A `Table` is selected column by column.
  if (subjects[0]?.kind === 'call' && first === WHOLE_ROW)
    return subjects.length === 1 ? { row: first, plain: first } : {};
  const row = subjects.some(({ kind }) => kind === 'call') ? summaryRow(columns) : rowWith(columns);
  return {
    first: row.kind || first === COUNT ? first : undefined,
    row,
    plain: columns.length === 1 && first === WHOLE_ROW ? first : row,
  };
}

export function setsIn(links: readonly CallValue[]): Map<string, Value> {
  const assigning = links.filter((link) => /^(values|update)$/.test(nameOf(link)));
  return new Map(
    assigning.flatMap((link) => {
      const given = argumentOf(link, 0) ?? link.keywords;
      // `{Order.status: 'paid'}` has columns for keys.
      const keyed =
        given.kind === 'record'
          ? given.rest.map(({ key, value }) => [columnOf(key, link)?.field, value] as const)
          : [];
      const areColumns = keyed.every(
        (entry): entry is readonly [string, Value] => entry[0] !== undefined,
      );
      return areColumns && given.kind === 'record'
        ? [...assignmentsIn({ ...given, rest: [] }), ...keyed]
        : [...assignmentsIn(given)];
    }),
  );
}

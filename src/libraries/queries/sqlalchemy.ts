import { isMappedClass } from '../../code/evaluate/models.js';
import { receiverOf } from '../../code/origin.js';
import { argumentOf, optionsOf, presentOptionsOf } from '../../code/read.js';
import type { CallValue, Value } from '../../code/value.js';
import { wordSet, wordTable } from '../../util/vocabulary.js';
import type { Filter } from '../query.js';
import {
  isFrom,
  isUntraced,
  lastNameOf,
  type Action,
  type Dialect,
  type Request,
  type RowOf,
} from './dialect.js';
import {
  all,
  allClauses,
  assignmentsIn,
  byCase,
  byItem,
  compare,
  equalities,
  EVERY_ROW,
  filterOf,
  unread,
  widened,
} from './filters.js';
import { isAlwaysFollowedBy, linksUpTo, nameOf, positionalOf } from './links.js';
import { holderOf, primaryKeyOf } from './python-models.js';
import { allowingForRawSql } from './raw.js';
import { assignedTo, changeOf } from './rows.js';
import {
  COUNT,
  envelope,
  fieldAt,
  keptBy,
  rowsOf,
  rowWith,
  summaryRow,
  WHOLE_ROW,
  type Shape,
} from './shapes.js';
import { resultOf } from './sql.js';
import { columnOf, PACKAGES, storeOf, testOf } from './sqlalchemy-filters.js';

const STATEMENTS = wordTable<Action>([
  ['select', 'select'],
  ['insert', 'insert'],
  ['update', 'update'],
  ['delete', 'delete'],
]);
const RUNS = /^(execute|exec|scalars?)$/;
/** The methods that run a `session.query(...)`. */
const ENDS = wordTable<Action>([
  ['select', 'first one one_or_none all count scalar get get_or_404 first_or_404 one_or_404'],
  ['update', 'update'],
  ['delete', 'delete'],
]);
const NEUTRAL =
  wordSet(`order_by limit options with_for_update distinct values returning execution_options select_from
  populate_existing`);
const REFINES =
  /^(where|filter|filter_by|offset|\w*join\w*|group_by|having|with_entities|with_only_columns|add_columns|union\w*|on_\w+)$/;
const TAKES =
  /^(scalars?|scalar_one(_or_none)?|one(_or_none)?|first|all|unique|mappings|fetch(one|all))$/;

/** Each link makes a new statement, so a query is the chain that leads to where it is run. */
interface Statement {
  readonly action: Action;
  readonly subjects: readonly Value[];
  readonly links: readonly CallValue[];
}

function isRefinement(link: CallValue): boolean {
  return NEUTRAL.has(nameOf(link)) || REFINES.test(nameOf(link));
}

function isMapped(value: Value | undefined, call: CallValue): boolean {
  const model = columnOf(value, call)?.model ?? value;
  return model?.kind === 'class' ? isMappedClass(model) : storeOf(model, call) !== undefined;
}

/** `select(Order).where(...)` and its like. */
function statementOf(value: Value): Statement | undefined {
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
function legacyQueryOf(call: CallValue): Omit<Statement, 'action'> | undefined {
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

function modelOf(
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

function byKey(model: Value | undefined, key: Value | undefined): Filter {
  const field = primaryKeyOf(model);
  return field === undefined || !key || key.kind === 'list' || key.kind === 'record'
    ? unread(key)
    : compare(field, '==', key);
}

function filterIn(statement: Omit<Statement, 'action'>, store: string, call: CallValue): Filter {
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
function selectionOf(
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

function setsIn(links: readonly CallValue[]): Map<string, Value> {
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

function statementRequest(call: CallValue, action: Action): Request | undefined {
  const given = argumentOf(call, 0, 'statement');
  const statements = presentOptionsOf(given).map(statementOf);
  const [statement] = statements;
  const store = statement && storeOf(modelOf(statement, call), call);
  if (!given || !statement || !store) return undefined;
  if (
    statements.some(
      (other) => other?.action !== action || storeOf(modelOf(other, call), call) !== store,
    )
  )
    return undefined;
  const filter = filterOf(
    byCase(given, (option) => {
      const one = statementOf(option);
      return { filter: one ? filterIn(one, store, call) : unread(option) };
    }),
  );
  const returning = statement.links
    .filter((link) => nameOf(link) === 'returning')
    .flatMap(positionalOf);
  const subjects = action === 'select' ? statement.subjects : returning;
  const areAlike = statements.every((other) => other?.subjects[0] === statement.subjects[0]);
  const links = statements.flatMap((other) => other?.links ?? []);
  const { first, row } =
    subjects.length > 0 && areAlike ? selectionOf({ subjects, links }, store, call) : {};
  // SQLModel's `exec` unwraps a lone selected thing, as `scalars` does.
  const isUnwrapped =
    nameOf(call) === 'scalars' ||
    (nameOf(call) === 'exec' && action === 'select' && subjects.length === 1);
  const scalars = keptBy(
    'unique',
    envelope({}, { 'first one one_or_none': first, 'all fetchall': first && rowsOf(first) }),
  );
  const upserts = links.some((link) => /^on_\w+_update$/.test(nameOf(link)));
  return {
    store,
    action: upserts ? 'update' : action,
    filter,
    sets: statements.length === 1 ? setsIn(statement.links) : undefined,
    needsRow: row?.kind === 'row' && isAlwaysFollowedBy(call, /^(scalar_)?one$/),
    gives:
      nameOf(call) === 'scalar'
        ? first
        : isUnwrapped
          ? scalars
          : resultOf(row, first ?? {}, action !== 'select'),
  };
}

function legacyRequest(
  query: Omit<Statement, 'action'>,
  call: CallValue,
  action: Action,
): Request | undefined {
  const [store, name] = [storeOf(modelOf(query, call), call), nameOf(call)];
  if (!store) return undefined;
  const { first, plain } = selectionOf(query, store, call);
  const gives = /^(count|update|delete)$/.test(name)
    ? COUNT
    : name === 'scalar'
      ? first
      : name === 'all'
        ? plain && rowsOf(plain)
        : plain;
  return {
    store,
    action,
    filter: filterIn(query, store, call),
    sets: setsIn(query.links),
    needsRow: /^one$|_404$/.test(name) && plain?.kind === 'row',
    gives: ENDS.has(name) ? gives : undefined,
  };
}

/** The rows whose fields the code has assigned since the last commit, which this one stores. */
function dirtyRows(commit: CallValue, rowOf: RowOf): Value[] {
  const rows = new Set<Value>();
  for (const event of commit.within.events) {
    if (event.kind === 'call' && event.call === commit) break;
    const isCertain = event.moment.guards.every((guard) => commit.moment.guards.includes(guard));
    if (event.kind === 'call' && nameOf(event.call) === 'commit' && isCertain) rows.clear();
    const holder = event.kind === 'write' ? holderOf(event.target) : undefined;
    const lookup = rowOf(holder);
    if (holder && lookup && !lookup.remote && !/^(fetch|find)/.test(nameOf(lookup.call)))
      rows.add(holder);
  }
  return [...rows];
}

function instanceIn(value: Value | undefined): Value | undefined {
  return value?.kind === 'record' && value.instanceOf && isMappedClass(value.instanceOf)
    ? value.instanceOf
    : undefined;
}

function ownRoleOf(call: CallValue, rowOf: RowOf): Action | undefined {
  const [name, given] = [nameOf(call), argumentOf(call, 0, 'statement')];
  if (RUNS.test(name) && given) {
    const actions = presentOptionsOf(given).map((option) => statementOf(option)?.action);
    if (actions.includes(undefined)) return undefined;
    return (['delete', 'update', 'insert', 'select'] as const).find((action) =>
      actions.includes(action),
    );
  }
  if (!isFrom(call, ...PACKAGES) && !isUntraced(call)) return undefined;
  if (/^get(_one|_or_404)?$/.test(name) && call.args.length === 2 && isMapped(given, call))
    return 'select';
  if (name === 'delete' && given && optionsOf(given).some(rowOf)) return 'delete';
  if (name === 'add' && (instanceIn(given) ?? (isFrom(call, ...PACKAGES) && rowOf(given))))
    return rowOf(given) ? 'update' : 'insert';
  return name === 'commit' && dirtyRows(call, rowOf).length > 0 ? 'update' : undefined;
}

export const sqlalchemy: Dialect = {
  roleOf(call, rowOf) {
    if (call.language !== 'python') return undefined;
    const name = nameOf(call);
    if (
      statementOf(call) ??
      (columnOf(holderOf(call.callee), call)?.model.kind === 'class' && !legacyQueryOf(call))
    )
      return 'link';
    if (legacyQueryOf(call)) {
      // A query that is only iterated has no call that runs it.
      const isLast = !call.uses.some((use) => receiverOf(use) === call);
      return (
        ENDS.get(name) ??
        (name === 'query' || isRefinement(call) ? (isLast ? 'select' : 'link') : undefined)
      );
    }
    const isOnResult =
      TAKES.test(name) &&
      linksUpTo(call)
        .slice(0, -1)
        .some((link) => RUNS.test(nameOf(link)) && link.args.length > 0);
    return isOnResult ? 'link' : ownRoleOf(call, rowOf);
  },

  read(call, action, rowOf) {
    const [name, given, query] = [nameOf(call), argumentOf(call, 0), legacyQueryOf(call)];
    if (query) return legacyRequest(query, call, action);
    if (RUNS.test(name)) return statementRequest(call, action);
    const store = storeOf(instanceIn(given) ?? given, call);
    if (store && action === 'insert')
      return { store, action, filter: EVERY_ROW, sets: assignmentsIn(given) };
    if (store && action === 'select')
      return {
        store,
        action,
        filter: byKey(given, argumentOf(call, 1)),
        needsRow: name !== 'get',
        gives: WHOLE_ROW,
      };
    const [row, ...others] = name === 'commit' ? dirtyRows(call, rowOf) : presentOptionsOf(given);
    const lookup = others.length === 0 ? rowOf(row) : undefined;
    return (
      row &&
      lookup &&
      changeOf(lookup, action, action === 'update' ? assignedTo(row, call) : undefined)
    );
  },
};

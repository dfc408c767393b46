import { conjunction, negate } from '../../code/logic.js';
import { literalValue } from '../../code/make.js';
import { originOf, receiverOf } from '../../code/origin.js';
import { argumentOf, fieldOf, optionsOf } from '../../code/read.js';
import { partNamed, resultOfCallback } from '../../code/surroundings.js';
import type { CallValue, Value } from '../../code/value.js';
import { wordTable } from '../../util/vocabulary.js';
import {
  isFrom,
  isUntraced,
  storeNamed,
  type Action,
  type Dialect,
  type Request,
} from './dialect.js';
import {
  all,
  allClauses,
  any,
  assignmentsIn,
  filterOf,
  onlyIf,
  settledField,
  unread,
} from './filters.js';
import { conditionOfLink, linksAfter, linksUpTo, nameOf, positionalOf } from './links.js';
import { switchedRow } from './prisma.js';
import { allowingForRawSql } from './raw.js';
import {
  COUNT,
  envelope,
  fieldAt,
  rowsOf,
  rowWith,
  summaryRow,
  WHOLE_ROW,
  type Column,
  type Shape,
} from './shapes.js';
import {
  PACKAGE,
  storeOf,
  type Columns,
  columnsOf,
  whereOf,
  isImportedOperator,
} from './drizzle-filters.js';

const ACTIONS = wordTable<Action>([
  ['select', 'select selectDistinct $count findFirst findMany'],
  ['insert', 'insert'],
  ['update', 'update'],
  ['delete', 'delete'],
]);
const LAST = /^(get|all|run|execute)$/;
const LINKS =
  /^(from|where|set|values|returning|\$returningId|orderBy|limit|offset|groupBy|having|for|\$dynamic|\w+Join|onConflict\w+|onDuplicateKeyUpdate|get|all|run|execute)$/;
const NARROWS = /^(offset|having|\w+Join)$/;
const COMBINES = /^(union|intersect|except|prepare)/;

function isRelational(call: CallValue): boolean {
  return nameOf(call).startsWith('find') && originOf(call.callee).path.at(-3) === 'query';
}

function actionOf(call: CallValue): Action | undefined {
  const action = ACTIONS.get(nameOf(call));
  if (!action || call.language === 'python') return undefined;
  const isOwn = isFrom(call, PACKAGE);
  if (!isOwn && !isUntraced(call)) return undefined;
  if (nameOf(call).startsWith('find')) return isRelational(call) ? action : undefined;
  const given = [call, ...linksAfter(call, LAST)].flatMap((link) => link.args.slice(0, 1));
  return isOwn || given.some(({ value }) => isFrom(value, PACKAGE) && value.kind === 'call')
    ? action
    : undefined;
}

function rowOf(selection: Value | undefined, columns: Columns, whole: Shape): Shape {
  if (!selection) return whole;
  if (selection.kind !== 'record' || selection.rest.length > 0) return {};
  const values = [...selection.fields].map(([name, { value }]) => [name, value] as const);
  const selected = values.map(([name, value]): Column => {
    const field = columns.own(value);
    const isCount = value.kind === 'call' && nameOf(value) === 'count' && value.args.length === 0;
    return [name, isCount ? COUNT : field === undefined ? undefined : fieldAt(field)];
  });
  return values.some(([, { kind }]) => kind === 'call') ? summaryRow(selected) : rowWith(selected);
}

/** A builder is awaited for its answer at any link. */
function builderOf(row: Shape | undefined, returning: (link: CallValue) => Shape): Shape {
  const changed = envelope({
    'rowCount rowsAffected changes count': COUNT,
    0: envelope({ affectedRows: COUNT }),
  });
  const answer = row ? rowsOf(row) : changed;
  const builder: Shape = {
    ...answer,
    method: (link) => {
      const name = nameOf(link);
      if (name === 'returning') return builderOf(returning(link), returning);
      if (name === 'get') return row;
      if (name === 'run') return row ? undefined : changed;
      return LAST.test(name)
        ? answer
        : LINKS.test(name) && name !== 'groupBy'
          ? builder
          : undefined;
    },
  };
  return builder;
}

/** `db.query.orders.findFirst({ where })` */
function relationalRequest(call: CallValue): Request | undefined {
  const key = originOf(call.callee).path.at(-2) ?? '';
  let client: Value = call.callee;
  while (client.kind === 'member' || (client.kind === 'parameter' && client.suppliedBy))
    client = client.kind === 'member' ? client.of : (client.suppliedBy?.callee ?? call);
  const schema =
    client.kind === 'call'
      ? client.args.map(({ value }) => fieldOf(value, 'schema')).find(Boolean)
      : undefined;
  const options = argumentOf(call, 0);
  const given = settledField(options, 'where');
  const fn = given?.kind === 'function' ? given : undefined;
  const where = fn ? (resultOfCallback(call, fn) ?? fn) : given;
  const isParameter = (value: Value, index: number): boolean =>
    value.kind === 'parameter' && value.of.node === fn?.node && value.index === index;
  const table = (schema && partNamed(call, schema, key)) ?? tableNamedIn(where, key);
  const store = storeOf(table, call) ?? storeNamed(key);
  if (!/^\w+$/.test(key)) return undefined;
  const columns = columnsOf(call, (one) => isParameter(one, 0) || storeOf(one, call) === store);
  const isOperator = (test: CallValue): boolean =>
    isImportedOperator(test) || isParameter(receiverOf(test) ?? test, 1);
  const offset = fieldOf(options, 'offset');
  const row = switchedRow(fieldOf(options, 'columns'));
  return {
    store,
    action: 'select',
    filter: allowingForRawSql(
      all([
        filterOf(where && whereOf(where, columns, isOperator)),
        ...(offset ? [unread(offset)] : []),
      ]),
    ),
    gives: nameOf(call) === 'findFirst' ? row : rowsOf(row),
  };
}

/** The table of this name whose column a filter tests. */
function tableNamedIn(where: Value | undefined, name: string): Value | undefined {
  const seen = new Set(optionsOf(where));
  for (const value of seen) {
    if (value.kind === 'member' && value.of.kind === 'call' && value.of.name === name)
      return value.of;
    if (value.kind === 'call' && isImportedOperator(value))
      for (const part of positionalOf(value)) seen.add(part);
  }
  return undefined;
}

function builtRequest(call: CallValue, action: Action): Request | undefined {
  const links = linksAfter(call, LAST);
  const named = (name: string): CallValue[] => links.filter((link) => nameOf(link) === name);
  const isCount = nameOf(call) === '$count';
  const [source, ...otherSources] = action === 'select' && !isCount ? named('from') : [call];
  const store = source && storeOf(argumentOf(source, 0), call);
  if (store === undefined || otherSources.length > 0) return undefined;
  const joins = links.filter(
    (link) => nameOf(link).endsWith('Join') || (nameOf(link) === 'from' && link !== source),
  );
  const columns = columnsOf(
    call,
    (table) => storeOf(table, call) === store,
    joins.map((link) => storeOf(argumentOf(link, 0), call)),
  );
  // Each `where` replaces the one before.
  const wheres = (isCount ? [call] : named('where')).map((link) => ({
    where: argumentOf(link, isCount ? 1 : 0),
    test: conditionOfLink(link, call) ?? literalValue(true, link.span),
  }));
  const clauses = wheres.map(({ where, test }, index) => {
    const isLast = conjunction(
      [test, ...wheres.slice(index + 1).map((later) => negate(later.test))],
      test.span,
    );
    return onlyIf(isLast, where && whereOf(where, columns, isImportedOperator));
  });
  const narrowing = links.filter((link) => joins.includes(link) || NARROWS.test(nameOf(link)));
  const filter = allowingForRawSql(
    all([filterOf(allClauses(clauses)), ...narrowing.map(() => unread())]),
  );
  const upserts = links.some((link) => /^on\w+Update$/.test(nameOf(link)));
  const [assigning, ...reassigning] = named(action === 'insert' ? 'values' : 'set');
  const given = assigning && argumentOf(assigning, 0);
  const opening = [
    ...links.filter((link) => COMBINES.test(nameOf(link))),
    ...(upserts ? [given ?? call] : []),
  ];
  const row =
    action === 'select'
      ? rowOf(argumentOf(call, 0), columns, joins.length > 0 ? rowWith([]) : WHOLE_ROW)
      : undefined;
  return {
    store,
    action: upserts ? 'update' : action,
    filter: opening.length > 0 ? any([...(upserts ? [] : [filter]), unread(...opening)]) : filter,
    sets: assignmentsIn(reassigning.length > 0 ? undefined : given),
    gives: isCount
      ? COUNT
      : builderOf(row, (link) => rowOf(argumentOf(link, 0), columns, WHOLE_ROW)),
  };
}

export const drizzle: Dialect = {
  // With some SQLite drivers, `get`, `all` and `run` answer at once.
  promises: (call) => !isImportedOperator(call) && !/^(get|all|run)$/.test(nameOf(call)),

  roleOf(call) {
    const chain = linksUpTo(call);
    const start = chain.findIndex(actionOf);
    if (start < 0)
      return isImportedOperator(call) && nameOf(call) !== 'migrate' ? 'link' : undefined;
    if (chain[start] === call) return actionOf(call);
    return chain.slice(start + 1).every((link) => LINKS.test(nameOf(link))) ? 'link' : undefined;
  },
  read: (call, action) =>
    isRelational(call) ? relationalRequest(call) : builtRequest(call, action),
};

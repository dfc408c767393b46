import { computed, recordValue, slotFor } from '../../code/make.js';
import { isNothing, stringOf } from '../../code/read.js';
import type { CallValue, Value } from '../../code/value.js';
import { wordTable } from '../../util/vocabulary.js';
import type { Filter } from '../query.js';
import { selectedRow, tableNamed, testOn, type Table } from './columns.js';
import { isFrom, isUntraced, type Action, type Dialect } from './dialect.js';
import {
  all,
  any,
  assignmentsIn,
  byField,
  EVERY_ROW,
  filterOf,
  isNull,
  not,
  unread,
  when,
} from './filters.js';
import {
  conditionOfLink,
  linksAfter,
  linksUpTo,
  modifierOf,
  nameOf,
  positionalOf,
} from './links.js';
import { allowingForRawSql } from './raw.js';
import { COUNT, rowsOf, type Shape } from './shapes.js';

const CHANGES = wordTable<Action>([
  ['insert', 'insert'],
  ['update', 'update increment decrement'],
  ['delete', 'del delete truncate'],
]);
const WHERE = /^(where|(?:and|or)Where)(Not)?(\w*)$/;
const NEUTRAL =
  /^(select|first|from|table|into|returning|orderBy\w*|limit|forUpdate|forShare|transacting|timeout|distinct)$/;
const NARROWS = /^(offset|having\w*|\w*[jJ]oin\w*)$/;
const SUMMARISES = /^(count\w*|sum|min|max|avg|pluck|groupBy\w*)$/;
/** These can undo the tests before them. */
const REWRITES = /^(clear\w*|clone|modify|union\w*|onConflict|merge|ignore|withSchema)$/;

function isLink(link: CallValue): boolean {
  return (
    [WHERE, NEUTRAL, NARROWS, SUMMARISES, REWRITES].some((kind) => kind.test(nameOf(link))) ||
    CHANGES.has(nameOf(link))
  );
}

/** `knex('orders')`, or `knex.select(...)` and its like. */
function isStart(link: CallValue): boolean {
  if (link.language === 'python') return false;
  const namesTable = link.args.length === 1 && stringOf(link.args[0]?.value) !== undefined;
  if (isFrom(link, 'knex')) {
    const { callee } = link;
    const isClientCall = callee.kind === 'call' || callee.kind === 'parameter';
    return isClientCall
      ? link.args.length > 0
      : callee.kind === 'member' && /^(select|from|table|first)$/.test(nameOf(link));
  }
  const names = namesTable && isUntraced(link) ? linksAfter(link, /^$/).map(nameOf) : [];
  return (
    !/^(collection|model)$/.test(nameOf(link)) &&
    names.some((name) => WHERE.test(name)) &&
    names.some((name) => /^(first|del|update|select)$/.test(name))
  );
}

function testIn(link: CallValue, table: Table): Filter {
  const [, , negated, kind] = WHERE.exec(nameOf(link)) ?? [];
  const [first, second, third] = positionalOf(link);
  const equality = (column: string | undefined, value: Value | undefined): Filter | undefined =>
    testOn(table.field(column), isNothing(value) ? 'is' : '=', value);
  if (kind === '' && first?.kind === 'record') {
    // `whereNot({ a, b })` denies each field by itself.
    return filterOf(
      byField(first, (name, value) => {
        const test = equality(name, value) ?? unread(value);
        return { filter: negated ? not(test) : test };
      }),
    );
  }
  const field = table.field(stringOf(first));
  let test: Filter | undefined;
  if (kind === '')
    test = third ? testOn(field, stringOf(second), third) : equality(stringOf(first), second);
  else if (kind === 'In') test = testOn(field, 'in', second);
  else if (kind === 'Null' && field !== undefined) test = isNull(field, link.span);
  test ??= kind === 'Raw' ? unread(link) : unread(...positionalOf(link));
  return negated ? not(test) : test;
}

function filterIn(links: readonly CallValue[], call: CallValue, table: Table): Filter {
  const wheres = links.filter((link) => WHERE.test(nameOf(link)));
  const isOr = (link: CallValue): boolean => nameOf(link).startsWith('or');
  const isTangled =
    wheres.some(isOr) &&
    wheres.some(
      (link) =>
        conditionOfLink(link, call) ??
        (isOr(link) && nameOf(link) !== 'orWhere' && link.args[0]?.value.kind === 'record'),
    );
  if (isTangled || links.some((link) => REWRITES.test(nameOf(link)) || modifierOf(link)))
    return unread(...links.flatMap(positionalOf));
  const options: Filter[][] = [];
  for (const link of wheres) {
    if (isOr(link) || options.length === 0) options.push([]);
    options.at(-1)?.push(when(conditionOfLink(link, call), testIn(link, table)));
  }
  const narrowing = links.filter((link) => NARROWS.test(nameOf(link))).map(() => unread());
  return allowingForRawSql(
    all([options.length > 0 ? any(options.map(all)) : EVERY_ROW, ...narrowing]),
  );
}

function setsOf(change: CallValue): Map<string, Value> {
  const [first, second] = positionalOf(change);
  const name = stringOf(first);
  if (nameOf(change).endsWith('crement'))
    return new Map(name === undefined ? [] : [[name, computed(change.span)]]);
  return assignmentsIn(
    name !== undefined && second ? recordValue(change.span, [[name, slotFor(second)]]) : first,
  );
}

function shapeOf(links: readonly CallValue[], call: CallValue, table: Table): Shape | undefined {
  const named = (pattern: RegExp): CallValue[] =>
    links.filter((link) => pattern.test(nameOf(link)));
  const choosing = named(/^(select|first|returning)$/);
  if (named(SUMMARISES).length > 0 || choosing.some((link) => conditionOfLink(link, call)))
    return undefined;
  const row = selectedRow(choosing.flatMap(positionalOf), table);
  const isChange = CHANGES.has(nameOf(call));
  // What `returning` gives differs between databases.
  if (
    isChange &&
    (choosing.length > 0 ||
      call.args.length >
        (stringOf(call.args[0]?.value) === undefined ? Number(nameOf(call) === 'update') : 2))
  )
    return undefined;
  const answer = isChange ? COUNT : named(/^first$/).length > 0 ? row : rowsOf(row);
  const builder: Shape = { ...answer, method: (link) => (isLink(link) ? builder : undefined) };
  return builder;
}

export const knex: Dialect = {
  promises: () => true,

  roleOf(call) {
    const chain = linksUpTo(call);
    const start = chain.findIndex(isStart);
    if (start < 0 || !chain.slice(start + 1).every(isLink)) return undefined;
    if (chain[start] !== call) return CHANGES.get(nameOf(call)) ?? 'link';
    return linksAfter(call, /^$/).some((link) => CHANGES.has(nameOf(link))) ? 'link' : 'select';
  },

  read(call, action) {
    const chain = linksUpTo(call);
    const start = chain.find(isStart) ?? call;
    const links = [
      ...new Set([start, ...linksAfter(start, /^clone$/), ...chain.slice(chain.indexOf(start))]),
    ];
    const source = links.findLast((link) => /^(from|table|into)$/.test(nameOf(link))) ?? start;
    const joins = links.some((link) => /join/i.test(nameOf(link)));
    const table = /^(select|first)$/.test(nameOf(source))
      ? undefined
      : tableNamed(source.args[0]?.value, joins);
    // A builder that is used for two changes has the tests of one at the time of the other.
    const changes = new Set(
      links.filter((link) => CHANGES.has(nameOf(link))).map(({ span }) => span.end),
    );
    if (!table) return undefined;
    const merges = links.some((link) => nameOf(link) === 'merge');
    return {
      store: table.store,
      action: merges ? 'update' : action,
      filter:
        changes.size > 1 ? unread(...links.flatMap(positionalOf)) : filterIn(links, call, table),
      sets: action === 'insert' || action === 'update' ? setsOf(call) : undefined,
      gives: shapeOf(links, call, table),
    };
  },
};

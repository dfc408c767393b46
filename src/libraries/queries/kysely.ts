import { stringOf } from '../../code/read.js';
import type { CallValue } from '../../code/value.js';
import { wordTable } from '../../util/vocabulary.js';
import { selectedRow, tableNamed, testOn } from './columns.js';
import type { Action, Dialect } from './dialect.js';
import { all, assignmentsIn, unread } from './filters.js';
import { linksUpTo, nameOf, positionalOf } from './links.js';
import { allowingForRawSql } from './raw.js';
import { COUNT, envelope, rowsOf } from './shapes.js';

const ACTIONS = wordTable<Action>([
  ['select', 'selectFrom'],
  ['insert', 'insertInto'],
  ['update', 'updateTable'],
  ['delete', 'deleteFrom'],
]);
const RUNS = /^execute(TakeFirst(OrThrow)?)?$/;
const NEUTRAL = /^(select(All)?|returning(All)?|set|values|orderBy|limit|forUpdate|distinct)$/;
const REWRITES = /^(clearWhere|\$call|\$if|union\w*|onConflict|onDuplicateKeyUpdate)$/;

/** Each link makes a new builder, so a query is the chain that leads to the call that runs it. */
function builderOf(call: CallValue): CallValue[] {
  const chain = linksUpTo(call);
  const start = chain.findIndex((link) => ACTIONS.has(nameOf(link)));
  const links = start < 0 ? [] : chain.slice(start);
  return links.slice(0, -1).some((link) => RUNS.test(nameOf(link))) ? [] : links;
}

export const kysely: Dialect = {
  promises: (call) => RUNS.test(nameOf(call)),

  roleOf(call) {
    const [start] = builderOf(call);
    return start && (/^(execute|stream)/.test(nameOf(call)) ? ACTIONS.get(nameOf(start)) : 'link');
  },

  read(call, action) {
    const [start, ...links] = builderOf(call).slice(0, -1);
    const named = (pattern: RegExp): CallValue[] =>
      links.filter((link) => pattern.test(nameOf(link)));
    const table = tableNamed(start?.args[0]?.value, named(/Join$|^(from|using)$/).length > 0);
    if (!table) return undefined;
    const tests = links
      .filter((link) => !NEUTRAL.test(nameOf(link)))
      .map((link) => {
        const [column, operator, value] = positionalOf(link);
        const test =
          nameOf(link) === 'where'
            ? testOn(table.field(stringOf(column)), stringOf(operator), value)
            : undefined;
        return test ?? unread(...positionalOf(link));
      });
    const choosing = named(/^(select|returning)/);
    const selected = selectedRow(
      choosing.flatMap((link) => (nameOf(link).endsWith('All') ? [] : positionalOf(link))),
      table,
    );
    const row =
      choosing.length > 0 ? selected : envelope({ 'numUpdatedRows numDeletedRows': COUNT });
    const [assigning, ...others] = named(/^(set|values)$/);
    return {
      store: table.store,
      action: named(/^on[CD]/).length > 0 ? 'update' : action,
      filter:
        named(REWRITES).length > 0
          ? unread(...links.flatMap(positionalOf))
          : allowingForRawSql(all(tests)),
      sets: assignmentsIn(others.length > 0 ? undefined : assigning?.args[0]?.value),
      needsRow: nameOf(call).endsWith('OrThrow') && row.kind === 'row',
      gives:
        !RUNS.test(nameOf(call)) || named(/^groupBy$/).length > 0
          ? undefined
          : nameOf(call) === 'execute'
            ? rowsOf(row)
            : row,
    };
  },
};

import { literalValue, valuesIn } from '../../code/make.js';
import { originOf, receiverOf } from '../../code/origin.js';
import { argumentOf, booleanOf, fieldOf, isNothing, stringOf } from '../../code/read.js';
import type { CallValue, Value } from '../../code/value.js';
import { wordTable } from '../../util/vocabulary.js';
import type { Filter } from '../query.js';
import { isFrom, isUntraced, storeNamed, type Action, type Dialect } from './dialect.js';
import {
  all,
  assignmentsIn,
  byField,
  compare,
  COMPARISONS,
  EVERY_ROW,
  filterOf,
  isNull,
  not,
  oneOf,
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
import {
  COUNT,
  fieldAt,
  rowsOf,
  rowWith,
  summaryRow,
  WHOLE_ROW,
  type Column,
  type Shape,
} from './shapes.js';

const ACTIONS = wordTable<Action>([
  ['select', 'select'],
  ['insert', 'insert'],
  ['update', 'update upsert'],
  ['delete', 'delete'],
]);
const NEUTRAL =
  /^(select|order|limit|single|maybe_?[sS]ingle|returns|overrideTypes|throwOnError|abortSignal|execute)$/;
const FILTERS =
  /^(n?eq|[gl]te?|(is|in|or)_?|not|match|filter|i?like\w*|contain\w+|overlaps|range\w*|offset|text_?[sS]earch)$/;

/** `client.from('orders')`, which is not `client.storage.from('bucket')`. */
function isTable(link: CallValue | undefined): link is CallValue {
  if (!link || !/^(from_?|table)$/.test(nameOf(link)) || link.args.length !== 1) return false;
  if (originOf(link.callee).path.includes('storage')) return false;
  if (isFrom(link, '@supabase/*', 'supabase', 'postgrest')) return true;
  const uses = link.uses.filter((use) => receiverOf(use) === link);
  return (
    isUntraced(link) &&
    uses.length > 0 &&
    uses.every(
      (use) =>
        ACTIONS.has(nameOf(use)) && !use.uses.some((next) => nameOf(next).startsWith('where')),
    )
  );
}

function testOf(
  column: Value | undefined,
  operator: string,
  value: Value | undefined,
): Filter | undefined {
  const field = stringOf(column);
  // A test of an embedded table's column filters only what is embedded.
  if (field === undefined || !/^\w+$/.test(field) || !value) return undefined;
  const comparison = COMPARISONS.get(operator);
  if (comparison) return isNothing(value) ? undefined : compare(field, comparison, value);
  if (operator === 'in') return oneOf(field, value);
  if (operator !== 'is') return undefined;
  const word = stringOf(value);
  if (isNothing(value) || word === 'null') return isNull(field, value.span);
  const flag = word === 'true' || word === 'false' ? word === 'true' : booleanOf(value);
  return flag === undefined ? undefined : compare(field, '==', literalValue(flag, value.span));
}

function filterIn(link: CallValue): Filter {
  const [name, [first, second, third]] = [nameOf(link).replace(/_$/, ''), positionalOf(link)];
  if (name === 'match' && first && !modifierOf(link)) {
    return filterOf(
      byField(first, (field, value) => ({
        filter:
          /^\w+$/.test(field) && !isNothing(value) ? compare(field, '==', value) : unread(value),
      })),
    );
  }
  const isSpelledOut = name === 'filter' || name === 'not';
  const test =
    (isSpelledOut ? testOf(first, stringOf(second) ?? '', third) : testOf(first, name, second)) ??
    unread(...valuesIn(link));
  return name === 'not' || modifierOf(link) ? not(test) : test;
}

/** `'id, owner:user_id, items(*)'` */
function rowIn(select: CallValue): Shape {
  const texts = positionalOf(select)
    .filter(({ kind }) => kind !== 'record')
    .map(stringOf);
  if (texts.length === 0) return WHOLE_ROW;
  let list = texts
    .map((text) => text ?? '?')
    .join(',')
    .replace(/\s/g, '');
  if (/\(\)|\?/.test(list)) return summaryRow([]);
  for (let depth = 0; depth < 8; depth++) list = list.replace(/\([^()]*\)/g, '');
  const items = list.split(',');
  const columns = items
    .filter((item) => item !== '*')
    .map((item): Column => {
      const [, alias, field] = /^(?:(\w+):)?(\w+)(?:!\w+)*$/.exec(item) ?? [];
      return field === undefined
        ? [/^\w*/.exec(item)?.[0] ?? '', undefined]
        : [alias ?? field, fieldAt(field)];
    });
  return rowWith(columns, items.includes('*'));
}

interface Asked {
  /** Absent when no rows are sent back. */
  readonly row?: Shape;
  readonly one?: string;
  readonly counts?: boolean;
}

function askedBy(link: CallValue, asked: Asked): Asked {
  const name = nameOf(link);
  const option = (key: string): Value | undefined =>
    [link.keywords, ...positionalOf(link).slice(name === 'delete' ? 0 : 1)]
      .map((holder) => fieldOf(holder, key))
      .find(Boolean);
  if (/single$/i.test(name)) return { ...asked, one: name };
  if (!ACTIONS.has(name)) return asked;
  const isBare = option('head') !== undefined || option('returning') !== undefined;
  const row = name === 'select' ? rowIn(link) : link.language === 'python' ? WHOLE_ROW : undefined;
  return {
    ...asked,
    row: isBare ? undefined : row,
    counts: asked.counts === true || stringOf(option('count')) === 'exact',
  };
}

function builderOf(asked: Asked): Shape {
  const { row, one, counts } = asked;
  const fields = new Map<string, Shape | undefined>([
    ['data', row && (one ? row : rowsOf(row))],
    ['count', counts ? COUNT : undefined],
    ['error', one === 'single' ? { kind: 'error' } : undefined],
  ]);
  return {
    // In Python the whole response may be `None` when no row matches.
    kind: one === 'maybe_single' ? undefined : 'envelope',
    field: (name) => (name === 'not_' ? builderOf(asked) : fields.get(name)),
    method: (link) => (isLink(link) ? builderOf(askedBy(link, asked)) : undefined),
  };
}

function isLink(link: CallValue): boolean {
  return NEUTRAL.test(nameOf(link)) || FILTERS.test(nameOf(link));
}

export const supabase: Dialect = {
  promises: (call) => !isTable(call),

  roleOf(call) {
    const chain = linksUpTo(call);
    const start = chain.findIndex(isTable);
    if (start < 0) return undefined;
    const [verb, ...links] = chain.slice(start + 1);
    if (!verb) return 'link';
    const action = ACTIONS.get(nameOf(verb));
    return action && links.length > 0 ? (links.every(isLink) ? 'link' : undefined) : action;
  },

  read(call, action) {
    const chain = linksUpTo(call);
    const [table, schema] = [chain.at(-2), chain.find((link) => nameOf(link) === 'schema')];
    const names = [schema, table].flatMap((link) => (link ? [stringOf(argumentOf(link, 0))] : []));
    if (names.includes(undefined)) return undefined;
    const links = linksAfter(call, /^execute$/);
    const tests = links
      .filter((link) => !NEUTRAL.test(nameOf(link)))
      .map((link) => when(conditionOfLink(link, call), filterIn(link)));
    const joins = nameOf(call) === 'select' && stringOf(argumentOf(call, 0))?.includes('!inner');
    const always = (name: string): boolean =>
      links.some((link) => nameOf(link) === name && !conditionOfLink(link, call));
    const given = action === 'insert' || action === 'update' ? argumentOf(call, 0) : undefined;
    const filter = action === 'insert' ? EVERY_ROW : all([...tests, ...(joins ? [unread()] : [])]);
    return {
      store: storeNamed(names.join('.')),
      action,
      filter: nameOf(call) === 'upsert' ? unread(given) : filter,
      sets: assignmentsIn(given),
      needsRow: always('single') && always(call.language === 'python' ? 'execute' : 'throwOnError'),
      gives: builderOf(askedBy(call, {})),
    };
  },
};

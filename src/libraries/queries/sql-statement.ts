import { computed, unknown } from '../../code/make.js';
import { isNothing } from '../../code/read.js';
import type { Value } from '../../code/value.js';
import type { Span } from '../../model/span.js';
import type { Filter } from '../query.js';
import { storeNamed, type Action } from './dialect.js';
import { all, any, compare, EVERY_ROW, MIRRORED, not, SQL_COMPARISONS, unread } from './filters.js';
import { COUNT, fieldAt, rowWith, summaryRow, type Column, type Shape } from './shapes.js';
import { split, valuesAmong, wordOf, type Token } from './sql-tokens.js';

type Tokens = readonly Token[];

export interface Statement {
  readonly store: string;
  readonly action: Action;
  readonly filter: Filter;
  readonly sets: Map<string, Value>;
  /** Absent when it gives no rows. */
  readonly row?: Shape;
}

const CLAUSE =
  /^(select|from|where|set|values|returning|order|group|having|limit|offset|fetch|for|using|union|intersect|except|window)$/;
const NOT_A_COLUMN = /^(current_\w+|localtime\w*|session_user|user|default)$/;
const NOW = /^(now|current_timestamp|current_date|getdate|datetime)$/;

/** The name of a column of the statement's own table. */
type ColumnOf = (tokens: Tokens) => string | undefined;

function clausesOf(tokens: Tokens): Map<string, Token[]> | undefined {
  let current: Token[] = [];
  const clauses = new Map([['', current]]);
  for (const [index, token] of tokens.entries()) {
    const word = wordOf(token) ?? '';
    const isKeyword = CLAUSE.test(word) && !/^(\.|distinct)$/.test(wordOf(tokens[index - 1]) ?? '');
    if (!isKeyword) current.push(token);
    else if (clauses.has(word)) return undefined;
    else clauses.set(word, (current = []));
  }
  return clauses;
}

/** `a.b.c` as its names. */
function dotted(tokens: Tokens): string[] | undefined {
  const names = split(tokens, '.').map(([name, ...more]) =>
    name?.kind === 'name' && more.length === 0 ? name.text : undefined,
  );
  return names.every((name) => name !== undefined) ? names : undefined;
}

/** The first table of a `FROM` list, what it is called there, and whether others are joined to it. */
function tableOf(tokens: Tokens): { table: string; alias: string; joins: boolean } | undefined {
  let end = 1;
  while (wordOf(tokens[end]) === '.') end += 2;
  const names = dotted(tokens.slice(0, end));
  const rest = tokens.slice(end).filter((token) => wordOf(token) !== 'as');
  const [next] = rest;
  if (!names || next?.kind === 'value' || next?.kind === 'group') return undefined;
  const isAlias =
    next?.kind === 'name' && !/^(join|inner|left|right|full|cross|natural)$/.test(next.word ?? '');
  const alias = isAlias ? next.text : (names.at(-1) ?? '');
  return { table: names.join('.'), alias, joins: rest.length > (isAlias ? 1 : 0) };
}

function valueOf(tokens: Tokens): Value | undefined {
  const [token, ...cast] = tokens;
  const isPlain =
    cast.length === 0 ||
    (cast.length === 2 && /^::(uuid|text|bigint|int|integer)$/.test(cast.map(wordOf).join('')));
  return token?.kind === 'value' && isPlain ? token.value : undefined;
}

function conditionOf(tokens: Tokens, columnOf: ColumnOf): Filter {
  const unknownTest = unread(...valuesAmong(tokens));
  if (tokens.some((token) => /^(case|xor|select|\||&)$/.test(wordOf(token) ?? '')))
    return unknownTest;
  const options = split(tokens, 'or');
  if (options.length > 1) return any(options.map((option) => conditionOf(option, columnOf)));
  const parts: Token[][] = [];
  for (const part of split(tokens, 'and')) {
    const last = parts.at(-1);
    const words = last?.map(wordOf) ?? [];
    if (words.includes('between') && !words.includes('and'))
      last?.push({ kind: 'symbol', text: 'and' }, ...part);
    else parts.push(part);
  }
  if (parts.length > 1) return all(parts.map((part) => conditionOf(part, columnOf)));
  const [first, ...rest] = tokens;
  if (wordOf(first) === 'not') return not(conditionOf(rest, columnOf));
  if (first?.kind === 'group' && rest.length === 0) return conditionOf(first.tokens, columnOf);
  return comparisonOf(tokens, columnOf) ?? unknownTest;
}

function comparisonOf(tokens: Tokens, columnOf: ColumnOf): Filter | undefined {
  const at = tokens.findIndex((token) => /^(is|in|not|between|[<>!=]+)$/.test(wordOf(token) ?? ''));
  if (at < 0) return undefined;
  const [left, word = '', right] = [tokens.slice(0, at), wordOf(tokens[at]), tokens.slice(at + 1)];
  const [field, operator] = [columnOf(left), SQL_COMPARISONS.get(word)];
  if (operator) {
    const [column, value] =
      field === undefined ? [columnOf(right), valueOf(left)] : [field, valueOf(right)];
    // `= NULL` is true of no row.
    if (column === undefined || !value || isNothing(value)) return undefined;
    return compare(column, field === undefined ? MIRRORED[operator] : operator, value);
  }
  if (field === undefined) return undefined;
  const [first, ...rest] = right;
  if (word === 'not' || (word === 'is' && wordOf(first) === 'not')) {
    const positive = comparisonOf(
      [...tokens.slice(0, word === 'is' ? at + 1 : at), ...(word === 'is' ? rest : right)],
      columnOf,
    );
    return positive && not(positive);
  }
  if (word === 'between') {
    const [low, high] = split(right, 'and').map(valueOf);
    return low && high && all([compare(field, '>=', low), compare(field, '<=', high)]);
  }
  const list =
    word === 'in' && first?.kind === 'group' && rest.length === 0
      ? split(first.tokens, ',')
      : undefined;
  const values = (list ?? (word === 'is' ? [right] : [[]])).map(valueOf);
  // Some drivers spread a list that is bound inside `IN (...)`.
  if (!values.every((value) => value !== undefined) || values.some(({ kind }) => kind === 'list'))
    return undefined;
  return any(values.map((value) => compare(field, '==', value)));
}

function rowOf(list: Tokens, columnOf: ColumnOf, alias: string, joins: boolean): Shape {
  const items = split(wordOf(list[0]) === 'distinct' ? list.slice(1) : list, ',');
  const isStar = (item: Tokens): boolean => wordOf(item.at(-1)) === '*';
  const isOwnStar = ([first, ...more]: Tokens): boolean =>
    more.length === 0 ? !joins : first?.kind === 'name' && first.text === alias;
  const stars = items.filter(isStar);
  if (!stars.every(isOwnStar)) return rowWith([]);
  const columns = items
    .filter((item) => !isStar(item))
    .map((item): Column => {
      const [last, before] = [item.at(-1), item.at(-2)];
      const isRenamed = last?.kind === 'name' && before !== undefined && before.kind !== 'symbol';
      const source = isRenamed ? item.slice(0, wordOf(before) === 'as' ? -2 : -1) : item;
      const [name, argument, ...more] = source;
      const counted =
        argument?.kind === 'group' && more.length === 0 && argument.tokens.length === 1
          ? argument.tokens[0]
          : undefined;
      const isCount =
        wordOf(name) === 'count' && (wordOf(counted) === '*' || counted?.kind === 'value');
      const field = columnOf(source);
      return [
        last?.kind === 'name' ? last.text : (wordOf(name) ?? ''),
        isCount ? COUNT : field === undefined ? undefined : fieldAt(field),
      ];
    });
  const mayAggregate = list.some(
    (token) => token.kind === 'group' || (token.kind === 'value' && token.hole),
  );
  return mayAggregate ? summaryRow(columns) : rowWith(columns, stars.length > 0);
}

function assignedBy(tokens: Tokens, span: Span): Value {
  const isNow = NOW.test(wordOf(tokens[0]) ?? '') && tokens.length <= 2;
  return (
    valueOf(tokens) ??
    (isNow ? unknown('it is the present time', span) : computed(span, ...valuesAmong(tokens)))
  );
}

function insertOf(tokens: Tokens, span: Span): Statement | undefined {
  const start = tokens.findIndex((token) => wordOf(token) === 'into') + 1;
  const end = tokens.findIndex(
    (token) => token.kind === 'group' || /^(values|select)$/.test(wordOf(token) ?? ''),
  );
  const table = dotted(tokens.slice(start, end))?.join('.');
  if (table === undefined) return undefined;
  const [names, keyword, values, next] = tokens.slice(end);
  const isOneRow =
    names?.kind === 'group' &&
    wordOf(keyword) === 'values' &&
    values?.kind === 'group' &&
    wordOf(next) !== ',';
  const given = isOneRow ? split(values.tokens, ',') : [];
  const sets = (isOneRow ? split(names.tokens, ',') : []).map(
    (name, index) => [dotted(name)?.at(-1) ?? '', assignedBy(given[index] ?? [], span)] as const,
  );
  const overwrites = tokens.some((token) => /^(update|replace)$/.test(wordOf(token) ?? ''));
  return {
    store: storeNamed(table),
    action: overwrites ? 'update' : 'insert',
    filter: overwrites ? unread(...valuesAmong(tokens)) : EVERY_ROW,
    sets: new Map(sets),
  };
}

/** Whether the code pastes in something other than one whole value, which may be any SQL. */
function hasFragment(tokens: Tokens, isList = false): boolean {
  return tokens.some((token, index) => {
    const before = wordOf(tokens[index - 1]) ?? '';
    if (token.kind === 'group')
      return hasFragment(token.tokens, before !== '' && !/^(and|or|not)$/.test(before));
    if (token.kind !== 'value' || !token.hole) return false;
    return (
      !isList &&
      !/^([<>!=+-]+|i?like|in|between|limit|offset)$/.test(before) &&
      wordOf(tokens[index - 3]) !== 'between'
    );
  });
}

/** One plain `SELECT`, `INSERT`, `UPDATE` or `DELETE`. */
export function statementOf(script: Tokens, span: Span): Statement | undefined {
  const [tokens, ...others] = split(script, ';').filter((part) => part.length > 0);
  const verb = wordOf(tokens?.[0]);
  if (!tokens || others.length > 0) return undefined;
  if (verb === 'insert' || verb === 'replace') return insertOf(tokens, span);
  const clauses = clausesOf(tokens);
  if (!clauses || (verb !== 'select' && verb !== 'update' && verb !== 'delete')) return undefined;
  const head = clauses.get('')?.slice(1) ?? [];
  const source = tableOf(verb === 'update' ? head : (clauses.get('from') ?? []));
  if (!source || (verb === 'delete' && head.length > 0)) return undefined;
  const joins = source.joins || clauses.has('using') || (verb === 'update' && clauses.has('from'));
  const columnOf: ColumnOf = (part) => {
    const [name, table] = dotted(part)?.reverse() ?? [];
    if (table !== undefined)
      return table.toLowerCase() === source.alias.toLowerCase() ? name : undefined;
    return joins || NOT_A_COLUMN.test(wordOf(part[0]) ?? '') ? undefined : name;
  };
  const where = clauses.get('where');
  const narrows = joins || ['having', 'offset'].some((name) => clauses.has(name));
  const filter = all([
    where ? conditionOf(where, columnOf) : EVERY_ROW,
    ...(narrows ? [unread()] : []),
  ]);
  const isOpen =
    ['union', 'intersect', 'except'].some((name) => clauses.has(name)) ||
    ['from', 'set', 'where'].some((name) => hasFragment(clauses.get(name) ?? []));
  const list = clauses.get(verb === 'select' ? 'select' : 'returning');
  const sets = split(clauses.get('set') ?? [], ',').flatMap((assignment) => {
    const [target = [], value = []] = split(assignment, '=');
    const field = dotted(target)?.at(-1);
    return field === undefined ? [] : [[field, assignedBy(value, span)] as const];
  });
  return {
    store: storeNamed(source.table),
    action: verb,
    filter: isOpen ? unread(...valuesAmong(tokens)) : filter,
    sets: new Map(sets),
    row: list && !clauses.has('group') ? rowOf(list, columnOf, source.alias, joins) : undefined,
  };
}

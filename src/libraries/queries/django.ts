import { posix } from 'node:path';
import { extendsFrom } from '../../code/evaluate/models.js';
import { receiverOf } from '../../code/origin.js';
import { argumentOf, booleanOf, fieldOf, slotOf, stringOf } from '../../code/read.js';
import { classAround } from '../../code/surroundings.js';
import type { CallValue, Value } from '../../code/value.js';
import { wordSet, wordTable } from '../../util/vocabulary.js';
import type { Filter } from '../query.js';
import { isFrom, lastNameOf, storeNamed, type Action, type Dialect } from './dialect.js';
import {
  all,
  allClauses,
  assignmentsIn,
  byCase,
  byField,
  byItem,
  compare,
  COMPARISONS,
  connected,
  EVERY_ROW,
  exactItems,
  filterOf,
  isNull,
  NO_ROW,
  not,
  notClause,
  oneOf,
  unread,
  widened,
  type Clause,
} from './filters.js';
import { linksUpTo, nameOf, positionalOf } from './links.js';
import { classNameOf, connectiveOf, holderOf, primaryKeyOf } from './python-models.js';
import { assignedTo, changeOf } from './rows.js';
import {
  COUNT,
  envelope,
  EXISTS,
  fieldAt,
  rowsOf,
  rowWith,
  WHOLE_ROW,
  type Shape,
} from './shapes.js';

/** These give another queryset. */
const REFINES =
  wordSet(`all filter exclude none order_by reverse distinct select_related prefetch_related select_for_update
  only defer using annotate values values_list get_queryset extra union`);
const ACTIONS = wordTable<Action>([
  ['select', 'get first last latest earliest exists count aggregate in_bulk iterator'],
  ['insert', 'create bulk_create get_or_create'],
  ['update', 'update bulk_update update_or_create'],
  ['delete', 'delete'],
]);
const SHORTCUT = /^a?get_(object|list)_or_404$/;
const EXPRESSIONS =
  /^(Q|F|Value|Count|Sum|Avg|Min|Max|Exists|OuterRef|Subquery|Prefetch|Case|When)$/;
const OTHER_LOOKUPS =
  /^(i?(contains|startswith|endswith|regex)|iexact|range|date|time|(iso_)?(year|week_day)|month|day|week|quarter|hour|minute|second|search|len|length|lower|upper|unaccent|overlap|contained_by|has_\w+|trigram_\w+)$/;

/** The async methods have an `a` in front. */
function operationOf(call: CallValue): string {
  const name = nameOf(call);
  return ACTIONS.has(name.slice(1)) || name === 'asave' ? name.replace(/^a/, '') : name;
}

interface Queryset {
  readonly model: Value | undefined;
  /** Its manager may leave rows out. */
  readonly isCustom: boolean;
  readonly links: readonly CallValue[];
}

function managedBy(
  manager: Value | undefined,
  call: CallValue,
): Omit<Queryset, 'links'> | undefined {
  const made = manager?.kind === 'record' ? manager.base : manager;
  if (made?.kind === 'call' && nameOf(made) === 'Manager' && isFrom(made, 'django'))
    return {
      model: classAround(call, made.span),
      isCustom: slotOf(manager, 'get_queryset') !== undefined,
    };
  const [model, name] = [holderOf(manager), manager && lastNameOf(manager, call)];
  if (name === undefined || classNameOf(model, call) === undefined) return undefined;
  const declared = fieldOf(model, name);
  const isManager =
    name === 'objects' ||
    (model?.kind === 'class' &&
      extendsFrom(model, ['django']) &&
      declared?.kind === 'call' &&
      /manager/i.test(nameOf(declared)));
  return isManager ? { model, isCustom: false } : undefined;
}

/** Each link makes a new queryset, so a query is the chain that leads to its call. */
function querysetOf(call: CallValue): Queryset | undefined {
  if (SHORTCUT.test(nameOf(call))) {
    const source = argumentOf(call, 0);
    const earlier =
      source?.kind === 'call'
        ? querysetOf(source)
        : source && (managedBy(source, call) ?? { model: source, isCustom: false });
    return {
      model: undefined,
      isCustom: false,
      ...earlier,
      links: [...(source?.kind === 'call' ? (querysetOf(source)?.links ?? []) : []), call],
    };
  }
  const links = linksUpTo(call).filter((link) => !link.construct);
  const [first] = links;
  const managed = first && managedBy(holderOf(first.callee), call);
  return managed && links.slice(0, -1).every((link) => REFINES.has(nameOf(link)))
    ? { ...managed, links }
    : undefined;
}

/** Django names a table after the app's folder and the model, unless `Meta` says otherwise. */
function storeOf(model: Value | undefined, call: CallValue): string | undefined {
  const name = classNameOf(model, call);
  if (name === undefined || model?.kind !== 'class') return name && storeNamed(name);
  const meta = model.fields.get('Meta')?.value;
  if (booleanOf(meta?.kind === 'class' ? meta.fields.get('abstract')?.value : undefined))
    return undefined;
  const folder = posix.basename(posix.dirname(model.span.file).replace(/(^|\/)models$/, ''));
  const app = stringOf(fieldOf(meta, 'app_label')) ?? (/^\w+$/.test(folder) ? folder : undefined);
  return storeNamed(stringOf(fieldOf(meta, 'db_table')) ?? (app ? `${app}_${name}` : name));
}

function lookupOf(keyword: string, value: Value, key: string): Filter {
  const names = keyword
    .split('__')
    .map((name, index) => (name === 'pk' ? (index === 0 ? key : 'id') : name));
  const last = names.length > 1 ? (names.at(-1) ?? '') : '';
  const isOperator = /^(exact|[gl]te?|in|isnull)$/.test(last);
  const field = (isOperator ? names.slice(0, -1) : names).join('.');
  const isExpression = value.kind === 'call' && EXPRESSIONS.test(nameOf(value));
  if (
    isExpression ||
    keyword.startsWith('_') ||
    names.slice(1).some((name) => OTHER_LOOKUPS.test(name))
  )
    return unread(value);
  if (last === 'in') return oneOf(field, value);
  if (last !== 'isnull')
    return compare(field, (isOperator ? COMPARISONS.get(last) : undefined) ?? '==', value);
  const wanted = booleanOf(value);
  return wanted === undefined
    ? unread(value)
    : wanted
      ? isNull(field, value.span)
      : not(isNull(field, value.span));
}

/** The arguments of `filter` or `Q`. An empty `Q()` is left out of what it is joined to. */
function testsIn(
  { args, keywords }: Pick<CallValue, 'args' | 'keywords'>,
  key: string,
): Clause | undefined {
  if ([...keywords.fields.keys()].some((name) => name.startsWith('_')))
    return { filter: unread(keywords) };
  const positional = (given: Value): Clause | undefined =>
    byCase(given, (value) => {
      const connective = connectiveOf(value);
      if (connective) return connected(connective.name, connective.parts.map(positional));
      return value.kind === 'call' && nameOf(value) === 'Q'
        ? testsIn(value, key)
        : { filter: unread(value) };
    });
  return allClauses([
    ...byItem(args, positional),
    byField(keywords, (name, value) =>
      name === 'defaults' ? undefined : { filter: lookupOf(name, value, key) },
    ),
  ]);
}

function filterIn({ model, links, isCustom }: Queryset): Filter {
  const key = primaryKeyOf(model) ?? 'pk';
  const tests = links.map((link): Filter => {
    const name = operationOf(link);
    if (SHORTCUT.test(name)) return filterOf(testsIn({ ...link, args: link.args.slice(1) }, key));
    if (/^(filter|get|update_or_create)$/.test(name)) return filterOf(testsIn(link, key));
    if (name === 'exclude') return filterOf(notClause(testsIn(link, key)));
    return name === 'none'
      ? NO_ROW
      : /^(extra|bulk_update)$/.test(name)
        ? unread(...positionalOf(link), link.keywords)
        : EVERY_ROW;
  });
  const filter = all([...tests, ...(isCustom ? [unread()] : [])]);
  return links.some((link) => /^(union|a?update_or_create)$/.test(nameOf(link)))
    ? widened(filter)
    : filter;
}

function rowIn({ model, links }: Queryset): Shape | undefined {
  const choosing = links.findLast((link) => nameOf(link).startsWith('values'));
  const whole: Shape = {
    ...WHOLE_ROW,
    field: (name) => WHOLE_ROW.field?.(name === 'pk' ? (primaryKeyOf(model) ?? name) : name),
  };
  if (!choosing) return whole;
  if (links.some((link) => nameOf(link) === 'annotate')) return undefined;
  const columns = positionalOf(choosing)
    .map(stringOf)
    .map(
      (name) =>
        [name ?? '', name === undefined ? undefined : fieldAt(...name.split('__'))] as const,
    );
  return argumentOf(choosing, undefined, 'flat')
    ? columns[0]?.[1]
    : rowWith(columns, columns.length === 0);
}

function shapeOf(operation: string, row: Shape | undefined): Shape | undefined {
  if (/^(get|first|latest|earliest|last|a?get_object_or_404)$/.test(operation)) return row;
  if (operation === 'exists') return EXISTS;
  if (operation === 'count' || operation === 'update') return COUNT;
  if (operation === 'delete') return envelope({ 0: COUNT });
  return REFINES.has(operation) || SHORTCUT.test(operation) ? row && rowsOf(row) : undefined;
}

/** An instance that the code has made itself. */
function newModelOf(value: Value | undefined): Value | undefined {
  return value?.kind === 'record' &&
    value.instanceOf &&
    extendsFrom(value.instanceOf, ['django.db'])
    ? value.instanceOf
    : undefined;
}

export const django: Dialect = {
  promises: (call) => operationOf(call) !== nameOf(call) && operationOf(call) !== 'iterator',

  roleOf(call, rowOf) {
    if (call.language !== 'python') return undefined;
    const [operation, receiver] = [operationOf(call), receiverOf(call)];
    if (EXPRESSIONS.test(operation) && isFrom(call, 'django')) return 'link';
    if (querysetOf(call))
      return REFINES.has(operation) || SHORTCUT.test(operation) ? 'select' : ACTIONS.get(operation);
    if (!/^(save|delete|refresh_from_db)$/.test(operation) || call.args.length > 0)
      return undefined;
    if (!rowOf(receiver) && !newModelOf(receiver)) return undefined;
    return operation === 'delete' ? 'delete' : operation === 'save' ? 'update' : 'link';
  },

  read(call, action, rowOf) {
    const [queryset, receiver, operation] = [querysetOf(call), receiverOf(call), operationOf(call)];
    if (!queryset) {
      const lookup = rowOf(receiver);
      if (!lookup || !receiver) return undefined;
      const only = argumentOf(call, undefined, 'update_fields');
      const saved = only && (exactItems(only)?.map(stringOf) ?? []);
      const sets = [...assignedTo(receiver, call)].filter(
        ([name]) => action === 'update' && (saved?.includes(name) ?? true),
      );
      return changeOf(lookup, action, new Map(sets));
    }
    const store = storeOf(queryset.model, call);
    if (!store) return undefined;
    return {
      store,
      action,
      filter: action === 'insert' ? EVERY_ROW : filterIn(queryset),
      sets: /^(update|create)$/.test(operation) ? assignmentsIn(call.keywords) : undefined,
      needsRow: /^(get|latest|earliest)$/.test(operation) || SHORTCUT.test(operation),
      gives: shapeOf(operation, rowIn(queryset)),
    };
  },
};

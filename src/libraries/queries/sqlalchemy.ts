import { isMappedClass } from '../../code/evaluate/models.js';
import { receiverOf } from '../../code/origin.js';
import { argumentOf, optionsOf, presentOptionsOf } from '../../code/read.js';
import type { CallValue, Value } from '../../code/value.js';
import {
  isFrom,
  isUntraced,
  type Action,
  type Dialect,
  type Request,
  type RowOf,
} from './dialect.js';
import { assignmentsIn, byCase, EVERY_ROW, filterOf, unread } from './filters.js';
import { isAlwaysFollowedBy, linksUpTo, nameOf, positionalOf } from './links.js';
import { holderOf } from './python-models.js';
import { assignedTo, changeOf } from './rows.js';
import { COUNT, envelope, keptBy, rowsOf, WHOLE_ROW } from './shapes.js';
import { resultOf } from './sql.js';
import { columnOf, PACKAGES, storeOf } from './sqlalchemy-filters.js';
import {
  ENDS,
  type Statement,
  isRefinement,
  isMapped,
  statementOf,
  legacyQueryOf,
  modelOf,
  byKey,
  filterIn,
  selectionOf,
  setsIn,
} from './sqlalchemy-statements.js';

const RUNS = /^(execute|exec|scalars?)$/;
const TAKES =
  /^(scalars?|scalar_one(_or_none)?|one(_or_none)?|first|all|unique|mappings|fetch(one|all))$/;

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

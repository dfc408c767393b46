import { computed, literalValue } from '../../code/make.js';
import { originOf, receiverOf } from '../../code/origin.js';
import { argumentOf, booleanOf, fieldOf, presentOptionsOf, stringOf } from '../../code/read.js';
import type { CallValue, Value } from '../../code/value.js';
import { wordTable } from '../../util/vocabulary.js';
import type { Filter } from '../query.js';
import {
  isFrom,
  isUntraced,
  lastNameOf,
  storeNamed,
  type Action,
  type Dialect,
} from './dialect.js';
import {
  all,
  any,
  assignmentsIn,
  byCase,
  byField,
  compare,
  COMPARISONS,
  EVERY_ROW,
  exactItems,
  filterOf,
  isUndefined,
  not,
  oneOf,
  unread,
  widened,
} from './filters.js';
import { isAlwaysFollowedBy, linksAfter, linksUpTo, nameOf, positionalOf } from './links.js';
import { assignedTo, changeOf } from './rows.js';
import {
  COUNT,
  envelope,
  EXISTS,
  fieldAt,
  keptBy,
  rowsOf,
  rowWith,
  WHOLE_ROW,
  type Shape,
} from './shapes.js';

const PACKAGES = ['mongoose', 'mongodb', 'pymongo', 'motor'];
const ACTIONS = wordTable<Action>([
  ['select', 'find findOne findById countDocuments exists'],
  ['insert', 'insertOne insertMany create'],
  [
    'update',
    'updateOne updateMany replaceOne findOneAndUpdate findByIdAndUpdate findOneAndReplace',
  ],
  [
    'delete',
    'deleteOne deleteMany findOneAndDelete findByIdAndDelete findByIdAndRemove findOneAndRemove',
  ],
]);
/** Other libraries have methods of these names too. */
const COMMON = /^(find|exists|create|findById)$/;
const NEUTRAL = 'lean exec sort limit session orFail populate';
const LINKS =
  /^(lean|exec|sort|limit|session|orFail|populate|select|project|skip|toArray|to_list)$/;
const CHANGES_FILTER =
  /^(where|equals|or|and|nor|[gl]te?|ne|n?in|merge|setQuery|setOptions|collation|find\w*)$/;

function operationOf(call: CallValue): string {
  return nameOf(call).replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** How Mongoose names a model's collection, for the regular nouns. */
function plural(model: string): string {
  if (/[^aeiou]y$/i.test(model)) return `${model.slice(0, -1)}ies`;
  return /(x|ch|ss|sh)$/i.test(model) ? `${model}es` : /s$/i.test(model) ? model : `${model}s`;
}

function storeOf(call: CallValue): string | undefined {
  const { callee } = call;
  const holder =
    callee.kind === 'external' ? { ...callee, path: callee.path.slice(0, -1) } : receiverOf(call);
  if (!holder) return undefined;
  if (holder.kind === 'call') {
    const name = stringOf(argumentOf(holder, 0));
    if (name === undefined || !/^(model|(get_)?collection)$/.test(nameOf(holder))) return undefined;
    const schema = argumentOf(holder, 1);
    const own =
      argumentOf(holder, 2) ??
      (schema?.kind === 'call' ? fieldOf(argumentOf(schema, 1), 'collection') : undefined);
    const collection = nameOf(holder) !== 'model' ? name : own ? stringOf(own) : plural(name);
    return collection && storeNamed(collection);
  }
  const name = holder.kind === 'parameter' ? undefined : lastNameOf(holder, call);
  return (
    name && storeNamed(/^[A-Z]/.test(name) && call.language !== 'python' ? plural(name) : name)
  );
}

function actionOf(call: CallValue): Action | undefined {
  const action = ACTIONS.get(operationOf(call));
  if (!action || isFrom(call, ...PACKAGES)) return action;
  const isOnModel = /^[A-Z]/.test(
    originOf(call.callee).path.at(-2) ?? lastNameOf(receiverOf(call) ?? call, call) ?? '',
  );
  const isTelling =
    !COMMON.test(operationOf(call)) || (operationOf(call) === 'findById' && isOnModel);
  // TypeORM and Sequelize have `findOne({ where })`.
  return isTelling && isUntraced(call) && !fieldOf(argumentOf(call, 0), 'where')
    ? action
    : undefined;
}

/** An id is the same whether or not it is made an `ObjectId`. */
function plain(value: Value): Value {
  return value.kind === 'call' && nameOf(value) === 'ObjectId'
    ? (argumentOf(value, 0) ?? value)
    : value;
}

function fieldTest(field: string, given: Value): Filter {
  const leaf = (operator: Parameters<typeof compare>[1], value: Value): Filter =>
    isUndefined(value) ||
    ['record', 'regex', 'list'].includes(value.kind) ||
    (value.kind === 'call' && /^(RegExp|compile)$/.test(nameOf(value)))
      ? unread(value)
      : compare(field, operator, plain(value));
  return filterOf(
    byCase(given, (value) => {
      const names = value.kind === 'record' ? [...value.fields.keys()] : [];
      if (names.length === 0 || !names.every((name) => name.startsWith('$')))
        return { filter: leaf('==', value) };
      return byField(value, (name, operand) => {
        const comparison = COMPARISONS.get(name.slice(1));
        if (comparison) return { filter: leaf(comparison, operand) };
        if (name === '$in') return { filter: oneOf(field, operand) };
        if (name === '$nin') return { filter: not(oneOf(field, operand)) };
        if (name === '$not') return { filter: not(fieldTest(field, operand)) };
        if (name !== '$exists' || booleanOf(operand) === undefined)
          return { filter: unread(operand) };
        // A field that is there may still be null.
        const absent = all([compare(field, '==', literalValue(null, operand.span)), unread()]);
        return { filter: booleanOf(operand) ? not(absent) : absent };
      });
    }),
  );
}

function filterIn(document: Value): Filter {
  return filterOf(
    byField(document, (name, value) => {
      if (!name.startsWith('$')) return { filter: fieldTest(name, value) };
      const parts = /^\$(and|or|nor)$/.test(name) ? exactItems(value)?.map(filterIn) : undefined;
      if (!parts?.length) return { filter: unread(value) };
      return {
        filter: name === '$and' ? all(parts) : name === '$or' ? any(parts) : not(any(parts)),
      };
    }),
  );
}

function setsIn(update: Value | undefined): Map<string, Value> {
  return new Map(
    [...assignmentsIn(update)].flatMap(([name, value]): [string, Value][] => {
      if (!name.startsWith('$')) return [[name, value]];
      const fields = [...assignmentsIn(value)];
      return name === '$set' ? fields : fields.map(([field, by]) => [field, computed(by.span, by)]);
    }),
  );
}

function shapeOf(call: CallValue, row: Shape): Shape | undefined {
  const operation = operationOf(call);
  if (operation === 'countDocuments') return COUNT;
  if (operation === 'exists') return EXISTS;
  if (!operation.startsWith('find'))
    return envelope({
      'matchedCount modifiedCount deletedCount matched_count modified_count deleted_count': COUNT,
    });
  // Before version 6 the Node driver gave `{ value }` here, and since then the document.
  if (operation.includes('And') && isFrom(call, 'mongodb')) return undefined;
  if (operation !== 'find') return row;
  return isFrom(call, 'mongoose') ? rowsOf(row) : envelope({}, { 'toArray to_list': rowsOf(row) });
}

export const mongo: Dialect = {
  promises: (call) =>
    isFrom(call, 'mongoose') || !/^(find|sort|limit|skip|project)$/.test(nameOf(call)),

  roleOf(call, rowOf) {
    const isOnRow =
      call.language !== 'python' &&
      call.args.length === 0 &&
      /^(save|deleteOne|remove)$/.test(nameOf(call));
    if (isOnRow && rowOf(receiverOf(call))) return nameOf(call) === 'save' ? 'update' : 'delete';
    const chain = linksUpTo(call);
    const start = chain.findIndex(actionOf);
    if (start < 0 || chain[start] === call) return actionOf(call);
    return chain.slice(start + 1).every((link) => LINKS.test(nameOf(link))) ? 'link' : undefined;
  },

  read(call, action, rowOf) {
    const receiver = receiverOf(call);
    const lookup = rowOf(receiver);
    if (receiver && lookup) return changeOf(lookup, action, assignedTo(receiver, call));
    const store = storeOf(call);
    if (!store) return undefined;
    const [first = argumentOf(call, undefined, 'filter'), ...rest] = positionalOf(call);
    if (action === 'insert')
      return { store, action, filter: EVERY_ROW, sets: assignmentsIn(first) };
    const update =
      action === 'update' ? (rest.shift() ?? argumentOf(call, undefined, 'update')) : undefined;
    const links = linksAfter(call, /^(exec|toArray|to_list)$/);
    const isById = operationOf(call).includes('ById');
    const stated = !first ? EVERY_ROW : isById ? fieldTest('_id', first) : filterIn(first);
    const filter = all([
      stated,
      ...links.filter((link) => nameOf(link) === 'skip').map(() => unread()),
    ]);
    const options = [call.keywords, ...rest].flatMap(presentOptionsOf);
    const mayUpsert =
      action === 'update' &&
      options.some((option) => {
        const upsert = fieldOf(option, 'upsert');
        return (
          option.kind !== 'record' ||
          option.rest.length > 0 ||
          (upsert !== undefined && booleanOf(upsert) !== false)
        );
      });
    const isRewritten = links.some((link) => CHANGES_FILTER.test(nameOf(link)));
    const isProjected =
      links.some((link) => /^(select|project)$/.test(nameOf(link))) ||
      options.some((option) => fieldOf(option, 'projection') ?? fieldOf(option, 'select')) ||
      (action === 'select' && rest.length > 0);
    const row = isProjected
      ? projectedRow([
          ...rest,
          ...links.filter((link) => /^(select|project)$/.test(nameOf(link))).flatMap(positionalOf),
        ])
      : WHOLE_ROW;
    const shape = mayUpsert || isRewritten ? undefined : shapeOf(call, row);
    return {
      store,
      action,
      filter: isRewritten
        ? unread(first, ...links.flatMap(positionalOf))
        : mayUpsert
          ? widened(filter)
          : filter,
      sets: setsIn(update),
      needsRow: isAlwaysFollowedBy(call, /^orFail$/),
      gives: shape && keptBy(`${NEUTRAL} select project skip`, shape),
    };
  },
};

/** `'owner total'`, `{ owner: 1 }` or `{ _id: 0 }` */
function projectedRow([projection, ...others]: readonly Value[]): Shape {
  const given = fieldOf(projection, 'projection') ?? projection;
  const words = stringOf(given)?.split(/\s+/);
  const switches =
    words?.map((word) => [word.replace(/^-/, ''), !word.startsWith('-')] as const) ??
    [...assignmentsIn(given)].map(
      ([name, value]) =>
        [name, value.kind === 'literal' ? Boolean(value.value) : undefined] as const,
    );
  if (
    others.length > 0 ||
    switches.length === 0 ||
    (given?.kind === 'record' && given.rest.length > 0)
  )
    return rowWith([]);
  return rowWith(
    switches.map(([name, isOn]) => [name, isOn ? fieldAt(name) : undefined]),
    switches.every(([, isOn]) => isOn === false),
  );
}

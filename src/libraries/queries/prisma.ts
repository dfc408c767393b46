import { negate } from '../../code/logic.js';
import { computed, nothing, operation } from '../../code/make.js';
import { methodOf, originOf, receiverOf } from '../../code/origin.js';
import { argumentOf, booleanOf, fieldOf } from '../../code/read.js';
import { filesAround } from '../../code/surroundings.js';
import type { CallValue, RecordValue, Value } from '../../code/value.js';
import { weakly } from '../../util/memoize.js';
import { wordTable } from '../../util/vocabulary.js';
import {
  isFrom,
  isUntraced,
  lastNameOf,
  storeNamed,
  type Action,
  type Dialect,
} from './dialect.js';
import {
  allClauses,
  anyClause,
  assignmentsIn,
  byCase,
  byField,
  byItem,
  compare,
  COMPARISONS,
  EVERY_ROW,
  filterOf,
  isUndefined,
  NO_ROW,
  not,
  notClause,
  oneOf,
  settledField,
  unread,
  widened,
  type Clause,
} from './filters.js';
import {
  COUNT,
  envelope,
  fieldAt,
  rowsOf,
  rowWith,
  WHOLE_ROW,
  type Column,
  type Shape,
} from './shapes.js';

const ACTIONS = wordTable<Action>([
  [
    'select',
    'findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany count aggregate groupBy',
  ],
  ['insert', 'create createMany createManyAndReturn'],
  ['update', 'update updateMany updateManyAndReturn upsert'],
  ['delete', 'delete deleteMany'],
]);

const OPTIONS =
  /^(where|data|select|include|omit|create|update|orderBy|take|skip|cursor|distinct)$/;
/** Operators that are not read. The first two change what the others beside them mean. */
const MODIFIERS = ['mode', 'path'];
const OTHER_OPERATORS =
  /^(contains|startsWith|endsWith|search|some|every|none|has(Some|Every)?|isEmpty|isSet|(string|array)_\w+)$/;

function isPrisma(call: CallValue): boolean {
  const model = receiverOf(call) ?? call.callee;
  if (isFrom(model, '@prisma/*', 'prisma')) return true;
  if (!isUntraced(model) || (model.kind !== 'member' && model.kind !== 'external')) return false;
  if (operationOf(call).startsWith('find') || originOf(model).path.includes('prisma')) return true;
  // A generated client is seldom in the repository.
  if (lastNameOf(originOf(model).root, call) === 'PrismaClient') return true;
  const options = optionsOf(call);
  if (options?.kind !== 'record' || call.args.length > 1) return false;
  const names = [...options.fields.keys()];
  const client = model.kind === 'member' ? lastNameOf(model.of, call) : model.path.at(-3);
  const isTelling = names.includes('where') || /^(prisma|db|tx)$/.test(client ?? '');
  return isTelling && names.length > 0 && names.every((name) => OPTIONS.test(name));
}

function optionsOf(call: CallValue): Value | undefined {
  return call.language === 'python' ? call.keywords : argumentOf(call, 0);
}

/** The Python client has the same methods in snake case. */
function operationOf(call: CallValue): string {
  return (methodOf(call) ?? '')
    .replace('_or_raise', 'OrThrow')
    .replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** The tables that the project's schema files give their models with `@@map`. */
const mappedTables = weakly((files: NonNullable<ReturnType<typeof filesAround>>) => {
  const schema = files.paths
    .filter((path) => path.endsWith('.prisma'))
    .map((path) => files.read(path).text ?? '');
  return new Map(
    schema
      .flatMap((text) => text.split(/^model\s+/m).slice(1))
      .flatMap((block) => {
        const [body = ''] = block.split(/^\}/m);
        const table = /^\s*@@map\((?:name:\s*)?"([^"]+)"/m.exec(body)?.[1];
        return table ? [[storeNamed(/^\w*/.exec(body)?.[0] ?? ''), table] as const] : [];
      }),
  );
});

function storeOf(call: CallValue): string | undefined {
  const model = originOf(call.callee).path.at(-2);
  if (model === undefined || !/^\w+$/.test(model)) return undefined;
  const files = filesAround(call);
  return storeNamed((files && mappedTables(files).get(storeNamed(model))) ?? model);
}

/** Prisma leaves out a test whose value is undefined, as `session?.user.id` may be. */
function testOf(value: Value, make: (present: Value) => Clause['filter']): Clause | undefined {
  const mayBeMissing = (part: Value): boolean =>
    part.kind === 'member' &&
    part.fallback === undefined &&
    (part.optional === true || mayBeMissing(part.of));
  return byCase(value, (option) => {
    if (isUndefined(option) || originOf(option).path.join('.').endsWith('Prisma.skip'))
      return undefined;
    const { span } = option;
    const only = mayBeMissing(option)
      ? negate(operation('==', [option, nothing(span)], span))
      : undefined;
    return { filter: make(option), only };
  });
}

function whereOf(where: Value, prefix = ''): Clause | undefined {
  const each = (value: Value): readonly (Clause | undefined)[] =>
    value.kind === 'list'
      ? byItem(value.items, (item) => whereOf(item, prefix))
      : [whereOf(value, prefix)];
  return byCase(where, (option) =>
    isUndefined(option)
      ? undefined
      : byField(option, (name, given) =>
          byCase(given, (value) => {
            if (isUndefined(value)) return undefined;
            if (name === 'AND') return allClauses(each(value));
            if (name === 'NOT') return allClauses(each(value).map(notClause));
            if (name !== 'OR') return fieldTest(prefix, name, value);
            if (value.kind === 'list' && value.items.length === 0) return { filter: NO_ROW };
            // Versions differ on what an `OR` of nothing but left-out tests matches.
            return anyClause(each(value)) ?? { filter: unread(value) };
          }),
        ),
  );
}

/** `userId_orderId: { userId, orderId }` */
function isCompoundKey(name: string, { fields }: RecordValue): boolean {
  const sorted = (text: string): string => text.split('_').sort().join('_');
  return fields.size > 1 && sorted(name) === sorted([...fields.keys()].join('_'));
}

function fieldTest(prefix: string, name: string, value: Value): Clause | undefined {
  const field = prefix + name;
  if (value.kind !== 'record') return testOf(value, (present) => compare(field, '==', present));
  if (isCompoundKey(name, value)) return whereOf(value, prefix);
  if (MODIFIERS.some((modifier) => value.fields.has(modifier)) || value.rest.length > 0)
    return { filter: unread(value) };
  return byField(value, (operator, operand) => {
    const comparison = operator === 'equals' ? '==' : COMPARISONS.get(operator);
    if (comparison) return testOf(operand, (present) => compare(field, comparison, present));
    if (operator === 'in') return testOf(operand, (list) => oneOf(field, list));
    if (operator === 'notIn' || operator === 'not_in')
      return testOf(operand, (list) => not(oneOf(field, list)));
    if (OTHER_OPERATORS.test(operator)) return { filter: unread(operand) };
    if (/^(not|is|isNot|is_not)$/.test(operator)) {
      const inner = byCase(operand, (option) => fieldTest(prefix, name, option));
      return operator === 'is' ? inner : notClause(inner);
    }
    const only = {
      ...value,
      fields: new Map([[operator, { value: operand, span: operand.span }]]),
    };
    return whereOf(only, `${field}.`);
  });
}

/** Prisma's `select` and Drizzle's `columns`: the fields that are switched on, or all but those switched off. */
export function switchedRow(switches: Value | undefined): Shape {
  if (!switches) return WHOLE_ROW;
  if (switches.kind !== 'record' || switches.rest.length > 0) return rowWith([]);
  const columns = [...switches.fields].map(([name, { value, only }]): Column => {
    const isOn = !only && (booleanOf(value) === true || value.kind === 'record');
    return [name, isOn ? fieldAt(name) : undefined];
  });
  return rowWith(
    columns,
    [...switches.fields.values()].every(({ value }) => booleanOf(value) === false),
  );
}

function shapeOf(method: string, options: Value | undefined, isPython: boolean): Shape | undefined {
  const omitted = fieldOf(options, 'omit');
  const row = omitted
    ? rowWith(
        [...assignmentsIn(omitted).keys()].map((name) => [name, undefined]),
        omitted.kind === 'record',
      )
    : switchedRow(fieldOf(options, 'select'));
  if (method === 'count') return fieldOf(options, 'select') ? undefined : COUNT;
  if (/^(aggregate|groupBy|upsert)$/.test(method)) return undefined;
  if (method === 'findMany' || method.endsWith('AndReturn')) return rowsOf(row);
  if (!method.endsWith('Many')) return row;
  return isPython ? COUNT : envelope({ count: COUNT });
}

/** `{ set: x }` assigns `x`. What `{ increment: 1 }` and the like come to is not known. */
function assigned(value: Value): Value {
  return value.kind === 'record' ? (fieldOf(value, 'set') ?? computed(value.span, value)) : value;
}

export const prisma: Dialect = {
  promises: () => true,

  roleOf(call) {
    const action = ACTIONS.get(operationOf(call));
    return action && isPrisma(call) ? action : undefined;
  },

  read(call, action) {
    const [store, method, options] = [storeOf(call), operationOf(call), optionsOf(call)];
    if (store === undefined) return undefined;
    const isPython = call.language === 'python';
    const where =
      isPython && call.args.length > 0 ? computed(call.span, call) : settledField(options, 'where');
    const paging = ['skip', 'cursor'].flatMap((name) => fieldOf(options, name) ?? []);
    const filter = filterOf(
      allClauses([where && whereOf(where), ...paging.map((value) => ({ filter: unread(value) }))]),
    );
    const data = assignmentsIn(settledField(options, method === 'upsert' ? 'update' : 'data'));
    return {
      store,
      action,
      filter: action === 'insert' ? EVERY_ROW : method === 'upsert' ? widened(filter) : filter,
      sets: new Map([...data].map(([name, value]) => [name, assigned(value)])),
      needsRow: method.endsWith('OrThrow') || (!isPython && /^(update|delete)$/.test(method)),
      gives: shapeOf(method, options, isPython),
    };
  },
};

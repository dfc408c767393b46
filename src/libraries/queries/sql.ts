import { computed, memberValue, stringValue, valuesIn } from '../../code/make.js';
import { callsOn, methodOf, receiverOf } from '../../code/origin.js';
import { argumentOf, fieldOf } from '../../code/read.js';
import type { CallValue, Piece, StringValue, Value } from '../../code/value.js';
import { contains } from '../../model/span.js';
import { inputsOf, isChosen } from '../arguments.js';
import { statementsOf } from '../sql.js';
import { isFrom, type Request } from './dialect.js';
import { exactItems, leavesOf, settledField, unread, widened } from './filters.js';
import { isAlwaysFollowedBy } from './links.js';
import { COUNT, envelope, keptBy, rowsOf, type Shape } from './shapes.js';
import { statementOf, type Statement } from './sql-statement.js';
import { tokensOf, type Bindings } from './sql-tokens.js';

const RUNS_PREPARED = /^(run|get|all|first|bind|execute|iterate)$/;

/** Whether the text is that of a tagged template, whose holes the library binds. */
export function isTagged(call: CallValue): boolean {
  return call.language !== 'python' && call.args[0]?.span.end === call.span.end;
}

/** Known text that a tagged template is given is bound as a value, though evaluation has joined it to the rest. */
function withValuesApart(sql: StringValue): StringValue {
  const pieces = sql.pieces.map((piece): Piece => {
    const { text, span } = piece;
    return text === undefined || contains(sql.span, span)
      ? piece
      : { hole: stringValue(text, span), span };
  });
  return { ...sql, pieces };
}

/** What is given beside the text: one list or object of values, or the values one by one. */
function bindingsOf(call: CallValue): Bindings {
  const method = methodOf(call);
  const runs =
    method === 'prepare'
      ? callsOn(call).filter(
          (link) => receiverOf(link) === call && RUNS_PREPARED.test(methodOf(link) ?? ''),
        )
      : [];
  const [first] = call.args;
  const wrapper =
    first?.value.kind === 'call' && methodOf(first.value) === 'bindparams'
      ? first.value
      : undefined;
  const items =
    method === 'prepare' ? (runs.length === 1 ? runs[0]?.args : undefined) : call.args.slice(1);
  if (!items || items.some((item) => item.spread) || method === 'executemany')
    return () => undefined;
  const values = items.map((item) => item.value).filter((value) => value.kind !== 'function');
  const whole =
    values[0] ??
    argumentOf(call, undefined, 'params', 'parameters', 'vars', 'args', 'values') ??
    ['values', 'args'].map((name) => fieldOf(first?.value, name)).find(Boolean) ??
    wrapper?.keywords;
  const isOneByOne =
    values.length > 1 ||
    method === 'prepare' ||
    /Unsafe$|^fetch/.test(method ?? '') ||
    isFrom(call, 'asyncpg');
  return (key) => {
    if (typeof key === 'string') {
      if (whole?.kind !== 'record')
        return whole && memberValue(whole, stringValue(key, whole.span), whole.span);
      return ['', ':', '@', '$'].map((mark) => settledField(whole, mark + key)).find(Boolean);
    }
    const isList = whole?.kind === 'list' && (values.length <= 1 || call.language !== 'python');
    return isList ? exactItems(whole)?.[key] : isOneByOne ? values[key] : undefined;
  };
}

/** Whether a value that goes into the text could end its quotes and go on as SQL. */
function mayRewrite(hole: Value, isBound: boolean): boolean {
  if (isBound) {
    const options = hole.kind === 'union' ? hole.options.map(({ value }) => value) : [hole];
    return options.some(
      (option) =>
        option.kind === 'call' &&
        (isTagged(option) || /^(raw|unsafe)$/.test(methodOf(option) ?? '')),
    );
  }
  const type = hole.kind === 'parameter' ? hole.type() : undefined;
  const isNumber = type?.kind === 'external' && /^(int|float|bool)$/.test(type.path.join('.'));
  return (
    !isNumber &&
    (isChosen(hole) ||
      inputsOf(hole).some(({ kind }) => kind === 'call' || kind === 'state' || kind === 'string'))
  );
}

/** What a Python cursor or a SQLAlchemy result gives. `entity` is what `scalar()` gives. */
export function resultOf(
  row: Shape | undefined,
  entity = row?.field?.('0'),
  changes = false,
): Shape {
  const taken = (one: Shape | undefined): Shape =>
    keptBy(
      'unique',
      envelope({}, { 'fetchone first one one_or_none': one, 'fetchall all': rowsOf(one) }),
    );
  const scalars = envelope(
    { rowcount: changes ? COUNT : undefined },
    {
      'scalar scalar_one scalar_one_or_none': entity,
      scalars: taken(entity),
      mappings: taken(row),
    },
  );
  const rows = taken(row);
  return keptBy('unique', {
    ...scalars,
    method: (call) =>
      scalars.method?.(call) ?? (methodOf(call) === 'unique' ? undefined : rows.method?.(call)),
  });
}

function shapeOf(call: CallValue, { row, action }: Statement): Shape | undefined {
  const [method = '', rows] = [methodOf(call), rowsOf(row)];
  const count = action === 'select' ? undefined : COUNT;
  const matched = count ?? rows.field?.('length');
  if (call.language === 'python') {
    if (/^fetch(row|_one)$/.test(method)) return row;
    if (/^(fetch_?val|scalar)$/.test(method)) return row?.field?.('0');
    if (/^fetch(_all)?$/.test(method)) return row && rows;
    // These give a status text or a number in place of a cursor.
    if (isFrom(call, 'asyncpg', 'databases')) return undefined;
    const result = resultOf(row, undefined, count !== undefined);
    return { ...result, kind: undefined };
  }
  const changed = envelope({ 'changes affectedRows': count, meta: envelope({ changes: count }) });
  if (method === 'prepare') {
    const all = {
      ...rows,
      kind: isFrom(call, 'better-sqlite3', 'sqlite', 'bun:sqlite') ? rows.kind : undefined,
    };
    return keptBy('bind', envelope({}, { 'get first': row, all, run: changed }));
  }
  if (method.startsWith('$execute')) return count;
  if (method === 'get') return row;
  if (method === 'run') return changed;
  if (method.startsWith('$query') || method === 'all') return row && rows;
  if (isFrom(call, 'mysql2')) return envelope({ 0: count ? changed : rows });
  const fields = envelope({ rows: row && rows, rowCount: matched, rowsAffected: count });
  if (isFrom(call, 'pg', '@vercel/postgres', '@libsql/client', '@planetscale/database'))
    return fields;
  const isList =
    isFrom(call, 'postgres') || (isTagged(call) && isFrom(call, '@neondatabase/serverless'));
  if (isList)
    return {
      kind: row && rows.kind,
      field: (name) => (name === 'count' ? matched : row && rows.field?.(name)),
    };
  // Drivers differ on whether the answer is a list, but a field of these names means one thing in all.
  return { field: fields.field };
}

/** The query of a call that is given SQL. */
export function sqlRequest(call: CallValue): Request | undefined {
  const [sql, ...others] = statementsOf(call);
  if (sql?.kind !== 'string') return undefined;
  const given = argumentOf(call, 0);
  const isBound = isTagged(call) || (given?.kind === 'call' && isTagged(given));
  const parse = (text: Value): Statement | undefined => {
    const tokens =
      text.kind === 'string'
        ? tokensOf(isBound ? withValuesApart(text) : text, bindingsOf(call))
        : undefined;
    return tokens && statementOf(tokens, text.span);
  };
  const statement = parse(sql);
  if (!statement) return undefined;
  const { store, action } = statement;
  if (others.length > 0) {
    const areAlike = others
      .map(parse)
      .every((other) => other?.store === store && other.action === action);
    return areAlike ? { store, action, filter: unread(...valuesIn(call)) } : undefined;
  }
  const pasted = sql.pieces.flatMap(({ hole }) => (hole && mayRewrite(hole, isBound) ? hole : []));
  const isWhole = pasted.length === 0 || action === 'insert';
  // What a placeholder that was not matched stands for is among the call's other arguments.
  const isBare = leavesOf(statement.filter).some(({ kind }) => kind === 'unread');
  const unmatched =
    isBare &&
    call.args
      .slice(1)
      .some(
        ({ value, spread }) => spread === true || (value.kind !== 'record' && !exactItems(value)),
      );
  return {
    store,
    action,
    filter:
      isWhole && !unmatched
        ? statement.filter
        : widened(
            statement.filter,
            ...pasted,
            ...(unmatched ? call.args.slice(1).map(({ value }) => value) : []),
          ),
    sets: isWhole
      ? statement.sets
      : new Map([...statement.sets].map(([name, value]) => [name, computed(value.span, value)])),
    needsRow: isAlwaysFollowedBy(call, /^(scalar_)?one$/),
    gives: shapeOf(call, statement),
  };
}

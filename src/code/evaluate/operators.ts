import type { Span } from '../../model/span.js';
import { areEqual } from '../equality.js';
import { conditionOf, conjunction, disjunction, isObjectCall, negate, testEach } from '../logic.js';
import {
  computed,
  elementOf,
  isSame,
  keyOf,
  listValue,
  literalValue,
  operation,
  recordValue,
  stringValue,
  unfollowed,
} from '../make.js';
import { isCallOf } from '../origin.js';
import { isConstant, isNothing, itemsOf, numberOf, optionsOf, slotOf, stringOf } from '../read.js';
import { flatten, HOLE, piecesOf, rewrite, stringFrom } from '../strings.js';
import { AFTER_ERROR } from '../trace.js';
import type { BinaryOperator } from '../tree.js';
import type { CallValue, ClassValue, Equality, RecordValue, StringValue, Value } from '../value.js';
import { isWhole, truncatedBy } from './whole-numbers.js';
import { tick } from './cells.js';
import { lineageOf } from './lineage.js';
import { anyElementOf, manyLike, quantify } from './collections.js';
import { mixesMembers } from './enums.js';
import { callSpecial } from './implicit.js';
import { isPromise } from './promises.js';
import type { Run } from './run.js';
import { cellOf, contentsOf, isChanging, outlives, stateValue } from './state.js';

const ON_NUMBERS = new Map<BinaryOperator, (a: number, b: number) => number | boolean>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['%', (a, b) => a % b],
  ['<', (a, b) => a < b],
  ['<=', (a, b) => a <= b],
  ['>', (a, b) => a > b],
  ['>=', (a, b) => a >= b],
]);

/** Comparisons of a length, and whether each holds when there is anything at all. */
const ZERO_TESTS = new Map([
  ['>0', true],
  ['>=1', true],
  ['!=0', true],
  ['==0', false],
  ['<1', false],
]);

const CONCRETE = new Set([
  'literal',
  'string',
  'list',
  'record',
  'function',
  'class',
  'module',
  'regex',
]);

/** Whether at least its type is known. */
export function isConcrete(value: Value): boolean {
  return CONCRETE.has(value.kind) || isObjectCall(value);
}

export function equals(left: Value, right: Value, span: Span, how: Equality = {}): Value {
  const { strict = false, loose } = how;
  if (left.kind === 'union') return testEach(left, (option) => equals(option, right, span, how));
  if (right.kind === 'union') return testEach(right, (option) => equals(left, option, span, how));
  if (isSame(left, right)) return literalValue(true, span);
  if (isConstant(left) && isConstant(right)) {
    const [one, other] = [left, right].map((side) =>
      side.kind === 'literal' ? side.value : stringOf(side),
    );
    return literalValue(areEqual(one, other, how), span);
  }
  if (isPromise(left) || isPromise(right)) return literalValue(false, span);
  const mayMatch =
    !isConcrete(left) ||
    !isConcrete(right) ||
    (left.kind === 'call' && !isNothing(right)) ||
    (left.kind === right.kind && ['list', 'record'].includes(left.kind)) ||
    (left.kind === 'string' &&
      right.kind === 'string' &&
      [left, right].some((text) => stringOf(text) === undefined));
  return mayMatch
    ? { ...operation('==', [left, right], span), strict, loose }
    : literalValue(false, span);
}

export function contains(run: Run, container: Value, wanted: Value, span: Span): Value {
  if (container.kind === 'union')
    return testEach(container, (option) => contains(run, option, wanted, span));
  const undecided = { ...operation('in', [wanted, container], span), at: tick() };
  if (run.isExact && isCallOf(container, [''], 'range'))
    return isInRange(wanted, container, span) ?? undecided;
  const first = container.kind === 'state' ? container.initial : container;
  if (run.isExact && first.kind === 'record' && first.fallback && outlives(run, cellOf(first)))
    return unfollowed(
      'reading a `defaultdict` adds the key, so which keys it has is not followed',
      span,
    );
  if (container.kind === 'string') {
    const [flat, part] = [flatten(container), stringOf(wanted)];
    const decided = part !== undefined && (flat.includes(part) || !flat.includes(HOLE));
    return decided ? literalValue(flat.includes(part), span) : undecided;
  }
  if (container.kind !== 'list' && container.kind !== 'record') return undecided;
  if (isChanging(run, container)) {
    return { ...undecided, operands: [wanted, contentsOf(container, span)] };
  }
  if (container.kind === 'record') return hasKey(run, container, wanted, span) ?? undecided;
  const tests = container.items.map(({ value, spread, maybe }) => {
    const sample = spread ? anyElementOf(value) : value;
    if (spread && sample.kind === 'member' && sample.name !== undefined)
      return quantify('some', value, equals(sample, wanted, span), span);
    if (spread) return operation('in', [wanted, value], span);
    return conjunction([equals(wanted, value, span), ...(maybe ? [computed(span)] : [])], span);
  });
  return disjunction(tests, span);
}

function hasKey(run: Run, record: RecordValue, wanted: Value, span: Span): Value | undefined {
  const key = keyOf(wanted);
  const slot = key === undefined ? undefined : slotOf(record, key);
  if (slot) return slot.only ?? literalValue(true, span);
  if (record.rest.length > 0 || record.base) return undefined;
  if (key !== undefined) {
    const mayBeSet =
      !run.isExact && run.isShared(record.fields) && run.engine.modules.changed.fields.has(key);
    return mayBeSet
      ? stateValue(cellOf(record, key), literalValue(false, span), span)
      : literalValue(false, span);
  }
  const names = [...record.fields].map(([name, field]) => stringValue(name, field.span));
  return disjunction(
    names.map((name) => equals(wanted, name, span)),
    span,
  );
}

function add(left: Value, right: Value, span: Span): Value | undefined {
  const kinds = [...optionsOf(left), ...optionsOf(right)].map((option) => option.kind);
  if (kinds.includes('string')) return stringFrom([...piecesOf(left), ...piecesOf(right)], span);
  if (!kinds.includes('list')) return undefined;
  return listValue([...itemsOf(left), ...itemsOf(right)], span);
}

/** Python's `'%s' % x`. */
function interpolate(text: StringValue, values: Value): Value {
  const items = values.kind === 'list' ? values.items.map((item) => item.value) : [values];
  let next = 0;
  return rewrite(
    text,
    flatten(text).matchAll(/%(?:\((\w+)\))?[-\d.]{0,8}([sdrfi%])/g),
    (match, matched) => {
      if (match[2] === '%') return [{ text: '%', span: matched[0]?.span ?? text.span }];
      const value = match[1] === undefined ? items[next++] : slotOf(values, match[1])?.value;
      return piecesOf(value ?? computed(text.span, values));
    },
  );
}

function descendsFrom(type: Value | undefined, ancestor: ClassValue): boolean {
  return (
    type === ancestor ||
    (type?.kind === 'class' && type.bases.some((base) => descendsFrom(base, ancestor)))
  );
}

const BUILTIN_TYPES = new Map([
  ['str', 'string'],
  ['list', 'list'],
  ['Array', 'list'],
  ['dict', 'record'],
]);

const ANY_ERROR = /^((Base)?Exception|Error)$/;

/** Nothing, if that cannot be told. */
function isError(value: Value): boolean | undefined {
  if (value.kind === 'unknown') return value.reason === AFTER_ERROR || undefined;
  const made =
    value.kind === 'record' ? value.instanceOf : value.kind === 'call' ? value.callee : value;
  const bases = made?.kind === 'class' ? lineageOf(made).flatMap((one) => one.bases) : [made];
  // Both languages name their error classes so.
  if (
    bases.some(
      (base) => base?.kind === 'external' && /(Error|Exception)$/.test(base.path.join('.')),
    )
  )
    return true;
  return isConcrete(value) && value.kind !== 'call' && made?.kind !== 'class' ? false : undefined;
}

export function isInstance(value: Value, type: Value, span: Span): Value {
  if (type.kind === 'list')
    return disjunction(
      type.items.map((item) => isInstance(value, item.value, span)),
      span,
    );
  return testEach(value, (option) => {
    if (option.kind === 'record' && type.kind === 'class') {
      return literalValue(descendsFrom(option.instanceOf, type), span);
    }
    const kind = type.kind === 'external' ? BUILTIN_TYPES.get(type.path.join('.')) : undefined;
    if (kind && isConcrete(option)) return literalValue(option.kind === kind, span);
    const isOwnError =
      type.kind === 'external' && ANY_ERROR.test(type.path.join('.')) ? isError(option) : undefined;
    if (isOwnError !== undefined) return literalValue(isOwnError, span);
    if (option.kind === 'call' && option.construct && isSame(option.callee, type))
      return literalValue(true, span);
    return operation('instanceof', [option, type], span);
  });
}

const TRUNCATED = 'this compares only the whole part of a value, which is not followed';

/** An equality that is not simply that of the values which its sides stand for. */
function equalsOtherwise(
  run: Run,
  left: Value,
  right: Value,
  span: Span,
  how: Equality,
): Value | undefined {
  const own =
    how.loose &&
    (callSpecial(run, left, '__eq__', span, right) ??
      callSpecial(run, right, '__eq__', span, left));
  if (own) return conditionOf(own, 'python');
  if (mixesMembers(left, right) || mixesMembers(right, left)) {
    const reason =
      'a member of a plain `Enum` does not equal its value, and which this is is not followed';
    return conjunction([equals(left, right, span, how), unfollowed(reason, span)], span);
  }
  // `parseInt` drops whatever follows the digits.
  return truncatedBy(left) === 'typescript' && truncatedBy(right)
    ? unfollowed(TRUNCATED, span, left, right)
    : undefined;
}

function isInRange(wanted: Value, { args }: CallValue, span: Span): Value | undefined {
  const [from, to, step] = [
    ...(args.length === 1 ? [literalValue(0, span)] : []),
    ...args.map(({ value }) => value),
  ];
  if (!from || !to || step) return undefined;
  const tests: Value[] = [
    operation('>=', [wanted, from], span),
    operation('<', [wanted, to], span),
  ];
  if (!isWhole(wanted))
    tests.push(unfollowed('whether this is a whole number is not followed', span));
  return conjunction(tests, span);
}

/** Every operator that evaluates both of its sides. */
export function applyOperator(
  run: Run,
  operator: BinaryOperator,
  left: Value,
  right: Value,
  span: Span,
  how: Equality = {},
): Value {
  const [a, b] = [numberOf(left), numberOf(right)];
  const onNumbers =
    a !== undefined && b !== undefined ? ON_NUMBERS.get(operator)?.(a, b) : undefined;
  if (onNumbers !== undefined) return literalValue(onNumbers, span);
  const nonZero = left.kind === 'unknown' ? conditionOf(left, 'python') : left;
  const isNonZero = nonZero === left ? undefined : ZERO_TESTS.get(`${operator}${String(b)}`);
  if (isNonZero !== undefined) return isNonZero ? nonZero : negate(nonZero);
  if (operator === '==' || operator === '!=') {
    const test =
      (run.isExact ? equalsOtherwise(run, left, right, span, how) : undefined) ??
      equals(left, right, span, how);
    if (run.isExact) run.tests.push(test, ...[left, right].filter(isPromise));
    return operator === '==' ? test : negate(test);
  }
  if (run.isExact && /^[<>]/.test(operator) && [left, right].some(truncatedBy))
    return unfollowed(TRUNCATED, span, left, right);
  if (operator === 'in') {
    const own = callSpecial(run, right, '__contains__', span, left);
    return own ? conditionOf(own, 'python') : contains(run, right, left, span);
  }
  if (operator === 'instanceof') return isInstance(left, right, span);
  if (operator === '%' && left.kind === 'string') return interpolate(left, right);
  if (operator === '/' && left.kind === 'string') {
    // Paths are kept as strings, so this is `pathlib`'s join.
    return stringFrom([...left.pieces, { text: '/', span }, ...piecesOf(right)], span);
  }
  if (operator === '-' && right.kind === 'list' && run.isExact) {
    // One set less another.
    const kept = conjunction(
      right.items.map(({ value }) => negate(equals(elementOf(left), value, span))),
      span,
    );
    return listValue([manyLike(elementOf(left), left, span, kept)], span);
  }
  if (operator === '|' && left.kind === 'record' && right.kind === 'record') {
    return {
      ...recordValue(span, [...left.fields, ...right.fields]),
      rest: [...new Set([...left.rest, ...right.rest])],
    };
  }
  const joins =
    operator === '+' || (operator === '|' && (left.kind === 'list' || right.kind === 'list'));
  return (joins ? add(left, right, span) : undefined) ?? operation(operator, [left, right], span);
}

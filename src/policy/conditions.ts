// Conditions whose values are not all at hand.
import {
  binary,
  isMethod,
  literal,
  partsOf,
  referencesIn,
  type Binary,
  type Expression,
} from '../model/expression.js';
import { isJsonArray } from '../model/json.js';
import { getOrCreate } from '../util/maps.js';
import { evaluate, operate, type Environment, type Value } from './evaluate.js';

function isConnective(part: Expression): part is Binary & { operator: '&&' | '||' } {
  return part.kind === 'binary' && (part.operator === '&&' || part.operator === '||');
}

function isNull(part: Expression): boolean {
  return part.kind === 'literal' && (part.value ?? null) === null;
}

export function isNumeric(value: Value): boolean {
  if (typeof value === 'string') return value.trim() !== '' && Number.isFinite(Number(value));
  return typeof value === 'number';
}

function canCompare(left: Value, operator: Binary['operator'], right: Value): boolean {
  if ((left ?? null) === null || (right ?? null) === null) return false;
  if (operator === '==' || operator === '!=') return true;
  if (operator === 'includes' && isJsonArray(left)) return true;
  const areNumbers = isNumeric(left) && isNumeric(right);
  if (typeof left !== 'string' || typeof right !== 'string')
    return areNumbers && !isMethod(operator);
  // As text, "1000" comes before "500".
  return (
    !areNumbers ||
    isMethod(operator) ||
    operate(left, operator, right) === operate(Number(left), operator, Number(right))
  );
}

/**
 * Whether a condition holds. Nothing, if that turns on a value that is missing or cannot be compared.
 * A comparison with `null` asks whether a value is missing, so it always has an answer.
 */
export function judge(condition: Expression, environment: Environment): boolean | undefined {
  if (condition.kind === 'not') {
    const inner = judge(condition.operand, environment);
    return inner === undefined ? undefined : !inner;
  }
  if (isConnective(condition)) {
    const decisive = condition.operator === '||';
    const left = judge(condition.left, environment);
    if (left === decisive) return left;
    const right = judge(condition.right, environment);
    return right === decisive || left !== undefined ? right : undefined;
  }
  if (condition.kind === 'binary') {
    const { left, operator, right } = condition;
    const [one, other] = [evaluate(left, environment), evaluate(right, environment)];
    const asks = (operator === '==' || operator === '!=') && (isNull(left) || isNull(right));
    return asks || canCompare(one, operator, other)
      ? Boolean(operate(one, operator, other))
      : undefined;
  }
  const value = evaluate(condition, environment);
  // A fact that is not established is known not to hold.
  if (condition.kind === 'fact' || condition.kind === 'literal') return Boolean(value);
  return (value ?? null) === null ? undefined : Boolean(value);
}

/** Whether it asks for something in the result. To rule out one value, as `$result != 'denied'` does, is not that. */
export function picksResult(condition: Expression, wanted = true): boolean {
  if (condition.kind === 'not') return picksResult(condition.operand, !wanted);
  if (isConnective(condition))
    return picksResult(condition.left, wanted) || picksResult(condition.right, wanted);
  const read = referencesIn(condition).filter(({ root }) => root === 'result');
  if (read.length === 0) return false;
  const isField = read.some(({ path }) => path.length > 0);
  if (condition.kind !== 'binary') return isField || !wanted;
  const { left, operator, right } = condition;
  const excludes =
    operator === '!=' ? wanted : !wanted && (operator === '==' || isMethod(operator));
  return isNull(left) || isNull(right) ? excludes && isField : !excludes;
}

/** The condition, with each test of a hidden part taken to come out in its favour. */
function weakened(
  condition: Expression,
  isHidden: (part: Expression) => boolean,
  wanted = true,
): Expression {
  if (!partsOf(condition).some(isHidden)) return condition;
  const inner = (part: Expression): Expression => weakened(part, isHidden, wanted);
  if (condition.kind === 'not')
    return { kind: 'not', operand: weakened(condition.operand, isHidden, !wanted) };
  return isConnective(condition)
    ? binary(inner(condition.left), condition.operator, inner(condition.right))
    : literal(wanted);
}

function without(isHidden: (part: Expression) => boolean): (condition: Expression) => Expression {
  const known = new WeakMap<Expression, Expression>();
  return (condition) => getOrCreate(known, condition, () => weakened(condition, isHidden));
}

/** What the guard and replay can hold a call to, as they see no stored record. The same object if it reads none. */
export const withoutRecords = without(({ kind }) => kind === 'record');

/** What a condition asks of the call alone. The same object if it does not read the result. */
export const withoutResult = without((part) => part.kind === 'reference' && part.root === 'result');

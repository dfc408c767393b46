import type {
  Binary,
  Chosen,
  Derived,
  Expression,
  Pending,
  RecordField,
  Reference,
} from '../model/expression.js';
import { isJsonArray, isJsonObject, type Json } from '../model/json.js';

export type Value = Json | undefined;

/** The parts of an expression whose values come from outside it. */
export type Input = Reference | RecordField | Pending | Chosen | Derived;

export interface Environment {
  read(input: Input): Value;
  factValue(name: string, keys: readonly Value[]): Value;
}

export function evaluate(expression: Expression, environment: Environment): Value {
  switch (expression.kind) {
    case 'literal':
      return expression.value;
    case 'not':
      return !evaluate(expression.operand, environment);
    case 'binary':
      return operate(
        evaluate(expression.left, environment),
        expression.operator,
        evaluate(expression.right, environment),
      );
    case 'fact':
      return environment.factValue(
        expression.name,
        expression.keys.map((key) => evaluate(key, environment)),
      );
    default:
      return environment.read(expression);
  }
}

/** As in JavaScript, except that equality is by content with no coercion, and that nothing missing is ordered. */
export function operate(left: Value, operator: Binary['operator'], right: Value): Value {
  if (operator === '&&') return left && right;
  if (operator === '||') return left || right;
  if (operator === '==') return isSameValue(left, right);
  if (operator === '!=') return !isSameValue(left, right);
  if (operator === 'includes' && isJsonArray(left))
    return left.some((item) => isSameValue(item, right));
  if (operator === 'includes' || operator === 'startsWith')
    return typeof left === 'string' && typeof right === 'string' && left[operator](right);
  if (!isOrdered(left) || !isOrdered(right)) {
    return operator.startsWith('<') || operator.startsWith('>') ? false : undefined;
  }
  switch (operator) {
    case '<':
      return left < right;
    case '<=':
      return left <= right;
    case '>':
      return left > right;
    case '>=':
      return left >= right;
    default:
      return calculate(left, operator, right);
  }
}

function calculate(left: string | number, operator: string, right: string | number): Value {
  if (operator === '+' && (typeof left === 'string' || typeof right === 'string')) {
    return String(left) + String(right);
  }
  const [a, b] = [Number(left), Number(right)];
  const results: Record<string, number> = {
    '+': a + b,
    '-': a - b,
    '*': a * b,
    '/': a / b,
    '%': a % b,
  };
  const result = results[operator];
  return Number.isFinite(result) ? result : undefined;
}

function isOrdered(value: Value): value is string | number {
  return typeof value === 'number' || typeof value === 'string';
}

/** `null` and a missing value are the same. */
export function isSameValue(left: Value, right: Value): boolean {
  if ((left ?? null) === (right ?? null)) return true;
  return typeof left === 'object' && typeof right === 'object' && keyOf(left) === keyOf(right);
}

/** Equal for equal values, whatever the order of their properties. */
export function keyOf(value: Value): string {
  if (isJsonArray(value)) return `[${value.map(keyOf).join(',')}]`;
  if (!isJsonObject(value)) return JSON.stringify(value ?? null);
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${keyOf(value[name])}`).join(',')}}`;
}

/** `7` and `"7"` name one entity, since a tool that is given either finds the same thing. */
export function asEntity(value: Value): Json {
  if (isJsonArray(value)) return value.map(asEntity);
  if (isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, asEntity(part)]));
  const number = typeof value === 'string' ? Number(value) : NaN;
  return Number.isFinite(number) && String(number) === value ? number : (value ?? null);
}

export function entityKey(value: Value): string {
  return keyOf(asEntity(value));
}

export function valueAt(root: Value, path: readonly string[]): Value {
  let value = root;
  for (const name of path) {
    if (name === 'length' && (typeof value === 'string' || isJsonArray(value)))
      value = value.length;
    else if (isJsonArray(value)) value = value[Number(name)];
    else if (isJsonObject(value) && Object.hasOwn(value, name)) value = value[name];
    else return undefined;
  }
  return value;
}

import { EACH, isMethod, type Binary, type Expression } from './expression.js';
import { isJsonArray, type Json } from './json.js';

/** From the loosest to the tightest. */
const PRECEDENCE: readonly (readonly Binary['operator'][])[] = [
  ['||'],
  ['&&'],
  ['==', '!='],
  ['<', '<=', '>', '>='],
  ['+', '-'],
  ['*', '/', '%'],
];
const UNARY = PRECEDENCE.length;

function printPath(path: readonly string[]): string {
  const steps = path.map((step) => {
    if (step === EACH) return step;
    if (/^\d+$/.test(step)) return `[${step}]`;
    return /^[\p{L}\p{N}_]+$/u.test(step) ? `.${step}` : `[${printValue(step)}]`;
  });
  return steps.join('');
}

function printValue(value: Json | undefined): string {
  if (isJsonArray(value)) return `[${value.map(printValue).join(', ')}]`;
  const json = JSON.stringify(value ?? null);
  return typeof value === 'string' && !/['\\]/.test(json) ? `'${value}'` : json;
}

/** In a key, an argument goes by its bare name. */
function printKey(key: Expression): string {
  return printExpression(key).replace(/^\$args\.(?=[\p{L}_][\p{L}\p{N}_]*$)/u, '');
}

/** In the policy's language. A part that the language cannot say is `…`. */
export function printExpression(expression: Expression, around = 0): string {
  switch (expression.kind) {
    case 'literal':
      return printValue(expression.value);
    case 'reference': {
      const { root, path } = expression;
      return root === 'node'
        ? `$${path[0] ?? ''}${printPath(path.slice(1))}`
        : `$${root}${printPath(path)}`;
    }
    case 'record':
      return `$record(${printKey(expression.key)})${printPath(expression.path)}`;
    case 'fact': {
      const { name, keys } = expression;
      return keys.length > 0 ? `${name}(${keys.map(printKey).join(', ')})` : name;
    }
    case 'not': {
      const written = `!${printExpression(expression.operand, UNARY)}`;
      return around > UNARY ? `(${written})` : written;
    }
    case 'binary':
      return printBinary(expression, around);
    default:
      return '…';
  }
}

function printBinary({ left, operator, right }: Binary, around: number): string {
  if (isMethod(operator))
    return `${printExpression(left, UNARY + 1)}.${operator}(${printExpression(right)})`;
  const level = PRECEDENCE.findIndex((operators) => operators.includes(operator));
  const isAssociative = operator === '&&' || operator === '||';
  const written = `${printExpression(left, level)} ${operator} ${printExpression(right, isAssociative ? level : level + 1)}`;
  return level < around ? `(${written})` : written;
}

import type { Node } from 'web-tree-sitter';
import type { Span } from '../../model/span.js';
import { binary, looseEquality, not, opaque, sum } from '../lowering.js';
import { BITWISE_AND, BITWISE_NOT, type BinaryOperator, type Expr } from '../tree.js';
import { field, partsOf, type Context } from './context.js';
import { lowerTarget } from './patterns.js';

const SAME = '== != < <= > >= + - * / % | in'.split(' ') as BinaryOperator[];
const OPERATORS = new Map<string, BinaryOperator>([
  ...SAME.map((operator) => [operator, operator] as const),
  ['and', '&&'],
  ['or', '||'],
  ['is', '=='],
  ['is not', '!='],
]);

function operatorOf(node: Node): string {
  return field(node, 'operator')?.type ?? '';
}

export function lowerBinary(context: Context, node: Node): Expr {
  const span = context.span(node);
  if (operatorOf(node) === '+') return lowerSum(context, node);
  const operator = OPERATORS.get(operatorOf(node));
  const [left, right] = [context.expr(field(node, 'left')), context.expr(field(node, 'right'))];
  if (operatorOf(node) === '&') return opaque(BITWISE_AND, span, [left, right]);
  return operator ? binary(left, operator, right, span) : opaque('arithmetic', span, [left, right]);
}

function lowerSum(context: Context, node: Node): Expr {
  const operands: (Node | undefined)[] = [];
  let first: Node | undefined = node;
  while (first?.type === 'binary_operator' && operatorOf(first) === '+') {
    operands.push(field(first, 'right'));
    first = field(first, 'left');
  }
  return sum(context.expr(first), operands.reverse().map(context.expr), context.span(node));
}

export function lowerComparison(context: Context, node: Node): Expr {
  const span = context.span(node);
  const operands = partsOf(node).map(context.expr);
  const tests = node.childrenForFieldName('operators').flatMap(({ type }, index) => {
    const [left, right] = [operands[index], operands[index + 1]];
    if (!left || !right) return [];
    if (type === 'not in') return not(binary(left, 'in', right, span), span);
    if (type === '==' || type === '!=') return looseEquality(left, type, right, span);
    return binary(left, OPERATORS.get(type) ?? '!=', right, span);
  });
  return joined(tests, '&&', span) ?? opaque('a comparison', span, operands);
}

export function lowerUnary(context: Context, node: Node): Expr {
  const span = context.span(node);
  const operand = context.expr(field(node, 'argument'));
  if (node.type === 'not_operator') return not(operand, span);
  if (operatorOf(node) === '-') return { kind: 'unary', span, operator: '-', operand };
  return opaque(operatorOf(node) === '~' ? BITWISE_NOT : 'arithmetic', span, [operand]);
}

/** `=`, `:=`, and `+=` and its like. */
export function lowerAssignment(context: Context, node: Node): Expr {
  const span = context.span(node);
  const target = lowerTarget(context, field(node, 'left') ?? field(node, 'name'));
  const value = context.expr(field(node, 'right') ?? field(node, 'value'));
  if (node.type !== 'augmented_assignment') return { kind: 'assign', span, target, value };
  if (operatorOf(node) === '&=') {
    const both = opaque(BITWISE_AND, span, [context.expr(field(node, 'left')), value]);
    return { kind: 'assign', span, target, value: both };
  }
  const operator = OPERATORS.get(operatorOf(node).slice(0, -1));
  return {
    kind: 'assign',
    span,
    target,
    operator,
    value: operator ? value : opaque('arithmetic', span, [value]),
  };
}

/** Balanced, so that a long list does not nest deeply. */
export function joined(
  tests: readonly Expr[],
  operator: '&&' | '||',
  span: Span,
): Expr | undefined {
  if (tests.length < 2) return tests[0];
  const middle = tests.length >>> 1;
  const left = joined(tests.slice(0, middle), operator, span);
  const right = joined(tests.slice(middle), operator, span);
  return left && right && binary(left, operator, right, span);
}

import type TS from 'typescript';
import { binary, looseEquality, not, opaque, sum } from '../lowering.js';
import type { BinaryOperator, Expr } from '../tree.js';
import type { Context } from './context.js';
import { lowerTarget } from './patterns.js';

const SAME = '== != < <= > >= + - * / % | && || ?? in instanceof'.split(' ') as BinaryOperator[];
const OPERATORS = new Map<string, BinaryOperator>(SAME.map((operator) => [operator, operator]));

export function lowerBinary(context: Context, node: TS.BinaryExpression): Expr {
  const { SyntaxKind, tokenToString } = context.ts;
  const span = context.span(node);
  const { kind } = node.operatorToken;
  const written = tokenToString(kind) ?? '';
  if (written === '+') return lowerSum(context, node);
  const right = context.expr(node.right);
  if (kind >= SyntaxKind.FirstAssignment && kind <= SyntaxKind.LastAssignment) {
    const operator = OPERATORS.get(written.slice(0, -1));
    const value = operator || written === '=' ? right : opaque('arithmetic', span, [right]);
    return { kind: 'assign', span, target: lowerTarget(context, node.left), value, operator };
  }
  const left = context.expr(node.left);
  const operator = OPERATORS.get(written);
  if (written === '===' || written === '!==')
    return {
      kind: 'binary',
      span,
      left,
      operator: written === '===' ? '==' : '!=',
      right,
      strict: true,
    };
  if (written === '==' || written === '!=') return looseEquality(left, written, right, span);
  if (operator) return binary(left, operator, right, span);
  if (written !== ',') return opaque('arithmetic', span, [left, right]);
  // Compilers write `(0, f)()` to call a function without a receiver.
  return left.kind === 'literal' ? right : opaque('a comma expression', span, [left, right]);
}

function lowerSum(context: Context, node: TS.BinaryExpression): Expr {
  const { ts } = context;
  const operands: TS.Expression[] = [];
  let first: TS.Expression = node;
  while (ts.isBinaryExpression(first) && first.operatorToken.kind === ts.SyntaxKind.PlusToken) {
    operands.push(first.right);
    first = first.left;
  }
  return sum(context.expr(first), operands.reverse().map(context.expr), context.span(node));
}

export function lowerUnary(
  context: Context,
  node: TS.PrefixUnaryExpression | TS.PostfixUnaryExpression,
): Expr {
  const span = context.span(node);
  const written = context.ts.tokenToString(node.operator);
  if (written === '++' || written === '--') {
    const target = lowerTarget(context, node.operand);
    const operator = written === '++' ? '+' : '-';
    const postfix = context.ts.isPostfixUnaryExpression(node) || undefined;
    return {
      kind: 'assign',
      span,
      target,
      operator,
      postfix,
      value: { kind: 'literal', span, value: 1 },
    };
  }
  const operand = context.expr(node.operand);
  if (written === '!') return not(operand, span);
  if (written === '-') return { kind: 'unary', span, operator: '-', operand };
  return opaque('arithmetic', span, [operand]);
}

import { binary, literal, not, type Binary, type Expression } from '../../../model/expression.js';

/** Gives what a reference or a test of the pending calls is known to be. */
export type Known = (part: Expression) => Expression | undefined;

export function truthOf(expression: Expression): boolean | undefined {
  return expression.kind === 'literal' ? Boolean(expression.value) : undefined;
}

/** A value that may be anything, made from others. */
export function derived(...from: Expression[]): Expression {
  return { kind: 'derived', from };
}

/** Puts in what is known, and decides the equalities and connectives that this settles. */
export function simplify(expression: Expression, known: Known = () => undefined): Expression {
  if (expression.kind === 'not') {
    const operand = simplify(expression.operand, known);
    return operand.kind === 'literal' ? literal(!operand.value) : not(operand);
  }
  if (expression.kind !== 'binary') return known(expression) ?? expression;
  return decide(
    binary(
      simplify(expression.left, known),
      expression.operator,
      simplify(expression.right, known),
    ),
  );
}

function decide(whole: Binary): Expression {
  const { left, operator, right } = whole;
  if (operator === '&&' || operator === '||') {
    const decisive = operator === '||';
    if (truthOf(left) === decisive || truthOf(right) === decisive) return literal(decisive);
    if (left.kind === 'literal') return right;
    return right.kind === 'literal' ? left : whole;
  }
  if (left.kind !== 'literal' || right.kind !== 'literal') return whole;
  const isEqual = (left.value ?? null) === (right.value ?? null);
  if (operator === '==') return literal(isEqual);
  return operator === '!=' ? literal(!isEqual) : whole;
}

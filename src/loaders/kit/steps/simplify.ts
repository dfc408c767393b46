import {
  allOf,
  anyOf,
  binary,
  literal,
  not,
  type Binary,
  type Expression,
} from '../../../model/expression.js';

/** Gives what a reference or a test of the pending calls is known to be. */
export type Known = (part: Expression) => Expression | undefined;

export function truthOf(expression: Expression): boolean | undefined {
  return expression.kind === 'literal' ? Boolean(expression.value) : undefined;
}

function keyOf(expression: Expression): string {
  return expression.kind === 'reference'
    ? [expression.root, ...expression.path].join('.')
    : JSON.stringify(expression, (key, value: unknown) => (key === 'span' ? undefined : value));
}

function distinct(expressions: readonly Expression[]): Expression[] {
  return [...new Map(expressions.map((expression) => [keyOf(expression), expression])).values()];
}

function sourcesIn(expression: Expression): Expression[] {
  if (expression.kind === 'derived') return expression.from.flatMap(sourcesIn);
  if (expression.kind === 'binary') return [expression.left, expression.right].flatMap(sourcesIn);
  if (expression.kind === 'not') return sourcesIn(expression.operand);
  return expression.kind === 'literal' ? [] : [expression];
}

/** A value that may be anything, made from others. */
export function flatDerived(...from: Expression[]): Expression {
  return { kind: 'derived', from: distinct(from.flatMap(sourcesIn)) };
}

/**
 * Puts in what is known, and decides the equalities and connectives that this settles.
 * Parts that may be anything become one, since each would double the cases that the analysis tries.
 */
export function simplify(expression: Expression, known: Known = () => undefined): Expression {
  if (expression.kind === 'derived') return flatDerived(expression);
  if (expression.kind === 'not') {
    const operand = simplify(expression.operand, known);
    if (operand.kind === 'derived') return operand;
    return operand.kind === 'literal' ? literal(!operand.value) : not(operand);
  }
  if (expression.kind !== 'binary') return known(expression) ?? expression;
  const { operator } = expression;
  const [left, right] = [simplify(expression.left, known), simplify(expression.right, known)];
  return operator === '&&' || operator === '||'
    ? connect(operator, [left, right])
    : compare(binary(left, operator, right));
}

function connect(operator: '&&' | '||', sides: readonly Expression[]): Expression {
  const flatten = (part: Expression): Expression[] =>
    part.kind === 'binary' && part.operator === operator
      ? [part.left, part.right].flatMap(flatten)
      : [part];
  const parts = sides.flatMap(flatten);
  const decisive = operator === '||';
  if (parts.some((part) => truthOf(part) === decisive)) return literal(decisive);
  const opaque = parts.filter(({ kind }) => kind === 'derived');
  const plain = distinct(parts.filter(({ kind }) => kind !== 'derived' && kind !== 'literal'));
  return (decisive ? anyOf : allOf)(opaque.length > 0 ? [...plain, flatDerived(...opaque)] : plain);
}

function compare(whole: Binary): Expression {
  const { left, operator, right } = whole;
  if (left.kind === 'derived' || right.kind === 'derived') return flatDerived(whole);
  if (left.kind !== 'literal' || right.kind !== 'literal') return whole;
  const isEqual = (left.value ?? null) === (right.value ?? null);
  if (operator === '==') return literal(isEqual);
  return operator === '!=' ? literal(!isEqual) : whole;
}

import { serialOf } from '../util/serials.js';
import type { Expression } from './expression.js';

/** Equal for expressions that mean the same value. */
export function keyOfExpression(expression: Expression): string {
  switch (expression.kind) {
    case 'literal':
      return JSON.stringify(expression.value ?? null);
    case 'reference':
      return `$${[expression.root, ...expression.path].join('.')}`;
    case 'record':
      return `${keyOfExpression(expression.key)}->${expression.path.join('.')}`;
    case 'not':
      return `!${keyOfExpression(expression.operand)}`;
    case 'fact':
      return `${expression.name}(${expression.keys.map(keyOfExpression).join()})`;
    case 'binary': {
      const sides = [expression.left, expression.right].map(keyOfExpression);
      return `(${(expression.operator === '==' ? sides.sort() : sides).join(expression.operator)})`;
    }
    default:
      return `#${serialOf(expression)}`;
  }
}

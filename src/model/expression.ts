import type { Json } from './json.js';
import type { Span } from './span.js';

/** A condition or a value, whichever language or format it was written in. */
export type Expression =
  | Literal
  | Reference
  | { readonly kind: 'not'; readonly operand: Expression }
  | Binary
  | FactValue
  | RecordField
  | Pending
  | Chosen
  | Derived;

export interface Literal {
  readonly kind: 'literal';
  readonly value: Json | undefined;
}

/** For the root `node`, the path starts with the node's id and goes on into its result. */
export interface Reference {
  readonly kind: 'reference';
  readonly root: 'args' | 'result' | 'input' | 'state' | 'session' | 'node';
  readonly path: readonly string[];
  readonly span?: Span;
  /** The reader copes with its absence (`?.`, a default), so a missing value is no fault. */
  readonly optional?: boolean;
  /** What the reader takes in its absence, where that is written out. */
  readonly fallback?: string | boolean;
}

/** The step of a path that is written `[*]`: each item of a list. */
export const EACH = '[*]';

export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';
export type Arithmetic = '+' | '-' | '*' | '/' | '%';

/** Written `left.includes(right)`. */
export type Method = 'includes' | 'startsWith';

export interface Binary {
  readonly kind: 'binary';
  readonly operator: Comparison | Arithmetic | Method | '&&' | '||';
  readonly left: Expression;
  readonly right: Expression;
}

/** The value that a fact was established with, such as `order_total(order_id)`. */
export interface FactValue {
  readonly kind: 'fact';
  readonly name: string;
  readonly keys: readonly Expression[];
}

/** `$record(key).path`: a field of the stored record that the key selects. */
export interface RecordField {
  readonly kind: 'record';
  readonly key: Expression;
  readonly path: readonly string[];
}

/** A test of the calls that a `propose` step left pending. Without `tools`: whether there are any. */
export interface Pending {
  readonly kind: 'pending';
  readonly which: 'first' | 'any' | 'all';
  readonly tools?: readonly string[];
}

/** A value that the model picks freely. */
export interface Chosen {
  readonly kind: 'chosen';
}

/** A value computed from others in a way that is not followed. It carries their labels and may be anything. */
export interface Derived {
  readonly kind: 'derived';
  readonly from: readonly Expression[];
}

export const ANY_PENDING: Expression = { kind: 'pending', which: 'any' };

export function literal(value: Json | undefined): Literal {
  return { kind: 'literal', value };
}

export function reference(root: Reference['root'], ...path: string[]): Reference {
  return { kind: 'reference', root, path };
}

/** A value that may be anything, made from others. */
export function derived(...from: readonly Expression[]): Derived {
  return { kind: 'derived', from };
}

export function not(operand: Expression): Expression {
  return operand.kind === 'not' ? operand.operand : { kind: 'not', operand };
}

export function binary(left: Expression, operator: Binary['operator'], right: Expression): Binary {
  return { kind: 'binary', operator, left, right };
}

export function isMethod(name: string): name is Method {
  return name === 'includes' || name === 'startsWith';
}

export function allOf(conditions: readonly Expression[]): Expression {
  return combine(conditions, '&&') ?? literal(true);
}

export function anyOf(conditions: readonly Expression[]): Expression {
  return combine(conditions, '||') ?? literal(false);
}

// Balanced, so that a long list does not nest deeply.
function combine(conditions: readonly Expression[], operator: '&&' | '||'): Expression | undefined {
  if (conditions.length < 2) return conditions[0];
  const middle = conditions.length >>> 1;
  const left = combine(conditions.slice(0, middle), operator);
  const right = combine(conditions.slice(middle), operator);
  return left && right && binary(left, operator, right);
}

export function operandsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'not':
      return [expression.operand];
    case 'binary':
      return [expression.left, expression.right];
    case 'fact':
      return expression.keys;
    case 'record':
      return [expression.key];
    case 'derived':
      return expression.from;
    default:
      return [];
  }
}

/** The expression and everything inside it. */
export function partsOf(expression: Expression): Expression[] {
  const parts = [expression];
  for (const part of parts) parts.push(...operandsOf(part));
  return parts;
}

/** Rebuilds an expression from the leaves up. `replace` may return nothing to keep a part. */
export function rewrite(
  expression: Expression,
  replace: (part: Expression) => Expression | undefined,
): Expression {
  const rebuilt = withOperands(expression, (part) => rewrite(part, replace));
  return replace(rebuilt) ?? rebuilt;
}

function withOperands(expression: Expression, map: (part: Expression) => Expression): Expression {
  switch (expression.kind) {
    case 'not':
      return { kind: 'not', operand: map(expression.operand) };
    case 'binary':
      return binary(map(expression.left), expression.operator, map(expression.right));
    case 'fact':
      return { ...expression, keys: expression.keys.map(map) };
    case 'record':
      return { ...expression, key: map(expression.key) };
    case 'derived':
      return { kind: 'derived', from: expression.from.map(map) };
    default:
      return expression;
  }
}

export function referencesIn(expression: Expression): Reference[] {
  return partsOf(expression).filter((part) => part.kind === 'reference');
}

/** Rebuilds an expression from the leaves up. `replace` may return nothing to keep a part. */
export function mapExpression(
  expression: Expression,
  replace: (part: Expression) => Expression | undefined,
): Expression {
  const inner = (part: Expression): Expression => mapExpression(part, replace);
  let rebuilt = expression;
  if (expression.kind === 'not') rebuilt = not(inner(expression.operand));
  else if (expression.kind === 'binary')
    rebuilt = binary(inner(expression.left), expression.operator, inner(expression.right));
  else if (expression.kind === 'fact')
    rebuilt = { ...expression, keys: expression.keys.map(inner) };
  return replace(rebuilt) ?? rebuilt;
}

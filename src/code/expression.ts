import {
  allOf,
  anyOf,
  binary,
  literal,
  not,
  type Expression,
  type Reference,
} from '../model/expression.js';
import { stringOf } from './read.js';
import type { OperationValue, Value } from './value.js';
import { argumentPathOf, sourcesOf, type Roles } from './flow.js';

/** Says what a value means in the model, such as a field of the state. It is asked first about every part. */
export type Meanings = (value: Value) => Expression | undefined;

/** Conditions share their parts, and written out they could be exponentially large. */
const MAX_PARTS = 400;
/** Each part of a condition may lead back through the same long history, so tracing it counts too. */
const SOURCES_PER_PART = 10;

/** What has no meaning and is no plain operation becomes `derived` from the parts that have one. */
export function toExpression(value: Value, meanings: Meanings): Expression {
  let budget = MAX_PARTS;
  const derived = (whole: Value, most = Infinity): Expression => {
    const from: Expression[] = [];
    let count = 0;
    sourcesOf(whole, (source) => {
      if (++count > most) return true;
      const meant = meanings(source);
      if (meant) from.push(meant);
      return meant !== undefined;
    });
    budget -= Math.floor(count / SOURCES_PER_PART);
    return { kind: 'derived', from };
  };
  const convert = (part: Value): Expression => {
    if (budget < 0) return { kind: 'derived', from: [] };
    const meant = meanings(part);
    if (meant) return meant;
    if (part.kind === 'literal') return literal(part.value);
    const text = stringOf(part);
    if (text !== undefined) return literal(text);
    budget--;
    const plain = part.kind === 'operation' ? convertOperation(part, convert) : undefined;
    // Past the budget the whole is traced instead, so tracing this part any further would be wasted.
    return plain ?? derived(part, (budget + 1) * SOURCES_PER_PART);
  };
  const expression = convert(value);
  return budget < 0 ? derived(value) : expression;
}

function convertOperation(
  { operator, operands }: OperationValue,
  convert: (part: Value) => Expression,
): Expression | undefined {
  const [left, right] = operands;
  switch (operator) {
    case '&&':
      return allOf(operands.map(convert));
    case '||':
      return anyOf(operands.map(convert));
    case 'not':
      return left && not(convert(left));
    case '|':
    case '??':
    case 'in':
    case 'instanceof':
    case 'missing':
    case 'some':
    case 'every':
      return undefined;
    default:
      return left && right && binary(convert(left), operator, convert(right));
  }
}

/** A reference to a place in the model, with the value's position and whether it copes with absence. */
export function referenceTo(
  root: Reference['root'],
  path: readonly string[],
  value: Value,
): Expression {
  const known = path.includes('*') ? path.slice(0, path.indexOf('*')) : path;
  const optional = value.kind === 'member' && value.optional ? { optional: true } : {};
  const reference: Reference = {
    kind: 'reference',
    root,
    path: known,
    span: value.span,
    ...optional,
  };
  return known === path ? reference : { kind: 'derived', from: [reference] };
}

/** The model's arguments mean `$args`. */
export function argumentMeanings(roles: Roles): Meanings {
  return (value) => {
    const path = argumentPathOf(value, roles);
    return path && referenceTo('args', path, value);
  };
}

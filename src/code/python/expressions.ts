import type { Node } from 'web-tree-sitter';
import { awaited, binary, opaque, plainString, SYNTAX_ERROR } from '../lowering.js';
import type { Entry, Expr, LiteralExpr, Pattern, Spread } from '../tree.js';
import { field, fields, partsOf, type Context } from './context.js';
import { lowerLambda } from './definitions.js';
import { lowerAssignment, lowerBinary, lowerComparison, lowerUnary } from './operators.js';
import { lowerTarget } from './patterns.js';
import { lowerString } from './strings.js';

type Lower = (context: Context, node: Node) => Expr;

const constant =
  (value: LiteralExpr['value']): Lower =>
  (context, node) => ({ kind: 'literal', span: context.span(node), value });

/** By the grammar's names for its nodes. */
const LOWERINGS: [types: string, lower: Lower][] = [
  [
    'identifier',
    (context, node) => ({ kind: 'name', span: context.span(node), name: context.text(node) }),
  ],
  ['string concatenated_string', lowerString],
  ['integer float', lowerNumber],
  ['true', constant(true)],
  ['false', constant(false)],
  ['none', constant(null)],
  ['ellipsis', constant(undefined)],
  ['attribute member_type', lowerMember],
  ['subscript generic_type', lowerSubscript],
  ['call', lowerCall],
  [
    'list tuple set expression_list pattern_list',
    (context, node) => lowerList(context, node, partsOf(node)),
  ],
  ['dictionary', lowerDictionary],
  [
    'list_comprehension set_comprehension dictionary_comprehension generator_expression',
    lowerComprehension,
  ],
  ['lambda', lowerLambda],
  ['binary_operator boolean_operator', lowerBinary],
  ['comparison_operator', lowerComparison],
  ['not_operator unary_operator', lowerUnary],
  ['assignment augmented_assignment named_expression', lowerAssignment],
  ['conditional_expression', lowerConditional],
  ['union_type', lowerUnionType],
  ['yield', lowerYield],
  ['await', (context, node) => awaited(context.expr(partsOf(node)[0]))],
  [
    'parenthesized_expression type list_splat dictionary_splat splat_type',
    (context, node) => context.expr(partsOf(node)[0]),
  ],
];

const BY_TYPE = new Map(
  LOWERINGS.flatMap(([types, lower]) => types.split(' ').map((type) => [type, lower] as const)),
);

export function lowerExpression(context: Context, node: Node): Expr {
  const lower = node.isMissing ? undefined : BY_TYPE.get(node.type);
  if (lower) return lower(context, node);
  const what = node.hasError ? SYNTAX_ERROR : `a ${node.type.replaceAll('_', ' ')}`;
  return opaque(what, context.span(node), node.hasError ? [] : partsOf(node).map(context.expr));
}

function lowerNumber(context: Context, node: Node): Expr {
  const span = context.span(node);
  const value = Number(context.text(node).replaceAll('_', ''));
  return Number.isNaN(value) ? opaque('a complex number', span) : { kind: 'literal', span, value };
}

function lowerMember(context: Context, node: Node): Expr {
  const parts = partsOf(node);
  const name = context.text(parts.at(-1) ?? node);
  return { kind: 'member', span: context.span(node), object: context.expr(parts[0]), name };
}

function lowerSubscript(context: Context, node: Node): Expr {
  const span = context.span(node);
  const [first, ...rest] = partsOf(node);
  const object = context.expr(first);
  const indices = node.type === 'generic_type' ? partsOf(rest[0]) : rest;
  const [only] = indices;
  if (only === undefined || indices.length > 1) {
    return { kind: 'index', span, object, index: lowerList(context, node, indices) };
  }
  if (only.type !== 'slice') return { kind: 'index', span, object, index: context.expr(only) };
  const bounds: (Expr | undefined)[] = [undefined];
  for (const child of only.children) {
    if (child.type === ':') bounds.push(undefined);
    else if (!child.isExtra) bounds[bounds.length - 1] = context.expr(child);
  }
  const [from, to, step] = bounds;
  return step
    ? opaque('a slice with a step', span, [object])
    : { kind: 'slice', span, object, from, to };
}

function lowerCall(context: Context, node: Node): Expr {
  const span = context.span(node);
  const callee = context.expr(field(node, 'function'));
  if (callee.kind === 'name' && callee.name === 'super') return { ...callee, span };
  const list = field(node, 'arguments');
  const given = list?.type === 'generator_expression' ? [list] : partsOf(list);
  const isKeyword = ({ type }: Node): boolean =>
    type === 'keyword_argument' || type === 'dictionary_splat';
  const args = given.filter((part) => !isKeyword(part)).map((part) => lowerItem(context, part));
  const keywords = given.filter(isKeyword).map((part) => lowerEntry(context, part));
  return { kind: 'call', span, callee, args, keywords };
}

function lowerList(context: Context, node: Node, items: readonly Node[]): Expr {
  return {
    kind: 'list',
    span: context.span(node),
    items: items.map((item) => lowerItem(context, item)),
  };
}

// The grammar may read `*a.b()` as `(*a).b()`, so the star is looked for in the text.
function lowerItem(context: Context, node: Node): Expr | Spread {
  const value = context.expr(node);
  return context.text(node).startsWith('*')
    ? { kind: 'spread', span: context.span(node), value }
    : value;
}

function lowerDictionary(context: Context, node: Node): Expr {
  const entries = partsOf(node).map((entry) => lowerEntry(context, entry));
  return { kind: 'record', span: context.span(node), entries };
}

function lowerEntry(context: Context, node: Node): Entry | Spread {
  const span = context.span(node);
  if (node.type === 'dictionary_splat' || node.isError)
    return { kind: 'spread', span, value: context.expr(node) };
  const name = field(node, 'name');
  const key = name
    ? plainString(context.text(name), context.span(name))
    : context.expr(field(node, 'key'));
  return { kind: 'entry', span, key, value: context.expr(field(node, 'value')) };
}

function lowerComprehension(context: Context, node: Node): Expr {
  const clauses: { target: Pattern; over: Expr; tests: Expr[] }[] = [];
  for (const part of partsOf(node)) {
    if (part.type === 'if_clause') clauses.at(-1)?.tests.push(context.expr(partsOf(part)[0]));
    if (part.type !== 'for_in_clause') continue;
    const target = lowerTarget(context, field(part, 'left'));
    clauses.push({ target, over: context.expr(fields(part, 'right')[0]), tests: [] });
  }
  const body = field(node, 'body');
  const lazy = node.type === 'generator_expression' || undefined;
  const whole = { kind: 'comprehension', span: context.span(node), clauses, lazy } as const;
  return body?.type === 'pair'
    ? { ...whole, key: context.expr(field(body, 'key')), value: context.expr(field(body, 'value')) }
    : { ...whole, value: context.expr(body) };
}

function lowerConditional(context: Context, node: Node): Expr {
  const [then, test, otherwise] = partsOf(node);
  const { expr } = context;
  return {
    kind: 'conditional',
    span: context.span(node),
    test: expr(test),
    then: expr(then),
    otherwise: expr(otherwise),
  };
}

function lowerUnionType(context: Context, node: Node): Expr {
  const [left, right] = partsOf(node);
  return binary(context.expr(left), '|', context.expr(right), context.span(node));
}

function lowerYield(context: Context, node: Node): Expr {
  const [value] = partsOf(node);
  return { kind: 'yield', span: context.span(node), value: value && context.expr(value) };
}

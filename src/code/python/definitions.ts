import type { Node } from 'web-tree-sitter';
import type { ClassExpr, ClassMember, Expr, FunctionExpr, Parameter, Statement } from '../tree.js';
import { field, partsOf, type Context } from './context.js';
import { lowerTarget } from './patterns.js';
import { lowerType } from './types.js';

const REST = new Map<string | undefined, Parameter['rest']>([
  ['list_splat_pattern', 'list'],
  ['dictionary_splat_pattern', 'record'],
]);

/** A `def` or a `class`, with or without decorators. */
export function lowerDefinition(context: Context, whole: Node): Statement[] {
  const node = field(whole, 'definition') ?? whole;
  const name = field(node, 'name');
  if (name === undefined) return [];
  const decorators = partsOf(whole)
    .filter((part) => part.type === 'decorator')
    .map((decorator) => context.expr(partsOf(decorator)[0]));
  const { doc, body } = splitDocstring(context.block(field(node, 'body')));
  const nameSpan = context.span(name);
  const common = { span: context.span(node), name: context.text(name), nameSpan, decorators, doc };
  const value: Expr =
    node.type === 'class_definition'
      ? { ...common, ...classParts(context, node, body) }
      : {
          ...common,
          kind: 'function',
          async: context.text(node).startsWith('async') || undefined,
          parameters: lowerParameters(context, node),
          returns: lowerType(context, field(node, 'return_type')),
          body,
        };
  return [
    { kind: 'declare', span: context.span(whole), target: lowerTarget(context, name), value },
  ];
}

export function lowerLambda(context: Context, node: Node): FunctionExpr {
  const value = context.expr(field(node, 'body'));
  return {
    kind: 'function',
    span: context.span(node),
    parameters: lowerParameters(context, node),
    body: [{ kind: 'return', span: value.span, value }],
    decorators: [],
  };
}

function splitDocstring(body: Statement[]): Pick<FunctionExpr, 'doc' | 'body'> {
  const first = body[0]?.kind === 'expression' ? body[0].value : undefined;
  // An f-string is no docstring.
  const isDoc = first?.kind === 'string' && first.parts.every((part) => part.kind === 'chunk');
  return isDoc ? { doc: first, body: body.slice(1) } : { body };
}

function lowerParameters(context: Context, owner: Node): Parameter[] {
  return partsOf(field(owner, 'parameters'))
    .filter((node) => !node.type.endsWith('_separator') && !node.isError)
    .map((node) => {
      const name =
        node.type === 'typed_parameter' ? partsOf(node)[0] : (field(node, 'name') ?? node);
      const rest = REST.get(name?.type);
      const fallback = field(node, 'value');
      return {
        span: context.span(node),
        target: lowerTarget(context, rest ? partsOf(name)[0] : name),
        type: lowerType(context, field(node, 'type')),
        fallback: fallback && context.expr(fallback),
        rest,
      };
    });
}

function classParts(
  context: Context,
  node: Node,
  body: readonly Statement[],
): Pick<ClassExpr, 'kind' | 'bases' | 'members'> {
  const bases: Expr[] = [];
  const members = body.flatMap(membersOf);
  for (const argument of partsOf(field(node, 'superclasses'))) {
    const keyword = argument.type === 'keyword_argument' ? field(argument, 'name') : undefined;
    if (keyword === undefined) bases.push(context.expr(argument));
    else if (['total', 'metaclass'].includes(context.text(keyword))) {
      // Each is kept as a member, as a TypedDict keeps its `total=`.
      const value = context.expr(field(argument, 'value'));
      members.push({ span: context.span(argument), name: `__${context.text(keyword)}__`, value });
    }
  }
  return { kind: 'class', bases, members };
}

function membersOf(statement: Statement): ClassMember[] {
  if (statement.kind === 'if')
    return [...statement.then, ...statement.otherwise].flatMap(membersOf);
  const node = statement.kind === 'expression' ? statement.value : statement;
  if ((node.kind !== 'declare' && node.kind !== 'assign') || node.target.kind !== 'name') return [];
  const type = node.kind === 'declare' ? node.type : undefined;
  return [{ span: node.span, name: node.target.name, type, value: node.value }];
}

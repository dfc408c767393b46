import type { Node } from 'web-tree-sitter';
import { asStatement, not } from '../lowering.js';
import type { ExitStatement, Handler, Statement } from '../tree.js';
import { lowerIf, lowerMatch } from './branches.js';
import { field, fields, partsOf, type Context } from './context.js';
import { lowerDefinition } from './definitions.js';
import { lowerImport, lowerImportFrom } from './imports.js';
import { lowerTarget } from './patterns.js';
import { lowerType } from './types.js';

type Lower = (context: Context, node: Node) => Statement[];

const exit =
  (kind: ExitStatement['kind']): Lower =>
  (context, node) => {
    const [value] = partsOf(node);
    return [{ kind, span: context.span(node), value: value && context.expr(value) }];
  };

/** By the grammar's names for its nodes. The rest, such as `pass`, do nothing. */
const LOWERINGS = new Map<string, Lower>(
  Object.entries({
    expression_statement: (context, node) =>
      partsOf(node).map((part) => lowerSimple(context, part)),
    function_definition: lowerDefinition,
    class_definition: lowerDefinition,
    decorated_definition: lowerDefinition,
    import_statement: lowerImport,
    import_from_statement: lowerImportFrom,
    if_statement: lowerIf,
    match_statement: lowerMatch,
    for_statement: lowerLoop,
    while_statement: lowerLoop,
    try_statement: lowerTry,
    with_statement: lowerWith,
    assert_statement: lowerAssert,
    delete_statement: lowerDelete,
    type_alias_statement: lowerTypeAlias,
    global_statement: lowerOuter,
    nonlocal_statement: lowerOuter,
    return_statement: exit('return'),
    raise_statement: exit('throw'),
    break_statement: exit('break'),
    continue_statement: exit('continue'),
    // What the parser could still make of broken code.
    ERROR: (context, node) => context.block(node),
  } satisfies Record<string, Lower>),
);

export function lowerStatement(context: Context, node: Node): Statement[] {
  return LOWERINGS.get(node.type)?.(context, node) ?? [];
}

function lowerSimple(context: Context, node: Node): Statement {
  const type = node.type === 'assignment' ? lowerType(context, field(node, 'type')) : undefined;
  if (type === undefined) return asStatement(context.expr(node));
  const target = lowerTarget(context, field(node, 'left'));
  const value = field(node, 'right');
  return {
    kind: 'declare',
    span: context.span(node),
    target,
    type,
    value: value && context.expr(value),
  };
}

function lowerLoop(context: Context, node: Node): Statement[] {
  const span = context.span(node);
  const body = context.block(field(node, 'body'));
  const alternative = field(node, 'alternative');
  const otherwise = alternative && context.block(field(alternative, 'body'));
  const loop: Statement =
    node.type === 'while_statement'
      ? { kind: 'while', span, test: context.expr(field(node, 'condition')), body, otherwise }
      : {
          kind: 'for-each',
          span,
          target: lowerTarget(context, field(node, 'left')),
          over: context.expr(field(node, 'right')),
          body,
          otherwise,
        };
  return [loop];
}

function lowerTry(context: Context, node: Node): Statement[] {
  const clauses = (type: string): Node[] => partsOf(node).filter((part) => part.type === type);
  const blocks = (type: string): Statement[] =>
    clauses(type).flatMap((clause) => context.block(partsOf(clause).at(-1)));
  return [
    {
      kind: 'try',
      span: context.span(node),
      body: context.block(field(node, 'body')),
      otherwise: clauses('else_clause').length > 0 ? blocks('else_clause') : undefined,
      handlers: clauses('except_clause').map((clause) => lowerHandler(context, clause)),
      cleanup: blocks('finally_clause'),
    },
  ];
}

function lowerHandler(context: Context, clause: Node): Handler {
  const { value, alias = field(clause, 'alias') } = splitAlias(fields(clause, 'value')[0]);
  return {
    span: context.span(clause),
    type: value && context.expr(value),
    target: alias && lowerTarget(context, alias),
    body: context.block(partsOf(clause).at(-1)),
  };
}

function splitAlias(node: Node | undefined): { value?: Node; alias?: Node } {
  if (node?.type === 'parenthesized_expression') return splitAlias(partsOf(node)[0]);
  if (node?.type !== 'as_pattern') return { value: node };
  return { value: partsOf(node)[0], alias: field(node, 'alias') };
}

function lowerWith(context: Context, node: Node): Statement[] {
  const items = partsOf(partsOf(node)[0]).flatMap((item) => {
    const value = field(item, 'value');
    return value?.type === 'tuple' ? partsOf(value) : [value];
  });
  return items.map(splitAlias).reduceRight(
    (body, { value, alias }): Statement[] => {
      const manager = context.expr(value);
      const target = alias && lowerTarget(context, alias);
      return [{ kind: 'with', span: manager.span, manager, target, body }];
    },
    context.block(field(node, 'body')),
  );
}

function lowerAssert(context: Context, node: Node): Statement[] {
  const span = context.span(node);
  const test = not(context.expr(partsOf(node)[0]), span);
  return [{ kind: 'if', span, test, then: [{ kind: 'throw', span }], otherwise: [] }];
}

function lowerDelete(context: Context, node: Node): Statement[] {
  return partsOf(node)
    .flatMap((part) => (part.type === 'expression_list' ? partsOf(part) : part))
    .map(context.expr)
    .map((operand) =>
      asStatement({ kind: 'unary', span: operand.span, operator: 'delete', operand }),
    );
}

function lowerTypeAlias(context: Context, node: Node): Statement[] {
  const name = context.expr(field(node, 'left'));
  const target = name.kind === 'index' ? name.object : name;
  if (target.kind !== 'name') return [];
  return [
    {
      kind: 'declare',
      span: context.span(node),
      target,
      value: lowerType(context, field(node, 'right')),
    },
  ];
}

function lowerOuter(context: Context, node: Node): Statement[] {
  return [{ kind: 'outer', span: context.span(node), names: partsOf(node).map(context.text) }];
}

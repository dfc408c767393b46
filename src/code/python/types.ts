import type { Node } from 'web-tree-sitter';
import type { Expr, ListExpr } from '../tree.js';
import type { Context } from './context.js';

export function lowerType(context: Context, node: Node | undefined): Expr | undefined {
  return node && unquote(context, context.expr(node));
}

/** Parses forward references. The strings of `Literal`, and the notes of `Annotated`, are none. */
function unquote(context: Context, type: Expr): Expr {
  switch (type.kind) {
    case 'string': {
      const [only, ...others] = type.parts;
      const parsed = only?.kind === 'chunk' && others.length === 0 && context.quoted(only);
      return parsed ? parsed : type;
    }
    case 'binary':
      return { ...type, left: unquote(context, type.left), right: unquote(context, type.right) };
    case 'list':
      return { ...type, items: unquoteItems(context, type.items, Infinity) };
    case 'index': {
      const { object, index } = type;
      const generic = object.kind === 'name' || object.kind === 'member' ? object.name : '';
      if (generic === 'Literal') return type;
      return generic === 'Annotated' && index.kind === 'list'
        ? { ...type, index: { ...index, items: unquoteItems(context, index.items, 1) } }
        : { ...type, index: unquote(context, index) };
    }
    default:
      return type;
  }
}

function unquoteItems(
  context: Context,
  items: ListExpr['items'],
  count: number,
): ListExpr['items'] {
  return items.map((item, position) =>
    item.kind === 'spread' || position >= count ? item : unquote(context, item),
  );
}

import type { Node } from 'web-tree-sitter';
import { opaque } from '../lowering.js';
import type { Pattern } from '../tree.js';
import { partsOf, type Context } from './context.js';

const SEQUENCES = new Set(['pattern_list', 'tuple_pattern', 'list_pattern', 'tuple', 'list']);
const STARRED = new Set(['list_splat_pattern', 'list_splat']);

/** What an assignment, a loop or an `as` binds. */
export function lowerTarget(context: Context, node: Node | undefined): Pattern {
  if (node?.type === 'as_pattern_target' && node.namedChildCount > 0) {
    return lowerTarget(context, partsOf(node)[0]);
  }
  if (node && SEQUENCES.has(node.type)) {
    const items = partsOf(node).map((item) =>
      STARRED.has(item.type)
        ? { target: lowerTarget(context, partsOf(item)[0]), rest: true }
        : { target: lowerTarget(context, item) },
    );
    return { kind: 'list-pattern', span: context.span(node), items };
  }
  const target = context.expr(node);
  return target.kind === 'name' || target.kind === 'member' || target.kind === 'index'
    ? target
    : opaque('a slice', target.span, [target]);
}

import type { Node } from 'web-tree-sitter';
import type { Span } from '../../model/span.js';
import type { Chunk, Expr, Statement } from '../tree.js';

/** One file as it is being lowered. A node is missing only where the syntax is broken. */
export interface Context {
  readonly text: (node: Node) => string;
  readonly span: (node: Node) => Span;
  readonly expr: (node: Node | null | undefined) => Expr;
  readonly block: (node: Node | null | undefined) => Statement[];
  /** Counts one level of nesting that the source does not show, as for each `elif`. */
  readonly nested: (node: Node, lower: () => Statement[]) => Statement[];
  /** Parses the text of a forward reference. */
  readonly quoted: (chunk: Chunk) => Expr | undefined;
}

/** The named children, less comments and line continuations. */
export function partsOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => !child.isExtra || child.isError) ?? [];
}

export function field(node: Node, name: string): Node | undefined {
  return node.childForFieldName(name) ?? undefined;
}

export function fields(node: Node, name: string): Node[] {
  return node.childrenForFieldName(name).filter((child) => child.isNamed && !child.isExtra);
}

import type { Node } from 'web-tree-sitter';
import { chunksOf, decodeEscape } from '../lowering.js';
import type { StringExpr } from '../tree.js';
import { field, partsOf, type Context } from './context.js';

const ESCAPE = /\\(?:\r\n|u[\da-fA-F]{4}|U[\da-fA-F]{8}|x[\da-fA-F]{2}|[0-7]{1,3}|[\\'"bfnrtv\n])/
  .source;
const LINE_END = /\r\n?/.source;
const DOUBLED_BRACE = /\{\{|\}\}/.source;

/** One literal, or several side by side. */
export function lowerString(context: Context, node: Node): StringExpr {
  const literals = node.type === 'string' ? [node] : partsOf(node);
  const parts = literals.flatMap((literal) => partsOfLiteral(context, literal));
  return { kind: 'string', span: context.span(node), parts };
}

function partsOfLiteral(context: Context, literal: Node): StringExpr['parts'] {
  const [opener, ...parts] = partsOf(literal);
  const prefix = opener ? context.text(opener) : '';
  const kinds = [LINE_END];
  if (!/r/i.test(prefix)) kinds.push(ESCAPE);
  if (/[ft]/i.test(prefix)) kinds.push(DOUBLED_BRACE);
  const escapes = new RegExp(kinds.join('|'), 'g');
  return parts.flatMap((part): StringExpr['parts'] => {
    if (part.type === 'interpolation') return [context.expr(field(part, 'expression'))];
    if (part.type !== 'string_content') return [];
    return chunksOf(context.text(part), context.span(part), escapes, decode);
  });
}

function decode(escape: string): string {
  return escape.startsWith('\\') ? (decodeEscape(escape) ?? escape) : escape.slice(1);
}

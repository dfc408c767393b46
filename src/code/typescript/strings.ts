import type TS from 'typescript';
import { chunksOf, decodeEscape, plainString } from '../lowering.js';
import type { Chunk, Expr, StringExpr } from '../tree.js';
import type { Context } from './context.js';

const ESCAPES = /\r\n?|\\(?:\r\n|u\{[\da-fA-F]+\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|[0-7]{1,3}|[^])/g;
const LINE_ENDS = /\r\n?/g;

/** With `raw`, as for `String.raw`, a backslash is only a backslash. */
export function lowerString(
  context: Context,
  node: TS.StringLiteral | TS.TemplateLiteral,
  raw = false,
): StringExpr {
  const chunks = (token: TS.LiteralLikeNode): Chunk[] => {
    const { file, start, end } = context.span(token);
    const opensHole = context.ts.isTemplateHead(token) || context.ts.isTemplateMiddle(token);
    const closer = token.isUnterminated ? 0 : opensHole ? '${'.length : 1;
    const written = context.text.slice(start + 1, end - closer);
    const decode = (escape: string): string => decodeEscape(escape) ?? escape.slice(1);
    return chunksOf(written, { file, start: start + 1 }, raw ? LINE_ENDS : ESCAPES, decode);
  };
  const parts = context.ts.isTemplateExpression(node)
    ? [
        ...chunks(node.head),
        ...node.templateSpans.flatMap((part) => [
          context.expr(part.expression),
          ...chunks(part.literal),
        ]),
      ]
    : chunks(node);
  return { kind: 'string', span: context.span(node), parts };
}

export function lowerKey(context: Context, name: TS.PropertyName): Expr {
  if (context.ts.isComputedPropertyName(name)) return context.expr(name.expression);
  if (context.ts.isStringLiteral(name)) return lowerString(context, name);
  return plainString(name.text, context.span(name));
}

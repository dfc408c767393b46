import type TS from 'typescript';
import { awaited, opaque, SYNTAX_ERROR } from '../lowering.js';
import type { Entry, Expr, Spread } from '../tree.js';
import type { Context } from './context.js';
import { lowerClass, lowerFunction } from './definitions.js';
import { lowerBinary, lowerUnary } from './operators.js';
import { lowerKey, lowerString } from './strings.js';

export function lowerExpression(context: Context, node: TS.Expression): Expr {
  return (
    lowerAccess(context, node) ??
    lowerLiteral(context, node) ??
    lowerComposite(context, node) ??
    lowerOperation(context, node) ??
    opaque(SYNTAX_ERROR, context.span(node))
  );
}

function lowerAccess(context: Context, node: TS.Expression): Expr | undefined {
  const { ts, expr } = context;
  const span = context.span(node);
  if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) {
    if (node.text === 'undefined') return { kind: 'literal', span, value: undefined };
    // The parser stands an empty name in for an expression that is missing.
    return node.text === '' ? undefined : { kind: 'name', span, name: node.text };
  }
  if (ts.isPropertyAccessExpression(node)) {
    const optional = node.questionDotToken !== undefined;
    return { kind: 'member', span, object: expr(node.expression), name: node.name.text, optional };
  }
  if (ts.isElementAccessExpression(node)) {
    const optional = node.questionDotToken !== undefined;
    const index = expr(node.argumentExpression);
    return { kind: 'index', span, object: expr(node.expression), index, optional };
  }
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) return lowerCall(context, node);
  if (ts.isTaggedTemplateExpression(node)) return lowerTagged(context, node);
  const { ThisKeyword, SuperKeyword } = ts.SyntaxKind;
  if (node.kind === ThisKeyword || node.kind === SuperKeyword || ts.isMetaProperty(node)) {
    return { kind: 'name', span, name: context.text.slice(span.start, span.end) };
  }
  return undefined;
}

function lowerCall(context: Context, node: TS.CallExpression | TS.NewExpression): Expr {
  const { ts } = context;
  const span = context.span(node);
  const callee = node.expression;
  const specifier = node.arguments?.[0];
  const require = ts.isIdentifier(callee) && callee.text === 'require';
  if (specifier && (require || callee.kind === ts.SyntaxKind.ImportKeyword)) {
    return { kind: 'import', span, specifier: context.expr(specifier), require };
  }
  return {
    kind: 'call',
    span,
    callee: context.expr(callee),
    args: node.arguments?.map((argument) => lowerItem(context, argument)) ?? [],
    keywords: [],
    construct: ts.isNewExpression(node),
  };
}

function lowerTagged(context: Context, node: TS.TaggedTemplateExpression): Expr {
  const callee = context.expr(node.tag);
  if (context.text.slice(callee.span.start, callee.span.end) === 'String.raw') {
    return lowerString(context, node.template, true);
  }
  const args = [lowerString(context, node.template)];
  return { kind: 'call', span: context.span(node), callee, args, keywords: [] };
}

function lowerLiteral(context: Context, node: TS.Expression): Expr | undefined {
  const { ts } = context;
  const span = context.span(node);
  if (ts.isStringLiteral(node) || ts.isTemplateLiteral(node)) return lowerString(context, node);
  if (ts.isNumericLiteral(node) || ts.isBigIntLiteral(node)) {
    return { kind: 'literal', span, value: Number(node.text.replace(/n$/, '')) };
  }
  if (ts.isRegularExpressionLiteral(node)) {
    const end = node.text.lastIndexOf('/');
    return {
      kind: 'regex',
      span,
      source: node.text.slice(1, end),
      flags: node.text.slice(end + 1),
    };
  }
  switch (node.kind) {
    case ts.SyntaxKind.TrueKeyword:
      return { kind: 'literal', span, value: true };
    case ts.SyntaxKind.FalseKeyword:
      return { kind: 'literal', span, value: false };
    case ts.SyntaxKind.NullKeyword:
      return { kind: 'literal', span, value: null };
    case ts.SyntaxKind.OmittedExpression:
      return { kind: 'literal', span, value: undefined };
    default:
      return undefined;
  }
}

function lowerComposite(context: Context, node: TS.Expression): Expr | undefined {
  const { ts } = context;
  const span = context.span(node);
  if (ts.isObjectLiteralExpression(node)) {
    const entries = node.properties.map((property) => lowerEntry(context, property));
    return { kind: 'record', span, entries };
  }
  if (ts.isArrayLiteralExpression(node)) {
    return { kind: 'list', span, items: node.elements.map((item) => lowerItem(context, item)) };
  }
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node))
    return lowerFunction(context, node);
  if (ts.isClassExpression(node)) return lowerClass(context, node);
  if (ts.isJsxElement(node) || ts.isJsxSelfClosingElement(node) || ts.isJsxFragment(node)) {
    return opaque('JSX', span, embeddedIn(context, node));
  }
  return undefined;
}

function lowerItem(context: Context, node: TS.Expression): Expr | Spread {
  return context.ts.isSpreadElement(node)
    ? { kind: 'spread', span: context.span(node), value: context.expr(node.expression) }
    : context.expr(node);
}

function lowerEntry(context: Context, node: TS.ObjectLiteralElementLike): Entry | Spread {
  const { ts, expr } = context;
  const span = context.span(node);
  if (ts.isSpreadAssignment(node)) return { kind: 'spread', span, value: expr(node.expression) };
  const entry = { kind: 'entry', span, key: lowerKey(context, node.name) } as const;
  if (ts.isPropertyAssignment(node)) return { ...entry, value: expr(node.initializer) };
  if (ts.isShorthandPropertyAssignment(node)) return { ...entry, value: expr(node.name) };
  return { ...entry, value: lowerFunction(context, node) };
}

/** The expressions between braces, at any depth of the markup. */
function embeddedIn(context: Context, markup: TS.Node): Expr[] {
  const { ts } = context;
  const embedded: Expr[] = [];
  const visit = (node: TS.Node): void => {
    if (!ts.isJsxExpression(node) && !ts.isJsxSpreadAttribute(node)) node.forEachChild(visit);
    else if (node.expression) embedded.push(context.expr(node.expression));
  };
  visit(markup);
  return embedded;
}

function lowerOperation(context: Context, node: TS.Expression): Expr | undefined {
  const { ts, expr } = context;
  const span = context.span(node);
  if (ts.isAwaitExpression(node)) return awaited(expr(node.expression));
  if (changesNoValue(context, node)) return expr(node.expression);
  if (ts.isBinaryExpression(node)) return lowerBinary(context, node);
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
    return lowerUnary(context, node);
  }
  if (ts.isConditionalExpression(node)) {
    const [test, then, otherwise] = [
      expr(node.condition),
      expr(node.whenTrue),
      expr(node.whenFalse),
    ];
    return { kind: 'conditional', span, test, then, otherwise };
  }
  if (ts.isTypeOfExpression(node) || ts.isDeleteExpression(node)) {
    const operator = ts.isTypeOfExpression(node) ? 'typeof' : 'delete';
    return { kind: 'unary', span, operator, operand: expr(node.expression) };
  }
  if (ts.isYieldExpression(node)) {
    return { kind: 'yield', span, value: node.expression && expr(node.expression) };
  }
  if (!ts.isVoidExpression(node)) return undefined;
  return ts.isNumericLiteral(node.expression)
    ? { kind: 'literal', span, value: undefined }
    : opaque('a void expression', span, [expr(node.expression)]);
}

function changesNoValue(
  { ts }: Context,
  node: TS.Expression,
): node is TS.Expression & { readonly expression: TS.Expression } {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isExpressionWithTypeArguments(node)
  );
}

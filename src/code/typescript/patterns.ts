import type TS from 'typescript';
import { opaque, SYNTAX_ERROR } from '../lowering.js';
import type { Pattern, PatternPart, RecordPattern } from '../tree.js';
import type { Context } from './context.js';
import { lowerKey } from './strings.js';

/** What a declaration or a parameter binds. */
export function lowerBinding(context: Context, node: TS.BindingName): Pattern {
  const { ts } = context;
  const span = context.span(node);
  const part = (element: TS.BindingElement): PatternPart => ({
    target: lowerBinding(context, element.name),
    fallback: element.initializer && context.expr(element.initializer),
    rest: element.dotDotDotToken !== undefined,
  });
  if (ts.isIdentifier(node)) return { kind: 'name', span, name: node.text };
  if (ts.isArrayBindingPattern(node)) {
    const items = node.elements.map((item) => (ts.isBindingElement(item) ? part(item) : undefined));
    return { kind: 'list-pattern', span, items };
  }
  const entries = node.elements.map((element) => {
    const key = element.propertyName ?? (ts.isIdentifier(element.name) ? element.name : undefined);
    return key && !element.dotDotDotToken
      ? { ...part(element), key: lowerKey(context, key) }
      : part(element);
  });
  return { kind: 'record-pattern', span, entries };
}

/** The left side of an assignment, where a pattern is parsed as a literal. */
export function lowerTarget(context: Context, node: TS.Expression): Pattern {
  const { ts } = context;
  const span = context.span(node);
  if (ts.isArrayLiteralExpression(node)) {
    const items = node.elements.map((item) =>
      ts.isOmittedExpression(item) ? undefined : targetPart(context, item),
    );
    return { kind: 'list-pattern', span, items };
  }
  if (ts.isObjectLiteralExpression(node)) {
    const entries = node.properties.flatMap((property) => targetEntry(context, property));
    return { kind: 'record-pattern', span, entries };
  }
  const target = context.expr(node);
  return target.kind === 'name' || target.kind === 'member' || target.kind === 'index'
    ? target
    : opaque(SYNTAX_ERROR, span);
}

function targetPart(context: Context, node: TS.Expression): PatternPart {
  const { ts } = context;
  if (ts.isSpreadElement(node))
    return { target: lowerTarget(context, node.expression), rest: true };
  return ts.isBinaryExpression(node)
    ? { target: lowerTarget(context, node.left), fallback: context.expr(node.right) }
    : { target: lowerTarget(context, node) };
}

function targetEntry(
  context: Context,
  node: TS.ObjectLiteralElementLike,
): RecordPattern['entries'] {
  const { ts } = context;
  if (ts.isSpreadAssignment(node)) {
    return [{ target: lowerTarget(context, node.expression), rest: true }];
  }
  const key = lowerKey(context, node.name);
  if (ts.isPropertyAssignment(node)) return [{ key, ...targetPart(context, node.initializer) }];
  if (!ts.isShorthandPropertyAssignment(node)) return [];
  const fallback =
    node.objectAssignmentInitializer && context.expr(node.objectAssignmentInitializer);
  return [{ key, target: lowerTarget(context, node.name), fallback }];
}

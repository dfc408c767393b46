import type { Node } from 'web-tree-sitter';
import { asStatement, binary, looseEquality, opaque } from '../lowering.js';
import type { Expr, Statement } from '../tree.js';
import { field, fields, partsOf, type Context } from './context.js';
import { joined } from './operators.js';

interface Branch {
  readonly node: Node;
  /** What a `case` captures. Its guard may read them. */
  readonly captures: readonly Statement[];
  readonly test: Expr | undefined;
  readonly body: Node | undefined;
}

export function lowerIf(context: Context, node: Node): Statement[] {
  const branches = [node, ...fields(node, 'alternative')].map((clause): Branch => {
    const condition = field(clause, 'condition');
    const body = field(clause, 'consequence') ?? field(clause, 'body');
    return { node: clause, captures: [], test: condition && context.expr(condition), body };
  });
  return chain(context, branches, 0);
}

export function lowerMatch(context: Context, node: Node): Statement[] {
  const span = context.span(node);
  const [first, ...others] = fields(node, 'subject').map(context.expr);
  const value: Expr =
    first && others.length === 0
      ? first
      : { kind: 'list', span, items: first ? [first, ...others] : [] };
  // The subject is evaluated once, into a name that no program can have.
  const subject = { kind: 'name', span: value.span, name: `match ${String(span.start)}` } as const;
  const cases = partsOf(field(node, 'body')).filter((part) => part.type === 'case_clause');
  const branches = cases.map((clause): Branch => {
    const captures: Statement[] = [];
    const matcher = { context, captures };
    const patterns = partsOf(clause).filter((part) => part.type === 'case_pattern');
    const tests =
      patterns.length === 1
        ? testsOf(matcher, patterns[0], subject)
        : sequenceTests(matcher, patterns, subject);
    const guard = field(clause, 'guard');
    if (guard) tests.push(context.expr(partsOf(guard)[0]));
    const test = joined(tests, '&&', context.span(patterns[0] ?? clause));
    return { node: clause, captures, test, body: field(clause, 'consequence') };
  });
  return [
    { kind: 'declare', span: value.span, target: subject, value },
    ...chain(context, branches, 0),
  ];
}

function chain(context: Context, branches: readonly Branch[], index: number): Statement[] {
  const branch = branches[index];
  if (branch === undefined) return [];
  const { node, captures, test } = branch;
  const then = context.block(branch.body);
  if (test === undefined) return [...captures, ...then];
  const otherwise = context.nested(node, () => chain(context, branches, index + 1));
  return [...captures, { kind: 'if', span: context.span(node), test, then, otherwise }];
}

interface Matcher {
  readonly context: Context;
  readonly captures: Statement[];
}

/** What must all hold for the subject to match. */
function testsOf(matcher: Matcher, node: Node | undefined, subject: Expr): Expr[] {
  const { context } = matcher;
  if (node === undefined) return [];
  const span = context.span(node);
  const parts = partsOf(node);
  switch (node.type) {
    case 'case_pattern':
      return testsOf(matcher, parts[0], subject);
    case 'as_pattern':
      return [...testsOf(matcher, parts[0], subject), ...capture(matcher, parts[1], subject)];
    case 'dotted_name':
      return parts.length === 1
        ? capture(matcher, parts[0], subject)
        : [looseEquality(subject, '==', lowerDotted(context, node), span)];
    case 'union_pattern': {
      const options = parts.map((part) => joined(testsOf(matcher, part, subject), '&&', span));
      const any = options.every((option) => option !== undefined) && joined(options, '||', span);
      return any ? [any] : [];
    }
    case 'class_pattern':
      return [
        binary(subject, 'instanceof', lowerDotted(context, parts[0] ?? node), span),
        ...parts.slice(1).flatMap((part) => attributeTests(matcher, part, subject)),
      ];
    case 'dict_pattern': {
      const values = fields(node, 'value');
      return fields(node, 'key').flatMap((key, position) => {
        const index = key.type === 'dotted_name' ? lowerDotted(context, key) : context.expr(key);
        const tests = testsOf(matcher, values[position], {
          kind: 'index',
          span,
          object: subject,
          index,
        });
        return tests.length > 0 ? tests : [binary(index, 'in', subject, span)];
      });
    }
    case 'list_pattern':
    case 'tuple_pattern':
      return sequenceTests(matcher, parts, subject);
    case 'splat_pattern':
      return capture(matcher, parts[0], opaque('the rest of a pattern', span, [subject]));
    default:
      // `True`, `False` and `None` are matched by identity.
      return [
        (/^(true|false|none)$/.test(node.type) ? binary : looseEquality)(
          subject,
          '==',
          lowerConstant(context, node),
          span,
        ),
      ];
  }
}

function attributeTests(matcher: Matcher, node: Node, object: Expr): Expr[] {
  const span = matcher.context.span(node);
  const [inner] = partsOf(node);
  if (inner?.type !== 'keyword_pattern') {
    return testsOf(matcher, inner, opaque('a positional pattern', span, [object]));
  }
  const [name = inner, pattern] = partsOf(inner);
  return testsOf(matcher, pattern, {
    kind: 'member',
    span,
    object,
    name: matcher.context.text(name),
  });
}

function sequenceTests(matcher: Matcher, items: readonly Node[], object: Expr): Expr[] {
  const tests = items.flatMap((item, value) => {
    const span = matcher.context.span(item);
    return testsOf(matcher, item, {
      kind: 'index',
      span,
      object,
      index: { kind: 'literal', span, value },
    });
  });
  return [opaque('a test of length', object.span, [object]), ...tests];
}

function capture({ context, captures }: Matcher, name: Node | undefined, value: Expr): [] {
  const target = name && context.expr(name);
  if (target?.kind === 'name')
    captures.push(asStatement({ kind: 'assign', span: target.span, target, value }));
  return [];
}

// In a pattern, the minus sign is a sibling of its number.
function lowerConstant(context: Context, node: Node): Expr {
  const operand = context.expr(node);
  return node.previousSibling?.type === '-'
    ? { kind: 'unary', span: operand.span, operator: '-', operand }
    : operand;
}

function lowerDotted(context: Context, node: Node): Expr {
  const [first, ...names] = partsOf(node);
  const span = context.span(node);
  return names.reduce<Expr>(
    (object, name) => ({ kind: 'member', span, object, name: context.text(name) }),
    context.expr(first),
  );
}

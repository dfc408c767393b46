import type TS from 'typescript';
import { asStatement, opaque, plainString, SYNTAX_ERROR } from '../lowering.js';
import type { Handler, Pattern, Statement } from '../tree.js';
import { bodyOf, type Context } from './context.js';
import { lowerDeclarations, lowerVariables } from './declarations.js';
import { exportOf, lowerImportOrExport } from './modules.js';
import { lowerBinding, lowerTarget } from './patterns.js';

export function lowerStatement(context: Context, node: TS.Statement): Statement[] {
  if (context.ts.isLabeledStatement(node)) return [lowerLabelled(context, node)];
  const single = lowerBranch(context, node) ?? lowerExit(context, node) ?? lowerLoop(context, node);
  if (single) return [single];
  const declarations = lowerDeclarations(context, node);
  return (
    lowerImportOrExport(context, node) ?? [
      ...declarations,
      ...exportOf(context, node, declarations),
    ]
  );
}

function lowerLabelled(context: Context, node: TS.LabeledStatement): Statement {
  const span = context.span(node);
  const { text } = node.label;
  // A `for` loop is the last statement of a block of its own.
  const labelRounds = (statement: Statement): Statement => {
    if (statement.kind === 'block') return { ...statement, body: statement.body.map(labelRounds) };
    if (statement.kind !== 'while' && statement.kind !== 'for-each') return statement;
    const { body } = statement;
    return { ...statement, body: [{ kind: 'block', span, label: `continue ${text}`, body }] };
  };
  const body = context.statement(node.statement).map(labelRounds);
  return { kind: 'block', span, label: `break ${text}`, body };
}

function lowerBranch(context: Context, node: TS.Statement): Statement | undefined {
  const { ts, expr } = context;
  const span = context.span(node);
  if (ts.isExpressionStatement(node))
    return { kind: 'expression', span, value: expr(node.expression) };
  if (ts.isBlock(node)) return { kind: 'block', span, body: bodyOf(context, node) };
  if (ts.isWithStatement(node))
    return { kind: 'block', span, body: bodyOf(context, node.statement) };
  if (ts.isIfStatement(node)) {
    const then = bodyOf(context, node.thenStatement);
    const otherwise = bodyOf(context, node.elseStatement);
    return { kind: 'if', span, test: expr(node.expression), then, otherwise };
  }
  if (ts.isSwitchStatement(node)) {
    const cases = node.caseBlock.clauses.map((clause) => ({
      test: ts.isCaseClause(clause) ? expr(clause.expression) : undefined,
      body: clause.statements.flatMap(context.statement),
    }));
    return { kind: 'switch', span, subject: expr(node.expression), cases };
  }
  if (!ts.isTryStatement(node)) return undefined;
  return {
    kind: 'try',
    span,
    body: bodyOf(context, node.tryBlock),
    handlers: node.catchClause ? [lowerHandler(context, node.catchClause)] : [],
    cleanup: bodyOf(context, node.finallyBlock),
  };
}

function lowerHandler(context: Context, node: TS.CatchClause): Handler {
  const target = node.variableDeclaration && lowerBinding(context, node.variableDeclaration.name);
  return { span: context.span(node), target, body: bodyOf(context, node.block) };
}

function lowerExit(context: Context, node: TS.Statement): Statement | undefined {
  const { ts, expr } = context;
  const span = context.span(node);
  if (ts.isReturnStatement(node)) {
    return { kind: 'return', span, value: node.expression && expr(node.expression) };
  }
  if (ts.isThrowStatement(node)) return { kind: 'throw', span, value: expr(node.expression) };
  if (!ts.isBreakOrContinueStatement(node)) return undefined;
  const kind = ts.isBreakStatement(node) ? 'break' : 'continue';
  return { kind, span, value: node.label && plainString(`${kind} ${node.label.text}`, span) };
}

function lowerLoop(context: Context, node: TS.Statement): Statement | undefined {
  const { ts, expr } = context;
  if (!ts.isIterationStatement(node, false)) return undefined;
  const span = context.span(node);
  const body = bodyOf(context, node.statement);
  if (ts.isWhileStatement(node) || ts.isDoStatement(node)) {
    const testsLast = ts.isDoStatement(node) || undefined;
    return { kind: 'while', span, test: expr(node.expression), testsLast, body };
  }
  if (ts.isForOfStatement(node) || ts.isForInStatement(node)) {
    const target = loopTarget(context, node.initializer);
    const keys = ts.isForInStatement(node);
    return { kind: 'for-each', span, target, over: expr(node.expression), keys, body };
  }
  if (!ts.isForStatement(node)) return undefined;
  const test = node.condition && expr(node.condition);
  const update = node.incrementor && expr(node.incrementor);
  const loop: Statement = { kind: 'while', span, test, update, body };
  return { kind: 'block', span, body: [...loopStart(context, node.initializer), loop] };
}

function loopTarget(context: Context, node: TS.ForInitializer): Pattern {
  if (!context.ts.isVariableDeclarationList(node)) return lowerTarget(context, node);
  return lowerVariables(context, node)[0]?.target ?? opaque(SYNTAX_ERROR, context.span(node));
}

function loopStart(context: Context, node: TS.ForInitializer | undefined): Statement[] {
  if (node === undefined) return [];
  return context.ts.isVariableDeclarationList(node)
    ? lowerVariables(context, node)
    : [asStatement(context.expr(node))];
}

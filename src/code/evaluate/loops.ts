import { computed, listValue, literalValue, memberValue, unknown } from '../make.js';
import { booleanOf, itemsOf, numberOf } from '../read.js';
import { isToolCalls } from '../pending.js';
import { LOOP_VARIABLE, type ExitEvent } from '../trace.js';
import type { ForEachStatement, Statement, WhileStatement } from '../tree.js';
import type { Value } from '../value.js';
import { forEachItem, MAX_UNROLLED, quantify, repeat, viewOf } from './collections.js';
import { evaluate, evaluateTest } from './expressions.js';
import { bindPattern } from './patterns.js';
import type { Run } from './run.js';
import type { Scope } from './scope.js';
import { isWord } from './state.js';
import { surveyOf } from './survey.js';

export const isBreak = ({ kind }: ExitEvent): boolean => kind === 'break';
const isContinue = ({ kind }: ExitEvent): boolean => kind === 'continue';

function executeRound(run: Run, body: readonly Statement[], scope: Scope): void {
  const mark = run.mark();
  run.engine.execute(run, body, scope);
  run.land(mark, isContinue);
}

/** A counter or flag that the body assigns may hold anything by the time a round starts. */
function forgetAssigned(run: Run, loop: ForEachStatement | WhileStatement, scope: Scope): void {
  for (const name of surveyOf(loop).assigned) {
    const variables = scope.holderOf(name)?.variables;
    const slot = variables?.get(name);
    if (
      variables &&
      slot &&
      (slot.value.kind === 'literal' || isWord(slot.value)) &&
      !run.isShared(variables)
    ) {
      run.write(variables, name, {
        ...slot,
        value: unknown(LOOP_VARIABLE, slot.span, [slot.value]),
      });
    }
  }
}

function alwaysLeaves(body: readonly Statement[]): boolean {
  return body.some((statement) =>
    statement.kind === 'if'
      ? alwaysLeaves(statement.then) && alwaysLeaves(statement.otherwise)
      : statement.kind === 'block'
        ? alwaysLeaves(statement.body)
        : ['return', 'throw', 'break'].includes(statement.kind),
  );
}

export function executeForEach(run: Run, loop: ForEachStatement, outer: Scope): void {
  const { target, body, span } = loop;
  let over = evaluate(run, loop.over, outer);
  if (loop.keys) over = listValue(viewOf(run, over, 'keys') ?? itemsOf(computed(span, over)), span);
  const mark = run.mark();
  const visit = (value: Value): void => {
    const scope = outer.block();
    bindPattern(run, target, value, { scope, declares: true, span });
    executeRound(run, body, scope);
  };
  // With no second round, only the first of a model's pending calls is looked at.
  if (isToolCalls(over) && alwaysLeaves(body) && !surveyOf(loop).continues) {
    const first = memberValue(over, literalValue(0, span), span);
    run.fork(quantify('some', over, literalValue(true, span), span), span, () => {
      visit(first);
      return undefined;
    });
  } else {
    forEachItem(run, over, span, (value, item) => {
      if (item.spread) forgetAssigned(run, loop, outer);
      visit(value);
    });
  }
  run.land(mark, isBreak);
}

/** Unrolls `for (let i = 0; i < list.length; i++)` over a known list. */
function walkKnownList(run: Run, { test, update, body }: WhileStatement, outer: Scope): boolean {
  if (
    !update ||
    test?.kind !== 'binary' ||
    test.right.kind !== 'member' ||
    test.right.name !== 'length'
  )
    return false;
  const rounds = numberOf(evaluate(run, test.right, outer));
  if (rounds === undefined || rounds > MAX_UNROLLED || run.exhausted) return false;
  const mark = run.mark();
  for (let round = 0; round < rounds && run.alive; round++) {
    run.fork(evaluateTest(run, test, outer), test.span, () => {
      executeRound(run, body, outer.block());
      return run.alive ? evaluate(run, update, outer) : undefined;
    });
  }
  run.land(mark, isBreak);
  return true;
}

export function executeWhile(run: Run, loop: WhileStatement, outer: Scope): void {
  const { body, update, span } = loop;
  if (walkKnownList(run, loop, outer)) return;
  forgetAssigned(run, loop, outer);
  const written = loop.test && evaluateTest(run, loop.test, outer);
  const isEndless = !written || booleanOf(written) === true;
  if (!isEndless && booleanOf(written) === false && surveyOf(loop).assigned.size === 0) return;
  const test = isEndless ? undefined : booleanOf(written) === undefined ? written : computed(span);
  const mark = run.mark();
  repeat(run, { span, test }, () => {
    executeRound(run, body, outer.block());
    if (update && run.alive) evaluate(run, update, outer);
  });
  // Only a `break` leads on from an endless loop, so what held there holds after it.
  if (isEndless) run.alive = false;
  run.land(mark, isBreak, isEndless);
}

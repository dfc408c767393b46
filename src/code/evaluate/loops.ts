import { negate } from '../logic.js';
import { computed, listValue, literalValue, memberValue, unknown } from '../make.js';
import { isToolCalls } from '../pending.js';
import { booleanOf, itemsOf, numberOf } from '../read.js';
import { labelOf, LOOP_VARIABLE, type ExitEvent } from '../trace.js';
import type { ForEachStatement, Statement, WhileStatement } from '../tree.js';
import type { Value } from '../value.js';
import { forEachItem, MAX_UNROLLED, quantify, repeat, viewOf } from './collections.js';
import { evaluate, evaluateTest } from './expressions.js';
import { bindPattern } from './patterns.js';
import { accountFor } from './carried.js';
import type { Run } from './run.js';
import type { Scope } from './scope.js';
import { isWord } from './state.js';
import { surveyOf } from './survey.js';

export const isBreak = (exit: ExitEvent): boolean => exit.kind === 'break' && !labelOf(exit);
const isContinue = (exit: ExitEvent): boolean => exit.kind === 'continue' && !labelOf(exit);

function executeRound(run: Run, body: readonly Statement[], scope: Scope): void {
  const mark = run.mark();
  run.engine.execute(run, body, scope);
  run.land(mark, isContinue);
}

/** A counter or flag that the body assigns may hold anything by the time a round starts. */
function forgetAssigned(run: Run, loop: ForEachStatement | WhileStatement, scope: Scope): void {
  const { assigned, reads } = surveyOf(loop);
  // One that is only written holds what some round gave it, and the round that is evaluated stands for that one.
  const unread = [...assigned].filter((name) => !reads.get(name));
  for (const name of assigned) {
    const variables = scope.holderOf(name)?.variables;
    const slot = variables?.get(name);
    if (!variables || !slot || run.isShared(variables)) continue;
    if (run.isExact && unread.length === 1 && unread[0] === name) accountFor(slot);
    else if (slot.value.kind === 'literal' || isWord(slot.value)) {
      accountFor(slot);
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
  let over = evaluate(run, loop.over, outer, true);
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
  if (run.alive) run.engine.execute(run, loop.otherwise ?? [], outer);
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

/** One round stands for the last: it starts from anything that earlier ones may leave, and ends with the test false. */
function executeLastRound(run: Run, loop: WhileStatement, outer: Scope): void {
  const { body, update, span } = loop;
  const holds = (): Value =>
    loop.test ? evaluateTest(run, loop.test, outer) : literalValue(true, span);
  const mark = run.mark();
  const first = loop.testsLast ? literalValue(true, span) : holds();
  if (booleanOf(first) !== false) {
    repeat(run, { span, test: first }, () => {
      forgetAssigned(run, loop, outer);
      executeRound(run, body, outer.block());
      if (update && run.alive) evaluate(run, update, outer);
      // A run that goes round again is told by a later round, unless it never stops.
      const mayTurn = booleanOf(first) === true || surveyOf(loop).assigned.size > 0;
      const again = run.alive && mayTurn ? holds() : first;
      if (booleanOf(again) === true) run.alive = false;
      else if (again !== first) run.assume([...run.moment.guards, negate(again)]);
    });
    if (!loop.test || (loop.test.kind === 'literal' && loop.test.value)) run.alive = false;
  }
  if (run.alive) run.engine.execute(run, loop.otherwise ?? [], outer);
  run.land(mark, isBreak, true);
}

export function executeWhile(run: Run, loop: WhileStatement, outer: Scope): void {
  const { body, update, span } = loop;
  if (walkKnownList(run, loop, outer)) return;
  if (run.isExact) return executeLastRound(run, loop, outer);
  forgetAssigned(run, loop, outer);
  const written = loop.test && evaluateTest(run, loop.test, outer);
  const isEndless = !written || booleanOf(written) === true;
  const isSkipped = booleanOf(written) === false && !loop.testsLast;
  if (isSkipped && surveyOf(loop).assigned.size === 0) return;
  const test = isEndless ? undefined : booleanOf(written) === undefined ? written : computed(span);
  const mark = run.mark();
  repeat(run, { span, test }, () => {
    executeRound(run, body, outer.block());
    if (update && run.alive) evaluate(run, update, outer);
  });
  // Only a `break` leads on from an endless loop, so what held there holds after it.
  if (isEndless) run.alive = false;
  else run.engine.execute(run, loop.otherwise ?? [], outer);
  run.land(mark, isBreak, isEndless);
}

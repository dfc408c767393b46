import { disjunction, negate } from '../logic.js';
import { computed, isSame, listValue, nothing, unknown } from '../make.js';
import { originOf } from '../origin.js';
import { booleanOf, itemsOf, numberOf } from '../read.js';
import { AFTER_ERROR, type Attempt, type ExitEvent, type Step } from '../trace.js';
import type {
  Declaration,
  ForEachStatement,
  IfStatement,
  Statement,
  SwitchStatement,
  TryStatement,
  WhileStatement,
} from '../tree.js';
import type { Value } from '../value.js';
import { forEachItem, MAX_UNROLLED, repeat, viewOf } from './collections.js';
import { evaluate, evaluateTest } from './expressions.js';
import { equals } from './operators.js';
import { bindPattern } from './patterns.js';
import type { Run } from './run.js';
import type { Scope } from './scope.js';
import { isWord } from './state.js';
import { surveyOf } from './survey.js';

function isHoisted(statement: Statement, scope: Scope): boolean {
  if (statement.kind === 'import') return scope.language === 'typescript';
  return statement.kind === 'declare' && statement.hoisted === true;
}

export function execute(run: Run, body: readonly Statement[], scope: Scope): void {
  for (const statement of body) if (isHoisted(statement, scope)) executeOne(run, statement, scope);
  for (const statement of body) {
    // A module that would stop here still defines what follows.
    if (!scope.parent && run.moment.guards.length === 0) run.alive = true;
    if (!run.alive) return;
    if (!isHoisted(statement, scope)) executeOne(run, statement, scope);
  }
}

function executeOne(run: Run, statement: Statement, scope: Scope): void {
  const { span } = statement;
  const block = (body: readonly Statement[]) => (): undefined =>
    void execute(run, body, scope.block());
  switch (statement.kind) {
    case 'import':
      return run.engine.modules.bindImport(statement, scope);
    case 'export':
      return;
    case 'declare':
      return declare(run, statement, scope);
    case 'expression':
      return void evaluate(run, statement.value, scope);
    case 'if': {
      const written = evaluateTest(run, statement.test, scope);
      const test = isSettingCheck(run, statement, written, scope) ? computed(span) : written;
      if (run.alive) run.fork(test, span, block(statement.then), block(statement.otherwise));
      return;
    }
    case 'switch':
      return executeSwitch(run, statement, scope);
    case 'for-each':
      return executeForEach(run, statement, scope);
    case 'while':
      return executeWhile(run, statement, scope);
    case 'try':
      return executeTry(run, statement, scope);
    case 'block':
      return block(statement.body)();
    case 'outer':
      scope.outerNames = new Set([...(scope.outerNames ?? []), ...statement.names]);
      return;
    default:
      return run.exit(
        statement.kind,
        statement.value ? evaluate(run, statement.value, scope) : nothing(span),
        span,
      );
  }
}

/** `if (!API_KEY) throw`, with a placeholder for the key. Whoever runs the code will have filled it in. */
function isSettingCheck(
  run: Run,
  { test, then }: IfStatement,
  outcome: Value,
  scope: Scope,
): boolean {
  const last = then.at(-1);
  if (booleanOf(outcome) !== true || !last || run.moment.attempts.length > 0) return false;
  const stops =
    last.kind === 'throw' || (last.kind === 'expression' && surveyOf(last).mentioned.has('exit'));
  const isOnConstants = [...surveyOf(test).mentioned].every((name) => !scope.holderOf(name)?.frame);
  return (stops && run.mode !== 'summary') || (isOnConstants && (stops || last.kind === 'return'));
}

function declare(run: Run, { target, value: expr, span }: Declaration, scope: Scope): void {
  if (!expr && scope.language === 'python') return;
  const value = expr ? evaluate(run, expr, scope) : nothing(span);
  bindPattern(run, target, value, { scope, declares: scope.language !== 'python', span });
}

const isBreak = ({ kind }: ExitEvent): boolean => kind === 'break';
const isContinue = ({ kind }: ExitEvent): boolean => kind === 'continue';

function executeSwitch(run: Run, { subject, cases, span }: SwitchStatement, outer: Scope): void {
  const value = evaluate(run, subject, outer);
  const runFrom = (start: number): undefined => {
    const scope = outer.block();
    for (let index = start; index >= 0 && index < cases.length && run.alive; index++) {
      execute(run, cases[index]?.body ?? [], scope);
    }
  };
  const tryFrom = (start: number): undefined => {
    if (start >= cases.length) return runFrom(cases.findIndex(({ test }) => !test));
    let end = start;
    while (cases[end]?.body.length === 0 && end + 1 < cases.length) end++;
    const tests = cases
      .slice(start, end + 1)
      .flatMap(({ test }) => (test ? [equals(value, evaluate(run, test, outer), test.span)] : []));
    run.fork(
      disjunction(tests, span),
      span,
      () => runFrom(end),
      () => tryFrom(end + 1),
    );
  };
  const mark = run.mark();
  tryFrom(0);
  run.land(mark, isBreak);
}

function executeRound(run: Run, body: readonly Statement[], scope: Scope): void {
  const mark = run.mark();
  execute(run, body, scope);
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

/** The reason of a value that stands for a counter or flag in any round of its loop. */
export const LOOP_VARIABLE = 'it changes in a loop';

function executeForEach(run: Run, loop: ForEachStatement, outer: Scope): void {
  const { target, body, span } = loop;
  let over = evaluate(run, loop.over, outer);
  if (loop.keys) over = listValue(viewOf(run, over, 'keys') ?? itemsOf(computed(span, over)), span);
  const mark = run.mark();
  forEachItem(run, over, span, (value, item) => {
    const scope = outer.block();
    if (item.spread) forgetAssigned(run, loop, outer);
    bindPattern(run, target, value, { scope, declares: true, span });
    executeRound(run, body, scope);
  });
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

function executeWhile(run: Run, loop: WhileStatement, outer: Scope): void {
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

function catches(type: Value | undefined, thrown: Value): boolean {
  if (!type) return true;
  if (type.kind === 'list') return type.items.some((item) => catches(item.value, thrown));
  if (type.kind === 'external' && /^(Base)?Exception$/.test(type.path.join('.'))) return true;
  return thrown.kind === 'record'
    ? thrown.instanceOf === type
    : isSame(originOf(thrown).root, type);
}

function executeTry(run: Run, statement: TryStatement, outer: Scope): void {
  const { body, handlers, cleanup } = statement;
  if (handlers.length === 0) execute(run, body, outer.block());
  else attempt(run, statement, outer);
  if (cleanup.length === 0) return;
  const { alive } = run;
  run.alive = true;
  execute(run, cleanup, outer.block());
  run.alive &&= alive;
}

function attempt(run: Run, { body, handlers, span }: TryStatement, outer: Scope): void {
  const caught = handlers.map((handler) => ({
    span: handler.span,
    type: handler.type && evaluate(run, handler.type, outer),
    body: [] as Step[],
  }));
  const trace: Step[] = [];
  const step: Attempt = { kind: 'attempt', span, body: trace, handlers: caught };
  const [mark, before] = [run.mark(), run.events.length];
  const tried = run.arm([], () => {
    run.inside(trace, { attempts: [...run.moment.attempts, step] }, () =>
      execute(run, body, outer.block()),
    );
  });
  run.take(
    mark,
    ({ kind, value }) => kind === 'throw' && caught.some(({ type }) => catches(type, value)),
  );
  const mayFail = run.events.slice(before).some(({ kind }) => kind === 'call' || kind === 'throw');
  const failure = unknown(AFTER_ERROR, span);
  const handle = (index: number): undefined => {
    const handler = handlers[index];
    const steps = caught[index]?.body;
    if (!handler || !steps) return;
    const work = (): undefined => {
      const scope = outer.block();
      if (handler.target)
        bindPattern(run, handler.target, computed(handler.span), { scope, declares: true, span });
      run.inside(steps, {}, () => execute(run, handler.body, scope));
    };
    if (index === handlers.length - 1) work();
    else run.fork(computed(handler.span), handler.span, work, () => handle(index + 1));
  };
  const failed = run.arm([failure], () => (mayFail ? handle(0) : undefined));
  if (trace.length > 0) run.trace.push(step);
  if (mayFail) return run.join(negate(failure), tried, failed);
  run.join(negate(failure), { ...tried, alive: true }, { ...failed, alive: false });
  run.alive = tried.alive;
}

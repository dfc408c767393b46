import type { Span } from '../../model/span.js';
import { MultiMap } from '../../util/multi-map.js';
import { disjunction, negate, testEach } from '../logic.js';
import { computed, isSame, literalValue, union, unknown } from '../make.js';
import { optionsOf } from '../read.js';
import { AFTER_ERROR, labelOf, type Attempt, type Step } from '../trace.js';
import type { Statement, TryStatement } from '../tree.js';
import type { Value } from '../value.js';
import { catching } from './catching.js';
import { lineageOf } from './lineage.js';
import { bindPattern } from './patterns.js';
import { type Run, takenSince } from './run.js';
import type { Scope } from './scope.js';

/** These do not descend from `Exception`. */
const BEYOND_EXCEPTION =
  /^(BaseException|CancelledError|GeneratorExit|KeyboardInterrupt|SystemExit)$/;

function classOf(error: Value): Value | undefined {
  return error.kind === 'record' ? error.instanceOf : error.kind === 'call' ? error.callee : error;
}

function isException(error: Value): boolean {
  const made = classOf(error);
  const bases = made?.kind === 'class' ? lineageOf(made).flatMap((one) => one.bases) : [made];
  return bases.some(
    (base) =>
      base?.kind !== 'class' &&
      (base?.kind !== 'external' || !BEYOND_EXCEPTION.test(base.path.at(-1) ?? '')),
  );
}

/** The condition that a handler of this type takes the error. */
function catches(type: Value | undefined, thrown: Value, span: Span): Value {
  const name = type?.kind === 'external' ? type.path.join('.') : undefined;
  if (!type || name === 'BaseException') return literalValue(true, span);
  if (name === 'Exception')
    return testEach(thrown, (error) => literalValue(isException(error), span));
  if (type.kind === 'list')
    return disjunction(
      type.items.map((item) => catches(item.value, thrown, span)),
      span,
    );
  const perhaps = computed(span);
  return testEach(thrown, (error) => {
    const made = classOf(error);
    if (made?.kind === 'class') {
      const lineage = lineageOf(made);
      const bases = [...lineage, ...lineage.flatMap((one) => one.bases)];
      return literalValue(
        bases.some((base) => isSame(base, type)),
        span,
      );
    }
    if (made?.kind !== 'external') return perhaps;
    if (isSame(made, type)) return literalValue(true, span);
    // A library's classes may descend from each other, and few of the built-in ones do.
    const isFamily =
      type.kind === 'external' &&
      (made.module !== '' || /^(OS|IO|Lookup|Arithmetic)Error$/.test(type.path.join()));
    return isFamily ? perhaps : literalValue(false, span);
  });
}

/** A handler, with its type evaluated. */
export interface Catcher {
  readonly span: Span;
  readonly type?: Value;
  readonly handle: (error: Value) => void;
}

/** Runs `body` under the handlers, and gives the condition that it threw. */
export function attempt(
  run: Run,
  span: Span,
  body: () => void,
  catchers: readonly Catcher[],
): Value | undefined {
  const trace: Step[] = [];
  const handlers = catchers.map(({ span: at, type }) => ({ span: at, type, body: [] as Step[] }));
  const step: Attempt = { kind: 'attempt', span, body: trace, handlers };
  const before = run.events.length;
  const handleFrom = (index: number, error: Value): undefined => {
    const [catcher, steps] = [catchers[index], handlers[index]?.body];
    if (!catcher || !steps) return void run.exit('throw', error, span);
    const isLast =
      !run.isExact &&
      index === catchers.length - 1 &&
      optionsOf(error).some(({ kind }) => kind === 'unknown');
    run.fork(
      isLast ? literalValue(true, span) : catches(catcher.type, error, catcher.span),
      catcher.span,
      () => void run.inside(steps, {}, () => catcher.handle(error)),
      () => handleFrom(index + 1, error),
    );
  };
  const outer = run.trace;
  const { failed } = catching(
    run,
    span,
    () => {
      run.inside(trace, { attempts: [...run.moment.attempts, step] }, body);
      if (trace.length > 0) outer.push(step);
      return undefined;
    },
    (error) => handleFrom(0, error),
    () =>
      !run.isExact && run.events.slice(before).some(({ kind }) => kind === 'call')
        ? unknown(AFTER_ERROR, span)
        : undefined,
  );
  return failed;
}

export function executeTry(run: Run, statement: TryStatement, outer: Scope): void {
  const { body, handlers, otherwise = [], cleanup, span } = statement;
  const block = (statements: readonly Statement[]) => (): undefined =>
    void run.engine.execute(run, statements, outer.block());
  const catchers = handlers.map((handler): Catcher => ({
    span: handler.span,
    type: handler.type && run.engine.evaluate(run, handler.type, outer),
    handle(error) {
      const scope = outer.block();
      const value = run.isExact ? error : computed(handler.span);
      if (handler.target) bindPattern(run, handler.target, value, { scope, declares: true, span });
      run.engine.execute(run, handler.body, scope);
    },
  }));
  const guarded = (): undefined => {
    if (catchers.length === 0) return block(body)();
    const failed = attempt(run, span, block(body), catchers);
    if (run.alive && otherwise.length > 0)
      run.fork(failed ? negate(failed) : literalValue(true, span), span, block(otherwise));
  };
  if (cleanup.length === 0) guarded();
  else withCleanup(run, span, guarded, block(cleanup));
}

/** Runs `cleanup` however `work` ends, and then lets each of its exits go on. */
function withCleanup(run: Run, span: Span, work: () => void, cleanup: () => void): void {
  const mark = run.mark();
  if (!run.isExact) {
    // The exits stay where they are written, which is where a workflow's edges leave from.
    work();
    const { alive, moment } = run;
    run.alive = true;
    run.assume(mark.guards);
    cleanup();
    run.assume([...new Set([...moment.guards, ...run.moment.guards])]);
    run.alive &&= alive;
    return;
  }
  run.within('function', () => run.within('catcher', work));
  const goesOn = run.alive;
  const exits = MultiMap.groupBy(
    run.land(mark, () => true),
    (exit) => labelOf(exit) ?? exit.kind,
  );
  cleanup();
  let left = exits.size;
  for (const events of exits.values()) {
    const kind = events[0]?.kind ?? 'return';
    const options = events.map((event) => ({
      value: event.value,
      when: [takenSince(mark, event)],
    }));
    const taken =
      --left === 0 && !goesOn
        ? literalValue(true, span)
        : disjunction(
            options.flatMap(({ when }) => when),
            span,
          );
    run.fork(taken, span, () => void run.exit(kind, union(options, span), span));
  }
}

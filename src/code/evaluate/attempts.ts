import { negate } from '../logic.js';
import { computed, isSame, unknown } from '../make.js';
import { originOf } from '../origin.js';
import { AFTER_ERROR, type Attempt, type Step } from '../trace.js';
import type { TryStatement } from '../tree.js';
import type { Value } from '../value.js';
import { evaluate } from './expressions.js';
import { bindPattern } from './patterns.js';
import type { Run } from './run.js';
import type { Scope } from './scope.js';

function catches(type: Value | undefined, thrown: Value): boolean {
  if (!type) return true;
  if (type.kind === 'list') return type.items.some((item) => catches(item.value, thrown));
  if (type.kind === 'external' && /^(Base)?Exception$/.test(type.path.join('.'))) return true;
  return thrown.kind === 'record'
    ? thrown.instanceOf === type
    : isSame(originOf(thrown).root, type);
}

export function executeTry(run: Run, statement: TryStatement, outer: Scope): void {
  const { body, handlers, cleanup } = statement;
  const before = run.moment.guards;
  if (handlers.length === 0) run.engine.execute(run, body, outer.block());
  else attempt(run, statement, outer);
  if (cleanup.length === 0) return;
  const { alive, moment } = run;
  run.alive = true;
  // The cleanup also follows the early exits, so what they ruled out holds only after it.
  run.assume(before);
  run.engine.execute(run, cleanup, outer.block());
  run.assume([...new Set([...moment.guards, ...run.moment.guards])]);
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
      run.engine.execute(run, body, outer.block()),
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
      run.inside(steps, {}, () => run.engine.execute(run, handler.body, scope));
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

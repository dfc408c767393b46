// Python's `with`.
import type { Span } from '../../model/span.js';
import { conditionOf, negate } from '../logic.js';
import { listValue, literalValue, positional } from '../make.js';
import { isCallOf } from '../origin.js';
import { slotOf } from '../read.js';
import type { ExitEvent } from '../trace.js';
import type { WithStatement } from '../tree.js';
import type { Value } from '../value.js';
import { attempt } from './attempts.js';
import { invokeMethod } from './calls.js';
import { generators, type Manager } from './functions.js';
import { bindPattern } from './patterns.js';
import { type Run, takenSince } from './run.js';
import type { Scope } from './scope.js';

export function executeWith(
  run: Run,
  { manager, target, body, span }: WithStatement,
  scope: Scope,
): void {
  const site = { span, language: scope.language };
  const block = (value: Value): void => {
    if (target) bindPattern(run, target, value, { scope, declares: false, span });
    run.engine.execute(run, body, scope);
  };
  const value = run.engine.evaluate(run, manager, scope);
  const managed = generators.get(value);
  const method = (...names: string[]): string | undefined =>
    names.find((name) => slotOf(value, name)?.value.kind === 'function');
  const call = (name: string, ...args: Value[]): Value =>
    invokeMethod(run, value, name, positional(span, ...args), { ...site, awaited: true });
  const [opening, closing] = [method('__enter__', '__aenter__'), method('__exit__', '__aexit__')];
  if (managed) throughGenerator(run, span, managed, block);
  else if (isCallOf(value, ['contextlib'], 'suppress')) {
    const type = listValue([...value.args], span);
    attempt(run, span, () => block(value), [{ span, type, handle: () => undefined }]);
  } else if (run.isExact && opening !== undefined && closing !== undefined) {
    const given = call(opening);
    const handle = (error: Value): void => {
      const swallows = conditionOf(call(closing, error, error, error), 'python');
      run.fork(negate(swallows), span, () => void run.exit('throw', error, span));
    };
    const failed = attempt(run, span, () => block(given), [{ span, handle }]);
    const none = literalValue(null, span);
    if (run.alive)
      run.fork(failed ? negate(failed) : literalValue(true, span), span, () =>
        call(closing, none, none, none),
      );
  } else block(value);
}

/** The block runs at the manager's `yield`. What leaves it other than by an error goes on after the manager has finished. */
function throughGenerator(
  run: Run,
  span: Span,
  manage: Manager,
  block: (value: Value) => void,
): void {
  const exits: { event: ExitEvent; when: Value }[] = [];
  const outer = run.mark();
  const { helpers } = run.moment;
  manage((value) => {
    const mark = run.mark();
    run.inside(run.trace, { helpers }, () => run.within('function', () => block(value)));
    for (const event of run.land(mark, ({ kind }) => kind !== 'throw'))
      exits.push({ event, when: takenSince(outer, event) });
  });
  for (const { event, when } of exits)
    run.fork(when, span, () => void run.exit(event.kind, event.value, event.span));
}

// Python's task queues. Queueing a function of the project runs it, in a worker.
import { computed, positional } from '../../make.js';
import { originOf } from '../../origin.js';
import { argumentOf, booleanOf } from '../../read.js';
import type { Arguments, CallValue, Value } from '../../value.js';
import { undecorated } from '../functions.js';
import { table, type Invocation } from './builtin.js';

const QUEUES = new Set([
  'celery',
  'django',
  'django_rq',
  'dramatiq',
  'procrastinate',
  'rq',
  'taskiq',
]);

const asGiven = (call: Invocation): Arguments => call;

/** `apply_async(args, kwargs)`. */
function packed({ values, keywords, span }: Invocation): Arguments {
  const list = values[0] ?? keywords.fields.get('args')?.value;
  const named = values[1] ?? keywords.fields.get('kwargs')?.value;
  const { keywords: none } = positional(span);
  return {
    args: list?.kind === 'list' ? list.items : list ? [{ value: list, span, spread: true }] : [],
    keywords:
      named?.kind === 'record' ? named : { ...none, rest: named ? [{ value: named, span }] : [] },
  };
}

const QUEUEING = table<(call: Invocation) => Arguments>({
  'delay delay_on_commit defer defer_async enqueue aenqueue kiq send': asGiven,
  'apply_async apply_async_on_commit send_with_options': packed,
});

export function callTaskMethod(task: Value, name: string, call: Invocation): Value | undefined {
  const argumentsOf = QUEUEING.get(name);
  if (!argumentsOf || task.kind !== 'call' || !task.decorates) return undefined;
  const fn = undecorated(task);
  const isQueue = QUEUES.has(originOf(task).module ?? '') || /^(?:delay|apply_async)/.test(name);
  if (fn.kind !== 'function' || !isQueue) return undefined;
  const { run, span, language } = call;
  const { args, keywords } = argumentsOf(call);
  const self = isBound(task) ? positional(span, computed(span)).args : [];
  // The caller does not wait, so nothing that the task returns or throws can stop it.
  const mark = run.mark();
  run.fork(computed(span), span, () => {
    run.engine.invoke(run, fn, { args: [...self, ...args], keywords }, { span, language });
    run.land(mark, () => true);
    return undefined;
  });
  run.assume(mark.guards);
  return computed(span);
}

/** `@app.task(bind=True)` passes the task itself first. */
function isBound({ callee }: CallValue): boolean {
  return callee.kind === 'call' && booleanOf(argumentOf(callee, undefined, 'bind')) === true;
}

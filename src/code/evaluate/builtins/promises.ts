import type { Span } from '../../../model/span.js';
import { dependsOn } from '../../flow.js';
import { conjunction, disjunction, negate } from '../../logic.js';
import {
  anyOfValues,
  computed,
  listValue,
  nothing,
  recordValue,
  slotFor,
  stringValue,
  union,
  unknown,
} from '../../make.js';
import { originOf } from '../../origin.js';
import { booleanOf, fieldOf } from '../../read.js';
import { SETTLED_ELSEWHERE, type Event } from '../../trace.js';
import type { FunctionValue, Option, Value } from '../../value.js';
import { anyElementOf, iterated, manyLike } from '../collections.js';
import { chain, defer, resolved, settle } from '../promises.js';
import { surveyOf } from '../survey.js';
import {
  callBack,
  firstArgument,
  table,
  type Builtin,
  type Invocation,
  type Method,
} from './builtin.js';
import { forwardFrom } from './functions.js';

/** Each item, awaited. All are started first. `onError` takes the place of throwing. */
function settleAll(
  { run, span }: Invocation,
  list: Value,
  wrap: (value: Value) => Value,
  onError?: (error: Value) => Value,
): Value {
  const items = iterated(run, list);
  const started = items.map((item) => (item.spread ? anyElementOf(item.value) : item.value));
  for (const one of started) resolved(one);
  return defer(run, span, () =>
    listValue(
      items.map((item, index) => {
        const one = started[index] ?? item.value;
        const value = settle(run, onError ? chain(run, one, span, wrap, onError) : one, span);
        return item.spread
          ? value === one
            ? item
            : manyLike(value, item.value, span)
          : { ...item, value };
      }),
      span,
    ),
  );
}

function outcome(status: string, field: string, span: Span): (value: Value) => Value {
  return (value) =>
    recordValue(span, [
      ['status', slotFor(stringValue(status, span))],
      [field, slotFor(value)],
    ]);
}

const asIs = (value: Value): Value => value;

/** `new Promise((resolve, reject) => ...)` comes to whatever its functions are first given. */
const construct: Builtin = (call) => {
  const {
    run,
    span,
    values: [executor],
  } = call;
  if (executor?.kind !== 'function') return undefined;
  return defer(run, span, () => {
    const mark = run.mark();
    const settlers = ['resolve', 'reject'].map((name): Value => ({
      kind: 'external',
      module: '',
      path: ['Promise', name, 'later'],
      language: 'typescript',
      span,
    }));
    const any = (options: Option[]): Value =>
      disjunction(
        options.map(({ when }) => conjunction(when, span)),
        span,
      );
    const [values, errors]: [Option[], Option[]] = [[], []];
    for (const [index, settler] of settlers.entries())
      settlements.set(settler, (value) => {
        const when = run.moment.guards.slice(mark.guards.length);
        if (index === 0) values.push({ value, when });
        // It is too late to reject what has been resolved.
        else errors.push({ value, when: when.length > 0 ? [...when, negate(any(values))] : when });
      });
    const before = run.events.length;
    callBack(call, executor, ...settlers);
    const isKept = keepsResolve(executor, run.events.slice(before));
    if (isKept) values.push({ value: unknown(SETTLED_ELSEWHERE, span), when: [computed(span)] });
    if (!run.isExact)
      return values.length > 0
        ? anyOfValues(
            values.map(({ value }) => value),
            span,
          )
        : computed(span);
    const isOpen = values.length === 0;
    // Without a call of `resolve` it throws or never goes on.
    const stops = isOpen
      ? any(errors)
      : disjunction(
          [
            ...(isKept ? [] : [negate(any(values))]),
            ...errors.filter(({ when }) => when.length > 0).map((one) => any([one])),
          ],
          span,
        );
    run.fork(stops, span, () => void run.exit('throw', computed(span), span));
    return isOpen ? unknown(SETTLED_ELSEWHERE, span) : union(values, span);
  });
};

/** Whether the executor stores its `resolve`, or a function that calls it, where other code can find it. */
function keepsResolve({ node }: FunctionValue, events: readonly Event[]): boolean {
  const target = node.parameters[0]?.target;
  if (target?.kind !== 'name') return false;
  const settles = (value: Value): boolean =>
    settlements.has(value) ||
    (value.kind === 'function' && surveyOf(value.node).mentioned.has(target.name));
  return events.some((event) => event.kind === 'write' && dependsOn(event.value, settles));
}

/** What calling a `resolve` or a `reject` does. */
export const settlements = new WeakMap<Value, (value: Value) => void>();

export const PROMISE_FUNCTIONS = table<Builtin>({
  Promise: construct,
  'Promise.resolve': ({ run, values: [value], span }) =>
    defer(run, span, () => value ?? nothing(span)),
  'Promise.reject': ({ run, values: [error], span }) =>
    defer(run, span, () => (run.exit('throw', error ?? nothing(span), span), nothing(span))),
  'Promise.all': (call) => call.values[0] && settleAll(call, call.values[0], asIs),
  'Promise.allSettled': (call) =>
    call.values[0] &&
    settleAll(
      call,
      call.values[0],
      outcome('fulfilled', 'value', call.span),
      outcome('rejected', 'reason', call.span),
    ),
  'Promise.race Promise.any': ({ run, values: [list], span }) => {
    const rivals = list ? iterated(run, list).map(({ value }) => value) : [];
    return defer(run, span, () => anyOfValues(rivals, span));
  },
  'asyncio.gather': (call) => {
    const keeps = booleanOf(fieldOf(call.keywords, 'return_exceptions'));
    return settleAll(call, listValue([...call.args], call.span), asIs, keeps ? asIs : undefined);
  },
  'asyncio.run': ({ run, values: [work], span }) => work && settle(run, work, span),
  'asyncio.wait_for asyncio.shield': firstArgument,
  'asyncio.create_task asyncio.ensure_future': ({ values: [work] }) =>
    work && (resolved(work), work),
});

function isCallback(value: Value | undefined): value is Value {
  return value?.kind === 'function' || value?.kind === 'external';
}

/** A framework's own `then` builds something, and must stay a call. */
function onPromise(method: Method<Value>): Method<Value> {
  return (value, call) =>
    call.language === 'typescript' &&
    call.values.some(isCallback) &&
    !(call.run.engine.isFramework(originOf(value).root) && call.values[0]?.kind !== 'function')
      ? method(value, call)
      : undefined;
}

function callerOf(call: Invocation, fn: Value | undefined): ((value: Value) => Value) | undefined {
  return isCallback(fn) ? (value) => callBack(call, fn, value) : undefined;
}

export const PROMISE_METHODS = table<Method<Value>>({
  then: onPromise((value, call) =>
    chain(
      call.run,
      value,
      call.span,
      callerOf(call, call.values[0]),
      callerOf(call, call.values[1]),
    ),
  ),
  catch: onPromise((value, call) =>
    chain(call.run, value, call.span, undefined, callerOf(call, call.values[0])),
  ),
  finally: onPromise((value, call) => (callBack(call, call.values[0]), value)),
  'enter_context enter_async_context': (_stack, { values }) => values[0],
  run_in_executor: (_loop, call) => forwardFrom(1)(call),
  run_until_complete: (_loop, { run, values: [work], span }) => work && settle(run, work, span),
});

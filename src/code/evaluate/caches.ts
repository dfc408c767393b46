// Values that look fresh and are not: cached results, singletons, and Python's default arguments.
import type { Span } from '../../model/span.js';
import { getOrCreate } from '../../util/maps.js';
import { dependsOn, pathOf, sourcesOf } from '../flow.js';
import { nothing, unfollowed } from '../make.js';
import { originOf } from '../origin.js';
import type { Expr } from '../tree.js';
import type { CallValue, FunctionValue, ListValue, RecordValue, Value } from '../value.js';
import { asModule, birthOf, noteKept, tick } from './cells.js';
import { Run } from './run.js';
import { cellOf } from './state.js';
import { surveyOf } from './survey.js';

const CACHES = /^(?:(?:a?lru_|ttl_|unstable_)?cache|cached|cachedmethod|memoizee?|p-memoize)$/;

export function isCache(wrapper: CallValue): boolean {
  const { module = '', path } = originOf(wrapper);
  return [module, ...path].some((name) => CACHES.test(name));
}

/** The one object that each cache without a key gives. */
const kept = new WeakMap<object, Value>();

function isContainer(value: Value): value is RecordValue | ListValue {
  return value.kind === 'record' || value.kind === 'list';
}

/** What was made `since` then, and is part of the value, lasts from now on. */
export function keep(run: Run, cache: object | undefined, value: Value, since: number): void {
  for (const part of sourcesOf(value, ({ kind }) => kind === 'call').filter(isContainer))
    if (birthOf(cellOf(part).holder) > since) noteKept(cellOf(part).holder);
  if (cache && run.mode !== 'summary') kept.set(cache, value);
}

/** If no caller in view has filled the cache, it is filled as if before the program starts. */
export function keptFor(run: Run, cache: object, make: (run: Run) => Value): Value {
  return getOrCreate(kept, cache, () =>
    asModule(() => {
      const once = new Run(run.engine, 'summary', run.span);
      return once.perform(() => make(once)).result;
    }),
  );
}

const isState = ({ kind }: Value): boolean => kind === 'state';

/** Whether an earlier call may have given something else. */
function mayBeStale(value: Value): boolean {
  if (isContainer(value))
    return value.kind === 'list'
      ? value.items.length === 0
      : !value.instanceOf && value.fields.size === 0;
  const { root } = pathOf(value);
  return ['union', 'operation', 'parameter'].includes(root.kind) || dependsOn(value, isState);
}

/** Calls a function through a cache, which is given only if the call has no arguments to tell results apart by. */
export function callCached(
  run: Run,
  cache: object | undefined,
  span: Span,
  work: (run: Run) => Value,
): Value {
  if (!run.isExact) {
    const since = tick();
    const value = work(run);
    keep(run, cache, value, since);
    return value;
  }
  const earlier = (): Value =>
    unfollowed('this may be a cached result, and what it was is not followed', span);
  let fresh: Value = nothing(span);
  const miss = (): Value => {
    fresh = work(run);
    if (cache && isContainer(fresh)) fresh = keptFor(run, cache, work);
    return fresh;
  };
  const hit = (): Value =>
    (cache && isContainer(fresh)) || !mayBeStale(fresh) ? fresh : earlier();
  return run.fork(earlier(), span, miss, hit) ?? fresh;
}

/** Python makes a default once, so every call shares one that can be changed. */
export function sharedDefault(fn: FunctionValue, fallback: Expr): Value | undefined {
  if (fn.language !== 'python' || !['list', 'record', 'call'].includes(fallback.kind))
    return undefined;
  const makesData = (name: string): boolean =>
    ['set', 'list', 'dict', 'defaultdict'].includes(name) ||
    fn.scope.holderOf(name)?.variables.get(name)?.value.kind === 'class';
  if (![...surveyOf(fallback).called].every(makesData)) return undefined;
  const value = asModule(() => fn.evaluate(fallback));
  if (isContainer(value)) noteKept(cellOf(value).holder);
  return value;
}

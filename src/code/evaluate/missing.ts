// The errors that come of reading something that is not there. Only an exact run follows them.
import type { Span } from '../../model/span.js';
import { getOrCreate } from '../../util/maps.js';
import { pathOf } from '../flow.js';
import { negate, testEach } from '../logic.js';
import { literalValue } from '../make.js';
import { originOf } from '../origin.js';
import { isNothing, presentOptionsOf, slotOf } from '../read.js';
import type { Expr } from '../tree.js';
import type { Value } from '../value.js';
import { contains } from './operators.js';
import type { Run } from './run.js';
import type { Scope } from './scope.js';
import { isCode } from './state.js';

function throwIf(run: Run, test: Value, name: string, { language }: Scope, span: Span): void {
  const error: Value = { kind: 'external', module: '', path: [name], language, span };
  run.fork(test, span, () => void run.exit('throw', error, span));
}

function isOptional(expr: Expr): boolean {
  if (expr.kind === 'call') return isOptional(expr.callee);
  return (
    (expr.kind === 'member' || expr.kind === 'index') &&
    (expr.optional === true || isOptional(expr.object))
  );
}

/** What a lookup gives, an entry of a table, and a variable that calls assign. */
function mayBeMissing(run: Run, value: Value): boolean {
  if (value.kind === 'call')
    return (
      value.within === run && !value.construct && !run.engine.isFramework(originOf(value).root)
    );
  if (value.kind === 'member')
    return value.key !== undefined && pathOf(value).root.kind !== 'parameter';
  return value.kind === 'state' && !presentOptionsOf(value.initial).some(isCode);
}

/** One test for each value, so that a second reading of it is known to pass. */
const tests = new WeakMap<Value, Value>();

/** Throws where the object of `object.name` or `object[key]` is null. */
export function requireObject(run: Run, access: Expr, object: Value, scope: Scope): void {
  if (!run.isExact || isOptional(access)) return;
  const { span } = access;
  const test = getOrCreate(tests, object, () =>
    testEach(object, (option) =>
      mayBeMissing(run, option)
        ? { kind: 'operation', operator: 'missing', operands: [option], span }
        : literalValue(object.kind === 'union' && isNothing(option), span),
    ),
  );
  throwIf(run, test, scope.language === 'python' ? 'AttributeError' : 'TypeError', scope, span);
}

/** Python throws where an instance has not yet been given the attribute. */
export function requireAttribute(
  run: Run,
  object: Value,
  name: string,
  value: Value,
  scope: Scope,
): void {
  const isUnset =
    object.kind === 'record' &&
    !object.base &&
    !slotOf(object, name) &&
    !slotOf(object.instanceOf, name);
  if (!run.isExact || scope.language !== 'python' || value.kind !== 'state' || !isUnset) return;
  const { span } = value;
  throwIf(
    run,
    { kind: 'operation', operator: 'missing', operands: [value], strict: true, span },
    'AttributeError',
    scope,
    span,
  );
}

/** Python throws where a key is missing, and code may test for one by catching that. */
export function requireKey(
  run: Run,
  container: Value,
  key: Value,
  value: Value,
  scope: Scope,
): void {
  if (!run.isExact || scope.language !== 'python' || pathOf(value).root.kind !== 'state') return;
  const isKey =
    container.kind === 'record'
      ? !container.fallback
      : key.kind === 'string' || (run.moment.attempts.length > 0 && key.kind !== 'literal');
  if (!isKey) return;
  const { span } = value;
  const lacks = negate(contains(run, container, key, span));
  const isUncaught = run.moment.attempts.length === 0 && lacks.kind !== 'literal';
  const test: Value = isUncaught
    ? { kind: 'operation', operator: 'missing', operands: [value, lacks], span }
    : lacks;
  throwIf(run, test, 'KeyError', scope, span);
}

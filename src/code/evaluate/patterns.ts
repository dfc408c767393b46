import type { Span } from '../../model/span.js';
import {
  computed,
  keyOf,
  listValue,
  literalValue,
  nothing,
  positional,
  recordValue,
  union,
} from '../make.js';
import { booleanOf, stringOf } from '../read.js';
import type { Expr, ListPattern, NameExpr, Pattern, RecordPattern, SliceExpr } from '../tree.js';
import type { Value } from '../value.js';
import { iterated, omitFromRest, spreadInto } from './collections.js';
import { callSpecial } from './implicit.js';
import { byKey, readMember } from './members.js';
import { equals } from './operators.js';
import type { Run } from './run.js';
import type { Scope } from './scope.js';
import { noteWrite, stateValue } from './state.js';
import { christen, writeMember } from './writes.js';

export interface Binding {
  readonly scope: Scope;
  /** It makes new variables, and does not assign old ones. */
  readonly declares: boolean;
  readonly span: Span;
}

export function bindPattern(run: Run, target: Pattern, value: Value, binding: Binding): void {
  const { scope, span } = binding;
  const evaluate = (expr: Expr): Value => run.engine.evaluate(run, expr, scope);
  switch (target.kind) {
    case 'name':
      return bindName(run, target, value, binding);
    case 'member':
      return writeMember(
        run,
        evaluate(target.object),
        { name: target.name, span: target.span },
        { value, span },
      );
    case 'index': {
      const [object, key] = [evaluate(target.object), evaluate(target.index)];
      if (callSpecial(run, object, '__setitem__', span, key, value)) return;
      return writeMember(run, object, byKey(key, target.span), { value, span });
    }
    case 'list-pattern':
      return bindItems(run, target, value, binding);
    case 'record-pattern':
      return bindFields(run, target, value, binding);
    case 'opaque':
      if (target.parts[0]?.kind === 'slice') assignSlice(run, target.parts[0], value, scope);
  }
}

/** Python's `list[a:b] = items`. */
export function assignSlice(
  run: Run,
  { object, span }: SliceExpr,
  items: Value,
  scope: Scope,
): void {
  const list = run.engine.evaluate(run, object, scope);
  const { args, keywords } = positional(span, computed(span), computed(span));
  const given = { args: [...args, ...iterated(run, items)], keywords };
  if (run.isExact || list.kind === 'list')
    run.engine.invokeMethod(run, list, 'splice', given, { span, language: scope.language });
}

function bindName(run: Run, { name, span }: NameExpr, value: Value, binding: Binding): void {
  const { scope, declares } = binding;
  if (name !== 'default') christen(value, name);
  const { variables } = declares ? scope : scope.targetOf(name);
  if (run.isShared(variables))
    noteWrite(
      run,
      stateValue({ holder: variables, key: name }, nothing(span), span),
      value,
      binding.span,
    );
  run.write(variables, name, { value, span });
}

function bindItems(run: Run, pattern: ListPattern, value: Value, binding: Binding): void {
  for (const [index, part] of pattern.items.entries()) {
    if (!part) continue;
    const { span } = part.target;
    let item: Value;
    if (!part.rest) item = readMember(run, value, byKey(literalValue(index, span), span));
    else
      item =
        value.kind === 'list' ? listValue(value.items.slice(index), span) : computed(span, value);
    bindPattern(run, part.target, withFallback(run, item, part.fallback, binding.scope), binding);
  }
}

function bindFields(run: Run, pattern: RecordPattern, value: Value, binding: Binding): void {
  const taken: string[] = [];
  for (const { key, target, fallback } of pattern.entries) {
    const { span } = target;
    if (key) {
      const picked = run.engine.evaluate(run, key, binding.scope);
      const name = keyOf(picked);
      const field = readMember(
        run,
        value,
        name === undefined ? byKey(picked, span) : { name, span },
      );
      taken.push(name ?? '');
      bindPattern(run, target, withFallback(run, field, fallback, binding.scope), binding);
    } else {
      const rest = recordValue(span);
      spreadInto(run, rest, value, span);
      for (const name of taken) rest.fields.delete(name);
      omitFromRest(rest, taken);
      bindPattern(run, target, rest, binding);
    }
  }
}

function isMissing(value: Value): boolean {
  return value.kind === 'literal' && value.value === undefined;
}

/** A default with something in it, unlike `None`, `{}` or a flag. */
function isSubstantial(value: Value): boolean {
  if (value.kind === 'list') return value.items.length > 0;
  if (value.kind === 'record') return value.fields.size > 0;
  return value.kind === 'literal' ? typeof value.value === 'number' : stringOf(value) !== '';
}

function isFromUnseenCaller(value: Value): boolean {
  const whole = value.kind === 'member' ? value.of : value;
  return whole.kind === 'parameter' && !whole.suppliedBy;
}

export function withFallback(
  run: Run,
  value: Value,
  fallback: Expr | undefined,
  scope: Scope,
  madeEarlier?: (fallback: Expr) => Value | undefined,
): Value {
  if (!fallback) return value;
  const evaluate = (): Value =>
    madeEarlier?.(fallback) ?? run.engine.evaluate(run, fallback, scope);
  if (isMissing(value)) return evaluate();
  if (value.kind === 'union' && value.options.some((option) => isMissing(option.value))) {
    const options = value.options.map((option) =>
      isMissing(option.value) ? { ...option, value: evaluate() } : option,
    );
    return union(options, value.span);
  }
  // With no caller in view, a factory's defaults are the best account of what it builds.
  if (run.mode === 'visit' && isFromUnseenCaller(value)) {
    const given = evaluate();
    if (isSubstantial(given)) return given;
  }
  if (run.isExact && (value.kind === 'state' || value.kind === 'member')) {
    const isAbsent = equals(value, nothing(value.span), value.span, { strict: true });
    return run.fork(isAbsent, value.span, evaluate, () => value) ?? value;
  }
  if (value.kind !== 'member') return value;
  // Any other default could have effects, which happen only when it is needed.
  const written =
    fallback.kind === 'literal' || fallback.kind === 'string' ? evaluate() : undefined;
  return { ...value, optional: true, fallback: stringOf(written) ?? booleanOf(written) };
}

import type { Span } from '../../model/span.js';
import { conditionOf, conjunction, disjunction, negate, withTest } from '../logic.js';
import { literalValue, nothing, union } from '../make.js';
import { isNothing } from '../read.js';
import type { Language } from '../../model/language.js';
import type { BinaryOperator } from '../tree.js';
import type { Equality, Value } from '../value.js';
import { fillingOf } from './collections.js';
import { callSpecial } from './implicit.js';
import { applyOperator, equals, isConcrete } from './operators.js';
import type { Run } from './run.js';
import type { Scope } from './scope.js';
import { currentContents } from './state.js';

/** Applies an operator. `&&`, `||` and `??` evaluate their right side on a branch of its own. */
export function combine(
  run: Run,
  operator: BinaryOperator,
  left: Value,
  right: () => Value,
  at: { scope: Scope; span: Span } & Equality,
): Value {
  const {
    span,
    scope: { language },
  } = at;
  if (operator === '??') {
    const fallsBack = equals(left, literalValue(null, span), span);
    const present =
      left.kind === 'union'
        ? union(
            left.options.filter(({ value }) => !isNothing(value)),
            span,
          )
        : left;
    const kept = present.kind === 'member' ? { ...present, optional: true } : present;
    const value = run.fork(negate(fallsBack), span, () => kept, right) ?? nothing(span);
    // `flag ?? false` is the flag, for all that a test can tell.
    const isFlag =
      value.kind === 'union' && value.options.length === 2 && isFalsy(value.options[1]?.value);
    return isFlag ? withTest(value, conditionOf(kept, language)) : value;
  }
  if (operator !== '&&' && operator !== '||')
    return applyOperator(run, operator, left, right(), span, at);
  const test = testOf(run, left, language);
  let second: Value | undefined;
  const goesOn = operator === '&&' ? test : negate(test);
  const value =
    run.fork(
      goesOn,
      span,
      () => (second = right()),
      () => left,
    ) ?? nothing(span);
  if (!second || value.kind !== 'union') return value;
  const both = (operator === '&&' ? conjunction : disjunction)(
    [test, conditionOf(run.isExact ? currentTruth(run, second, language) : second, language)],
    span,
  );
  const isData =
    isConcrete(second) ||
    second.kind === 'call' ||
    second.kind === 'union' ||
    left.kind === 'union';
  return isData ? withTest(value, both) : both;
}

/** Python's collections are true while they hold anything. */
function currentTruth(run: Run, value: Value, language: Language): Value {
  if (language !== 'python') return value;
  const own =
    callSpecial(run, value, '__bool__', value.span) ??
    callSpecial(run, value, '__len__', value.span);
  return own ?? fillingOf(run, value) ?? currentContents(run, value);
}

/** The condition that a value which the code tests is true. */
export function testOf(run: Run, value: Value, language: Language): Value {
  if (run.isExact) run.tests.push(value);
  return conditionOf(currentTruth(run, value, language), language);
}

function isFalsy(value: Value | undefined): boolean {
  return value?.kind === 'literal' && !value.value;
}

// Text and numbers made of other values. A converted value stands for the original wherever a test cannot tell them apart.
import type { Span } from '../../../model/span.js';
import { choose } from '../../logic.js';
import { literalValue, stringValue, unfollowed, union } from '../../make.js';
import { booleanOf, isNothing, numberOf, optionsOf, stringOf } from '../../read.js';
import { piecesOf, stringFrom } from '../../strings.js';
import type { Language } from '../../../model/language.js';
import type { LiteralValue, Value } from '../../value.js';
import { equals, isConcrete } from '../operators.js';
import { isWhole, truncated } from '../whole-numbers.js';
import { table, type Builtin } from './builtin.js';

function spelled({ value }: LiteralValue, language: Language, span: Span): Value {
  if (language !== 'python' || typeof value === 'number') return stringValue(String(value), span);
  return stringValue(value === true ? 'True' : value === false ? 'False' : 'None', span);
}

/** The text of a flag, a count or a null, all of which are true even where the value is not. */
export function convertedToText(value: Value, language: Language, span: Span): Value | undefined {
  const text = (one: LiteralValue['value']): Value =>
    spelled(literalValue(one, span), language, span);
  if (value.kind === 'literal') return text(value.value);
  if (value.kind === 'union')
    return union(
      value.options.map((option) => ({
        ...option,
        value: convertedToText(option.value, language, span) ?? option.value,
      })),
      span,
    );
  if (value.kind === 'operation' && /^(not|in|==|[<>]=?)$/.test(value.operator))
    return choose(value, text(true), text(false));
  const first = optionsOf(value.kind === 'state' ? value.initial : undefined).filter(
    (one) => one.kind === 'literal',
  );
  if (first.length === 0) return undefined;
  if (first.some((one) => numberOf(one) !== undefined))
    return unfollowed('the text of this number is not followed', span, value);
  const known = new Set(first.flatMap((one) => (isNothing(one) ? [one.value] : [true, false])));
  return [...known].reduce<Value>(
    (rest, one) => choose(equals(value, literalValue(one, span), span), text(one), rest),
    value,
  );
}

export const CONVERSIONS = table<Builtin>({
  'String str': ({ run, values: [value], language, span }) =>
    value &&
    ((run.isExact ? convertedToText(value, language, span) : undefined) ??
      (isConcrete(value) ? stringFrom(piecesOf(value), span) : value)),
  'Number float parseFloat decimal.Decimal': ({ values: [value], span }) => {
    const known = stringOf(value) ?? booleanOf(value);
    return known === undefined ? value : literalValue(Number(known), span);
  },
  'int parseInt Number.parseInt': ({ run, values: [value], language, span }) => {
    const known = stringOf(value) ?? numberOf(value) ?? booleanOf(value);
    if (known !== undefined) return literalValue(Math.trunc(Number(known)), span);
    if (!run.isExact || (value?.kind !== 'member' && value?.kind !== 'parameter') || isWhole(value))
      return value;
    return truncated(value, language);
  },
});

// What the result of a call that is not followed comes to.
import { table } from '../code/evaluate/builtins/builtin.js';
import { recordValue } from '../code/make.js';
import { isCallOf, methodOf, receiverOf } from '../code/origin.js';
import { argumentOf, numberOf, stringOf } from '../code/read.js';
import type { CallValue, Value } from '../code/value.js';
import { classifyCall } from '../libraries/index.js';
import { isRefusal } from './answers.js';
import { compare, related } from './comparisons.js';
import type { Reading } from './reading.js';
import {
  ABSENT,
  constant,
  expressionFor,
  only,
  soleTerm,
  type Cases,
  type Constant,
} from './terms.js';

const TEXT_METHODS = table<(text: string, given: string) => Constant>({
  'trim strip': (text) => text.trim(),
  'trimEnd rstrip': (text) => text.trimEnd(),
  'trimStart lstrip': (text) => text.trimStart(),
  'toLowerCase toLocaleLowerCase lower casefold': (text) => text.toLowerCase(),
  'toUpperCase upper': (text) => text.toUpperCase(),

  'startsWith startswith': (text, given) => text.startsWith(given),
  'endsWith endswith': (text, given) => text.endsWith(given),
  includes: (text, given) => text.includes(given),
  charAt: (text, given) => text.charAt(Number(given)),
});

/** The text that a regular expression is tried on, and the expression. */
function matchIn(call: CallValue): { text: Value; pattern: RegExp } | undefined {
  const [receiver, first, second] = [receiverOf(call), argumentOf(call, 0), argumentOf(call, 1)];
  const [regex, text] = receiver?.kind === 'regex' ? [receiver, first] : [first, receiver];
  const source = stringOf(first);
  try {
    if (regex?.kind === 'regex' && text && ['test', 'match'].includes(methodOf(call) ?? ''))
      return { text, pattern: new RegExp(regex.source, regex.flags.replace(/[gy]/g, '')) };
    if (!isCallOf(call, ['re'], 'match', 'fullmatch', 'search') || source === undefined || !second)
      return undefined;
    const anchored = { match: `^(?:${source})`, fullmatch: `^(?:${source})$` }[
      methodOf(call) ?? ''
    ];
    return {
      text: second,
      pattern: new RegExp(anchored ?? source, call.args.length > 2 ? 'i' : ''),
    };
  } catch {
    return undefined;
  }
}

/** Longer text is no sample answer, and a pattern may be slow on it. */
const MAX_MATCHED = 16;

export function resultOfCall(reading: Reading, call: CallValue): Cases | undefined {
  const { values } = reading;
  const { span } = call;
  const known = classifyCall(call);
  if (known?.promises && !call.awaited && reading.calls.has(call) && call.uses.length === 0)
    return only({ kind: 'object', value: recordValue(span) });
  const [first, second] = call.args.map(({ value }) => value);
  if (
    isCallOf(call, ['hmac', 'secrets', 'crypto'], 'compare_digest', 'timingSafeEqual') &&
    first &&
    second
  )
    return reading.boolean(compare(reading, values.of(first), '==', values.of(second), span));
  const match = matchIn(call);
  const [receiver, name = ''] = [match?.text ?? receiverOf(call), methodOf(call)];
  const method = TEXT_METHODS.get(name);
  if (!receiver || (!method && !match)) return reading.sessions.resultIn(call);
  const given = first?.kind === 'list' ? first.items.map(({ value }) => value) : [first];
  const texts = given.map((value) =>
    value ? (stringOf(value) ?? numberOf(value)?.toString()) : '',
  );
  return reading.expand(values.of(receiver), (term) => {
    if (term.kind === 'refusal' && (match ?? first)) {
      const isNo = match?.pattern.test('no') ?? texts.some((text) => isRefusal(text ?? ''));
      return reading.boolean(isNo && term.isPlain);
    }
    if (term.kind === 'absent' || term.kind === 'refusal') return only(term);
    if (term.kind === 'constant') {
      const text = term.value;
      if (typeof text !== 'string') return only(ABSENT);
      // Only `test` answers a mismatch with false.
      if (match && text.length <= MAX_MATCHED)
        return only(constant(match.pattern.test(text) || (name === 'test' ? false : null)));
      const results = texts.map((one) => (one === undefined ? undefined : method?.(text, one)));
      if (!results.includes(undefined)) return only(constant(results.find(Boolean) ?? results[0]));
    }
    const operator =
      name === 'includes' ? name : name.toLowerCase() === 'startswith' ? 'startsWith' : undefined;
    const part = first && soleTerm(values.of(first));
    const wanted = expressionFor(part);
    if (term.kind === 'symbol' && operator && wanted)
      return reading.boolean(related(reading, term.expression, operator, wanted, span, [term]));
    return only(
      term.kind === 'symbol' ? { ...values.local(call), doubt: term.doubt } : values.local(call),
    );
  });
}

// What the frameworks' descriptions of their resuming code have in common.
import { asksPerson, isAssent, isRefusal, isTypedText } from '../../behaviour/answers.js';
import type { Grant, Replies } from '../../behaviour/resumers.js';
import { anyElementOf } from '../../code/evaluate/collections.js';
import { dependsOn } from '../../code/flow.js';
import { conjunction, disjunction, negate, testEach } from '../../code/logic.js';
import { literalValue } from '../../code/make.js';
import { booleanOf, stringOf } from '../../code/read.js';
import type { CallEvent, Summary } from '../../code/trace.js';
import type { CallValue, Value } from '../../code/value.js';
import { spanKey } from '../../model/span.js';
import { VERDICT } from './replies.js';

const MAX_DEPTH = 6;

/** Tells these calls again in another evaluation of their code. */
export function atPlacesOf(calls: readonly CallValue[]): (value: Value) => boolean {
  const places = new Set(calls.map(({ span }) => spanKey(span)));
  return (value) => value.kind === 'call' && places.has(spanKey(value.span));
}

export function callEventsIn(
  { events }: Summary,
  matches: (call: CallValue) => boolean,
): CallEvent[] {
  return events.filter((event) => event.kind === 'call').filter(({ call }) => matches(call));
}

/** The functions and modules that make the calls. */
export function makersOf(calls: readonly CallValue[]): Summary[] {
  return [...new Set(calls.map(({ within }) => within))];
}

/**
 * The condition that an answer of the application's own shape is a yes.
 * Typed text that is passed on as it is says nothing here: the code that asked decides what it means.
 */
export function verdictOf(answer: Value, summary?: Summary, depth = 0): Value {
  const inner = (part: Value): Value => verdictOf(part, summary, depth + 1);
  return testEach(answer, (one) => {
    const { span } = one;
    if (depth > MAX_DEPTH || isTypedText(one)) return literalValue(false, span);
    if (one.kind === 'string') return literalValue(isAssent(stringOf(one) ?? ''), span);
    if (one.kind === 'list') {
      const items = one.items.map(({ value, spread, only }) =>
        conjunction([...(only ? [only] : []), inner(spread ? anyElementOf(value) : value)], span),
      );
      return disjunction(items, span);
    }
    if (one.kind !== 'record') return one;
    const fields = [...one.fields];
    const named = fields.filter(
      ([name]) => VERDICT.test(name) || /^(action|type)$/.test(name) || isRefusal(name),
    );
    const parts = (named.length > 0 ? named : fields).map(([name, { value }]) =>
      isRefusal(name) ? negate(inner(value)) : inner(value),
    );
    const keyed = one.rest.map(({ value }) => inner(value));
    const guards = summary?.made?.get(one)?.moment.guards ?? [];
    const verdict = parts.length > 0 ? conjunction(parts, span) : disjunction(keyed, span);
    return verdict.kind === 'literal' && !verdict.value
      ? verdict
      : conjunction([...guards, verdict], span);
  });
}

/** A call that resumes a pause with an answer. */
export interface Resume {
  readonly event: CallEvent;
  readonly answer: Value;
}

export function grantsOf(summary: Summary, resumes: readonly Resume[]): Grant[] {
  return resumes.map(({ event, answer }) => ({
    span: event.span,
    event,
    answer: verdictOf(answer, summary),
  }));
}

/** A written yes that no question leads to is a grant, and tells nothing of what a no looks like. */
export function repliesIn(resumes: readonly Resume[]): Replies['given'] {
  return resumes.flatMap(({ event: { moment }, answer }) => {
    const isAsked = moment.guards.some((guard) => dependsOn(guard, asksPerson));
    const isYes = booleanOf(verdictOf(answer)) === true;
    return isYes && !isAsked ? [] : { answer, guards: moment.guards };
  });
}

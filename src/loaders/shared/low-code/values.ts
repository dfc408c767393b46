import { binary, derived, literal, not, type Expression } from '../../../model/expression.js';
import type { Span } from '../../../model/span.js';
import type { Text } from '../../../model/text.js';
import type { Data } from '../../../source/data.js';
import { concatText, holeText, sliceText } from '../../../source/text.js';

/** A run of a template that is filled in at run time. */
export interface Slot {
  readonly start: number;
  readonly end: number;
  readonly name: string;
  readonly value: Expression;
}

/** A template's value. One that is a single slot has that slot's value. */
export function templateValue(template: string, slots: readonly Slot[]): Expression {
  const [first] = slots;
  if (!first) return literal(template);
  const rest = template.slice(0, first.start) + template.slice(first.end);
  return rest.trim() === '' ? first.value : derived(...slots.map(({ value }) => value));
}

/** A template as prose, with a hole for each slot. */
export function templateText(template: Text, slots: readonly Slot[]): Text {
  const parts: Text[] = [];
  let offset = 0;
  for (const { start, end, name, value } of slots) {
    const span: Span = sliceText(template, start, end).span;
    parts.push(sliceText(template, offset, start), holeText(name, span, value));
    offset = end;
  }
  return concatText([...parts, sliceText(template, offset)], template.span);
}

/** The scalars inside a value, each with the nearest key above it. */
export function leavesOf(data: Data | undefined, key = ''): { key: string; data: Data }[] {
  if (!data) return [];
  if (data.kind === 'scalar') return [{ key, data }];
  return [
    ...data.items.flatMap((item) => leavesOf(item, key)),
    ...data.entries.flatMap((entry) => leavesOf(entry.value, entry.key)),
  ];
}

export type Test =
  '==' | '!=' | '<' | '<=' | '>' | '>=' | 'true' | 'false' | 'null' | 'set' | 'empty' | 'filled';

/** One row of an editor's condition. A test that is not known may go either way. */
export function conditionOf(
  test: Test | undefined,
  left: Expression,
  right: Expression,
): Expression {
  const isNull = binary(left, '==', literal(null));
  const isEmpty = binary(isNull, '||', binary(left, '==', literal('')));
  switch (test) {
    case undefined:
      return derived(left, right);
    case 'true':
    case 'false':
      return binary(left, '==', literal(test === 'true'));
    case 'null':
      return isNull;
    case 'set':
      return not(isNull);
    case 'empty':
      return isEmpty;
    case 'filled':
      return not(isEmpty);
    default:
      return binary(left, test, right);
  }
}

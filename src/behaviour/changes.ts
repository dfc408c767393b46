// What a write does to a test of some place.
import { anyElementOf, filteringOf } from '../code/evaluate/collections.js';
import { conjunctsOf, negatedIn } from '../code/logic.js';
import { computed, elementOf, keyOf, stringValue } from '../code/make.js';
import type { Value } from '../code/value.js';
import { literal, type Expression } from '../model/expression.js';
import type { Formula } from '../model/formula.js';
import type { Span } from '../model/span.js';
import { holds, related } from './comparisons.js';
import { firstOf } from './first-values.js';
import { segmentOf, type Place, type Segment } from './places.js';
import type { Reading, Write } from './reading.js';
import {
  ABSENT,
  constant,
  expressionFor,
  only,
  soleTerm,
  type Cases,
  type Term,
  type Test,
} from './terms.js';

export interface Change {
  readonly when: Formula;
  /** Those of the test that it is about. With none, it is about all. */
  readonly keys: readonly Expression[];
  readonly value: Formula;
}

interface Overlap {
  readonly when: Formula;
  readonly keys: readonly Expression[];
}

/** When two paths lead the same way, as far as the shorter goes. */
function overlapOf(
  reading: Reading,
  written: readonly Segment[],
  read: readonly Segment[],
  span: Span,
): Overlap | undefined {
  let when: Formula = true;
  const keys: Expression[] = [];
  for (const [index, own] of written.entries()) {
    const other = read[index];
    if (!other) break;
    if (own.shape === other.shape) keys.push(...own.keys);
    else if (other.shape === '*' && own.whole) keys.push(own.whole);
    else if (own.shape !== '*' || other.keys.length > 0) return undefined;
    else {
      // A computed key may name any field.
      const [key] = own.keys;
      const isNamed =
        key && other.name !== undefined
          ? related(reading, key, '==', literal(other.name), span)
          : reading.free(span);
      when = reading.formulas.and(when, isNamed);
    }
  }
  return { when, keys };
}

export function changesOf(reading: Reading, write: Write, place: Place, test: Test): Change[] {
  const { formulas, values } = reading;
  const { span } = write;
  const overlap = overlapOf(reading, write.place.path, place.path, span);
  if (!overlap) return [];
  const when = formulas.and(write.when, overlap.when);
  const { keys } = overlap;
  const depth = write.place.path.length;
  const isFilling = test.kind === 'truthy' && test.byContents;
  if (depth > place.path.length) {
    // Something is put into the place, or taken out.
    if (!isFilling) return [];
    return [
      {
        when: formulas.and(when, !write.removes || reading.free(span)),
        keys,
        value: !write.removes,
      },
    ];
  }
  if (write.empties && depth === place.path.length)
    return isFilling ? [{ when, keys, value: false }] : [];
  const cases = write.removes || write.empties ? only(ABSENT) : values.of(write.value);
  return assigned(reading, { write, place, test }, cases, depth, { when, keys });
}

interface Question {
  readonly write: Write;
  readonly place: Place;
  readonly test: Test;
}

/** The changes that come of giving a value to the first `depth` steps of the place. */
function assigned(
  reading: Reading,
  question: Question,
  cases: Cases,
  depth: number,
  { when, keys }: Overlap,
): Change[] {
  const { formulas, values } = reading;
  const {
    write: { span },
    place,
    test,
  } = question;
  const segment = place.path[depth];
  if (!segment) return tested(reading, question, cases, { when, keys });
  if (segment.name !== undefined || segment.keys.length === 0) {
    const inner = reading.expand(cases, (term) => entryOf(reading, term, segment, span));
    return assigned(reading, question, inner, depth + 1, { when, keys });
  }
  return cases.flatMap(([taken, term]) => {
    const now = formulas.and(when, taken);
    const isSame = (other: Term | undefined): boolean =>
      other?.kind === 'stored' &&
      other.place.root === place.root &&
      other.place.path.length === depth &&
      overlapOf(reading, other.place.path, place.path, span) !== undefined;
    const entries =
      term.kind === 'object'
        ? entriesOf(term.value)
        : term.kind === 'symbol' && term.source
          ? [{ key: elementOf(term.source) }]
          : [];
    const isOwn = (list: Value): boolean =>
      values.of(filteringOf(list)?.source ?? list).some(([, other]) => isSame(other));
    const kept = isSame(term) || entries.some(({ spread }) => spread && isOwn(spread));
    // Entries can be dropped only all at once.
    const emptied =
      kept || keys.length > 0 || test.kind === 'written' ? [] : [{ when: now, keys, value: false }];
    const added = entries.flatMap(({ key, value, only: present, spread }) => {
      if (spread && isOwn(spread))
        return droppedFrom(reading, spread).flatMap((dropped) => {
          const overlap = overlapOf(
            reading,
            [segmentOf(reading, { key: dropped, name: keyOf(dropped), span })],
            [segment],
            span,
          );
          return overlap
            ? assigned(reading, question, only(ABSENT), depth + 1, {
                when: formulas.and(now, overlap.when),
                keys: [...keys, ...overlap.keys],
              })
            : [];
        });
      const overlap = overlapOf(
        reading,
        [segmentOf(reading, { key, name: key && keyOf(key), span })],
        [segment],
        span,
      );
      if (!overlap) return [];
      const there = formulas.and(now, overlap.when, present ? values.condition(present) : true);
      return assigned(
        reading,
        question,
        value ? values.of(value) : only(constant(true)),
        depth + 1,
        { when: there, keys: [...keys, ...overlap.keys] },
      );
    });
    return [...emptied, ...added];
  });
}

/** The items that a filter takes out of a list. One that is not understood may take any. */
function droppedFrom({ values }: Reading, list: Value): Value[] {
  const { source, kept } = filteringOf(list) ?? {};
  if (!kept || values.condition(kept) === true) return [];
  return conjunctsOf([kept]).map((test) => {
    const denied = negatedIn(test);
    const sides = denied?.kind === 'operation' && denied.operator === '==' ? denied.operands : [];
    const others = sides.filter((side) => side.kind !== 'member' || side.of !== source);
    return others[0] && others.length === 1 ? others[0] : computed(test.span);
  });
}

/** A list is asked for its items, as a set is. */
function entryOf(reading: Reading, term: Term, segment: Segment, span: Span): Cases {
  if (term.kind !== 'object' || term.value.kind !== 'list')
    return reading.values.member(term, segment, span);
  const has = term.value.items.map(({ value, spread }) =>
    spread
      ? reading.each(reading.values.of(value), (list) =>
          reading.each(reading.values.member(list, segment, span), (one) =>
            holds(reading, one, { kind: 'present' }, span),
          ),
        )
      : segmentOf(reading, { key: value, name: keyOf(value), span }).shape === segment.shape,
  );
  return reading.choose(reading.formulas.or(...has), only(constant(true)), only(ABSENT));
}

interface Entry {
  readonly key?: Value;
  readonly value?: Value;
  readonly only?: Value;
  /** The collection whose entries it stands for. */
  readonly spread?: Value;
}

function entriesOf(collection: Value): Entry[] {
  if (collection.kind === 'list')
    return collection.items.map(({ value, spread, only: present }) =>
      spread ? { key: anyElementOf(value), spread: value } : { key: value, only: present },
    );
  if (collection.kind !== 'record') return [];
  return [
    ...[...collection.fields].map(([name, slot]) => ({
      ...slot,
      key: stringValue(name, slot.span),
    })),
    ...collection.rest.map((slot) => (slot.key ? slot : { spread: slot.value })),
  ];
}

function tested(
  reading: Reading,
  { write, place, test }: Question,
  cases: Cases,
  { when, keys }: Overlap,
): Change[] {
  const { formulas, state } = reading;
  const { span } = write;
  if (test.kind === 'is') {
    const replaced = keys.length === 0 ? [{ when, keys, value: false }] : [];
    return [
      ...replaced,
      ...cases.flatMap(([taken, term]) => {
        const value =
          term.kind === 'constant' && (term.value ?? null) === null
            ? undefined
            : expressionFor(term);
        return value
          ? [{ when: formulas.and(when, taken), keys: [...keys, value], value: true }]
          : [];
      }),
    ];
  }
  state.depth++;
  const value = reading.each(cases, (term) => {
    const counts =
      term.kind === 'stored' && term.offset !== undefined && term.place.root === place.root;
    // A count never comes back past where it began, so a test of that stays as it is.
    return holds(
      reading,
      counts && isPassed(reading, place, test, term.offset, span)
        ? { ...term, offset: undefined }
        : term,
      test,
      span,
    );
  });
  state.depth--;
  return [{ when, keys, value }];
}

function isPassed(reading: Reading, place: Place, test: Test, step: number, span: Span): boolean {
  const bound =
    test.kind === 'compare' ? test.bound : test.kind === 'equals' ? test.value : undefined;
  const first = soleTerm(firstOf(reading, place, span));
  const start = first?.kind === 'constant' && typeof first.value === 'number' ? first.value : 0;
  return typeof bound === 'number' && (step > 0 ? bound < start : bound > start);
}

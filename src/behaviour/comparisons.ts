// What the tests of the two languages come to.
import { areEqual } from '../code/equality.js';
import { conditionOf } from '../code/logic.js';
import { memberValue } from '../code/make.js';
import { booleanOf, slotOf } from '../code/read.js';
import type { Equality, OperationValue, Value } from '../code/value.js';
import { keyOfExpression } from '../model/expression-key.js';
import {
  binary,
  literal,
  type Binary,
  type Comparison,
  type Expression,
} from '../model/expression.js';
import type { Decision, Formula } from '../model/formula.js';
import { isJsonObject } from '../model/json.js';
import { propertiesOf, requiredOf } from '../model/schema.js';
import type { Span } from '../model/span.js';
import { operate } from '../policy/evaluate.js';
import { named, placeOf } from './places.js';
import type { Reading } from './reading.js';
import { holdsOfRefusal } from './refusals.js';
import {
  constant,
  expressionFor,
  only,
  type Cases,
  type Constant,
  type Ordering,
  type SymbolTerm,
  type Term,
  type Test,
} from './terms.js';
import { checkKindOf, doubtAbout, isAnswerFromOutside, unfollowedState } from './unread.js';

const MIRRORED: Readonly<Record<Ordering, Ordering>> = {
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};

export function isOrdering(operator: string): operator is Ordering {
  return operator in MIRRORED;
}

function holdsOfConstant(value: Constant, test: Exclude<Test, { kind: 'is' }>): boolean {
  switch (test.kind) {
    case 'truthy':
      return Boolean(value);
    case 'equals':
      return areEqual(value, test.value, test);
    case 'compare':
      return operate(value, test.operator, test.bound) === true;
    default:
      return true;
  }
}

/** The condition that a test holds of a term. */
export function holds(reading: Reading, term: Term, test: Test, span: Span): Formula {
  if (term.kind === 'stored') {
    const { place, time, offset = 0 } = term;
    return reading.state.holds(place, offset === 0 ? test : shifted(test, offset), time, span);
  }
  if (test.kind === 'written') return true;
  if (test.kind === 'present' && term.kind !== 'refusal') return term.kind !== 'absent';
  switch (term.kind) {
    case 'absent':
    case 'constant': {
      const value = term.kind === 'constant' ? term.value : undefined;
      if (test.kind !== 'is') return holdsOfConstant(value, test);
      return (value ?? null) !== null && related(reading, literal(value), '==', test.other, span);
    }
    case 'object':
      return holdsOfObject(reading, term.value, test, span);
    case 'refusal':
      return holdsOfRefusal(reading, term, test);
    case 'symbol':
      return holdsOfSymbol(reading, term, test, span);
  }
}

/** The test of `x` that says what this one says of `x + offset`. */
function shifted(test: Test, offset: number): Test {
  if (test.kind === 'compare') return { ...test, bound: test.bound - offset };
  if (test.kind === 'equals' && typeof test.value === 'number')
    return { ...test, value: test.value - offset };
  if (test.kind === 'truthy') return { kind: 'compare', operator: '>', bound: -offset };
  return test.kind === 'equals'
    ? { ...test, value: Number.NaN }
    : { kind: 'compare', operator: '>', bound: -Infinity };
}

function holdsOfObject(reading: Reading, value: Value, test: Test, span: Span): Formula {
  const open = (): Formula => holdsOfSymbol(reading, reading.values.local(value), test, span);
  if (test.kind === 'truthy') {
    const truth = booleanOf(conditionOf(value, test.byContents ? 'python' : 'typescript'));
    return truth ?? open();
  }
  if (value.kind !== 'string') return false;
  return test.kind === 'equals' && typeof test.value !== 'string' ? false : open();
}

function holdsOfSymbol(reading: Reading, term: SymbolTerm, test: Test, span: Span): Formula {
  const { expression, origin } = term;
  if (test.kind === 'compare')
    return related(reading, expression, test.operator, literal(test.bound), span, [term]);
  if (test.kind === 'is') return related(reading, expression, '==', test.other, span, [term]);
  // What comes from outside and is compared with a boolean is one.
  const isBoolean = test.kind === 'equals' && typeof test.value === 'boolean' && origin === 'local';
  if (
    test.kind === 'equals' &&
    (test.value ?? null) === null &&
    blanksOf(reading, term)?.length === 0
  )
    return false;
  if (test.kind === 'equals' && !isBoolean) {
    const equal = related(reading, expression, '==', literal(test.value ?? null), span, [term]);
    if (origin === 'session')
      reading.sessions.noteReached(
        term,
        (test.value ?? null) === null ? reading.formulas.not(equal) : equal,
        span,
      );
    return equal;
  }
  const truthy = reading.atom(keyOfExpression(expression), () => ({
    span,
    test: expression,
    doubt: term.doubt,
  }));
  if (origin === 'session') reading.sessions.noteReached(term, truthy, span);
  if (isAnswerFromOutside(reading, term)) reading.checks.set(truthy.atom, 'answer');
  return test.kind === 'equals' && test.value === false ? reading.formulas.not(truthy) : truthy;
}

/** The atom for a comparison, in one spelling whichever way round the code puts it. */
export function related(
  reading: Reading,
  left: Expression,
  operator: Binary['operator'],
  right: Expression,
  span: Span,
  symbols: readonly SymbolTerm[] = [],
): Formula {
  if (
    left.kind === 'binary' &&
    left.operator === '-' &&
    right.kind === 'literal' &&
    right.value === 0
  )
    return related(reading, left.left, operator, left.right, span, symbols);
  const [one, other] = [keyOfExpression(left), keyOfExpression(right)];
  if (operator === '==' && one === other) return true;
  if (left.kind === 'literal' && right.kind === 'literal')
    return operate(left.value, operator, right.value) === true;
  // Values that are ordered against each other are numbers, so `a > b` is the denial of `a <= b`.
  if (operator === '>' || operator === '>=') {
    const flipped = right.kind !== 'literal' && one > other;
    return flipped
      ? related(reading, right, MIRRORED[operator], left, span, symbols)
      : reading.formulas.not(
          related(reading, left, operator === '>' ? '<=' : '<', right, span, symbols),
        );
  }
  const isReversed =
    operator === '==' &&
    (left.kind === 'literal' || (right.kind === 'record' && left.kind !== 'record'));
  const test = isReversed ? binary(right, '==', left) : binary(left, operator, right);
  const atom = reading.atom(keyOfExpression(test), () => ({
    span,
    test,
    doubt: symbols.find(({ doubt }) => doubt)?.doubt,
  }));
  if (operator === '==' && test.right.kind === 'literal') noteEquality(reading, test.left, atom);
  const kind = operator === '==' ? checkKindOf(reading, symbols, test) : undefined;
  if (kind) reading.checks.set(atom.atom, kind);
  return atom;
}

/** A long `switch` is left to the solver. */
const MAX_EQUALITIES = 16;

/** A value equals at most one constant. */
function noteEquality(reading: Reading, subject: Expression, atom: Decision): void {
  const { formulas, equalities } = reading;
  const others = equalities.of(keyOfExpression(subject));
  if (others.includes(atom) || others.length > MAX_EQUALITIES) return;
  reading.assume(formulas.not(formulas.and(atom, formulas.or(...others))));
  equalities.add(keyOfExpression(subject), atom);
}

/** The condition that two values compare so. */
export function compare(
  reading: Reading,
  left: Cases,
  operator: Comparison,
  right: Cases,
  span: Span,
  how: Equality = {},
): Formula {
  if (operator === '!=')
    return reading.formulas.not(compare(reading, left, '==', right, span, how));
  return reading.each(left, (one) =>
    reading.each(right, (other) => compareTerms(reading, one, operator, other, span, how)),
  );
}

/** Tests that come to the same are spelled alike, and so share a flag. */
function equalTo(value: Constant, { strict = false, loose }: Equality): Test {
  const converts = loose && value !== null && !Number.isNaN(Number(value));
  return { kind: 'equals', value, strict, ...(converts && { loose }) };
}

function compareTerms(
  reading: Reading,
  left: Term,
  operator: Ordering | '==',
  right: Term,
  span: Span,
  how: Equality,
): Formula {
  const rank = ({ kind }: Term): number =>
    ['stored', 'refusal', 'object', 'symbol', 'constant', 'absent'].indexOf(kind);
  if (rank(left) > rank(right))
    return compareTerms(
      reading,
      right,
      operator === '==' ? '==' : MIRRORED[operator],
      left,
      span,
      how,
    );
  if (right.kind === 'constant' || right.kind === 'absent') {
    const value = right.kind === 'constant' ? right.value : undefined;
    // What is not there matches nothing that the call is given, but for an argument that is left out.
    if (right.kind === 'absent' && left.kind === 'symbol')
      return operator === '==' && bothMissing(reading, right, left, span, how.strict === true);
    if (operator === '==') return holds(reading, left, equalTo(value, how), span);
    if (typeof value === 'number')
      return holds(reading, left, { kind: 'compare', operator, bound: value }, span);
    return typeof value === 'string' && reading.free(span);
  }
  if (right.kind === 'symbol' && left.kind === 'symbol')
    return related(reading, left.expression, operator, right.expression, span, [left, right]);
  if (left.kind === 'stored' && right.kind === 'symbol' && operator === '==' && !left.offset)
    return reading.formulas.or(
      holds(reading, left, { kind: 'is', other: right.expression }, span),
      bothMissing(reading, left, right, span, how.strict === true),
    );
  if (left.kind === 'object' && right.kind === 'symbol' && left.value.kind === 'string')
    return compareTerms(reading, reading.values.local(left.value), operator, right, span, how);
  return reading.free(span, left.kind === 'stored' ? unfollowedState(left.place, span) : undefined);
}

/** What an argument is when the model gives nothing for it. Nothing is known of a value that no schema describes. */
function blanksOf(
  { setting }: Reading,
  { expression, origin }: SymbolTerm,
): Constant[] | undefined {
  const schema = setting.input?.json;
  const [name = '', ...deeper] =
    origin === 'argument' && expression.kind === 'reference' ? expression.path : [];
  const property = deeper.length === 0 ? propertiesOf(schema).get(name) : undefined;
  if (!property) return undefined;
  const isOptional = !requiredOf(schema).includes(name) && (property.default ?? null) === null;
  const types = [property, property.anyOf]
    .flat()
    .flatMap((option) => (isJsonObject(option) ? [option.type ?? []].flat() : []));
  return [
    ...(isOptional ? [undefined] : []),
    ...(types.includes('null') || types.length === 0 ? [null] : []),
  ];
}

/** The condition that the model gives nothing for an argument, and that this equals what it is compared with. */
function bothMissing(
  reading: Reading,
  term: Term,
  argument: SymbolTerm,
  span: Span,
  strict: boolean,
): Formula {
  const { expression } = argument;
  const given = blanksOf(reading, argument) ?? [];
  if (given.length === 0) return false;
  const { formulas } = reading;
  return formulas.and(
    related(reading, expression, '==', literal(null), span),
    formulas.or(
      ...given.map((value) => holds(reading, term, { kind: 'equals', value, strict }, span)),
    ),
  );
}

/** The condition that a collection, an object or a text has something in it. */
export function has(
  reading: Reading,
  container: Value,
  wanted: Value,
  span: Span,
  at?: number,
): Formula {
  const { values, state } = reading;
  const entry = { ...memberValue(container, wanted, span), at };
  const place = placeOf(reading, entry);
  if (place && (state.isWritten(place) || place.first))
    return state.holds(place, { kind: 'present' }, state.timeOf(entry), span);
  return reading.each(values.of(container), (whole) =>
    reading.each(values.of(wanted), (part) => {
      if (whole.kind === 'absent') return false;
      if (whole.kind === 'constant' && part.kind === 'constant')
        return String(whole.value).includes(String(part.value));
      if (part.kind === 'constant' && whole.kind === 'refusal')
        return reading.each(values.member(whole, named(String(part.value)), span), (field) =>
          holds(reading, field, { kind: 'present' }, span),
        );
      const record = whole.kind === 'object' && whole.value.kind === 'record' && whole.value;
      if (part.kind === 'constant' && record && record.rest.length === 0) {
        const slot = slotOf(record, String(part.value));
        return slot !== undefined && (!slot.only || values.condition(slot.only));
      }
      if (whole.kind === 'refusal') return whole.isPlain;
      const [list, item] = [expressionFor(whole), expressionFor(part)];
      // Python asks a mapping for its keys, and a list for its items.
      const isField =
        part.kind === 'constant' &&
        whole.kind === 'symbol' &&
        (whole.origin === 'record' || (list?.kind === 'reference' && list.path.length === 0));
      if (isField)
        return reading.formulas.not(
          compare(reading, values.of(entry), '==', only(constant(null)), span),
        );
      const symbols = [whole, part].filter((term) => term.kind === 'symbol');
      return list && item
        ? related(reading, list, 'includes', item, span, symbols)
        : reading.free(span, doubtAbout(reading, entry));
    }),
  );
}

/** What comes from outside is taken to be there: if it is not, the call ends as it does when the lookup fails. */
function isMissing(reading: Reading, term: Term, strict: boolean, span: Span): Formula {
  if (term.kind === 'symbol' || term.kind === 'refusal') return false;
  if (strict) return reading.formulas.not(holds(reading, term, { kind: 'present' }, span));
  const test: Test = { kind: 'equals', value: null, strict: false };
  // State that starts out filled is not worth a flag.
  if (term.kind === 'stored' && reading.state.startsSo(term.place, test, span) !== true)
    return false;
  return holds(reading, term, test, span);
}

/** What an operation that tests something comes to. Nothing if it is not followed. */
export function comparisonIn(
  reading: Reading,
  { operator, operands, span, strict, loose, at }: OperationValue,
): Formula | undefined {
  const { values } = reading;
  const [left, right] = operands;
  // A key that may be missing, for all that can be told, is no gate.
  if (right && operator === 'missing')
    return reading.formulas.without(values.condition(right), ({ doubt }) =>
      doubt ? 'every' : undefined,
    );
  if (left && operator === 'missing')
    return reading.each(values.of(left), (term) => isMissing(reading, term, strict === true, span));
  if (!left || !right) return undefined;
  if (operator === 'in') return has(reading, right, left, span, at);
  if (operator === 'some') {
    // `ids.some((one) => one === id)`
    const sides = right.kind === 'operation' && right.operator === '==' ? right.operands : [];
    const wanted = sides.filter(
      (side) =>
        side.kind !== 'member' ||
        side.of !== left ||
        side.key !== undefined ||
        side.name !== undefined,
    );
    if (sides.length === 2 && wanted[0] && wanted.length === 1)
      return has(reading, left, wanted[0], span, left.kind === 'state' ? left.at : undefined);
    return booleanOf(right)
      ? reading.each(values.of(left), (term) =>
          holds(reading, term, { kind: 'truthy', byContents: true }, span),
        )
      : undefined;
  }
  if (operator !== '==' && !isOrdering(operator)) return undefined;
  return compare(reading, values.of(left), operator, values.of(right), span, { strict, loose });
}

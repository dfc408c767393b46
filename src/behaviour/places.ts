import { birthOf } from '../code/evaluate/cells.js';
import { parameterValues } from '../code/evaluate/functions.js';
import { cellOf } from '../code/evaluate/state.js';
import { pathOf, usesArguments } from '../code/flow.js';
import { computed, elementOf, memberValue, valuesIn } from '../code/make.js';
import { methodOf, receiverOf } from '../code/origin.js';
import { argumentOf } from '../code/read.js';
import type { Cell, MemberValue, ParameterValue, Value } from '../code/value.js';
import { classifyCall } from '../libraries/index.js';
import { literal, type Expression } from '../model/expression.js';
import { isUnrecognised } from './effects.js';
import type { Reading } from './reading.js';
import { expressionFor, soleTerm } from './terms.js';

/** Somewhere that outlives a call: the object that it starts from, and the way from there. */
export interface Place {
  readonly root: object;
  readonly path: readonly Segment[];
  /** What the root holds before any call. Absent when it comes from outside. */
  readonly first?: Cell;
  /** The value from outside that is its root. */
  readonly outside?: Value;
}

/** One step of a path. */
export interface Segment {
  /** The field, when it is written out. */
  readonly name?: string;
  /** The code's value for a key that is computed. */
  readonly key?: Value;
  /** Equal for keys that are built alike: a name, `*` for each value that the call picks, and `@` for each that the application supplies. */
  readonly shape: string;
  /** What stands at each `*`. */
  readonly keys: readonly Expression[];
  /** The key itself, when it is one plain value. */
  readonly whole?: Expression;
}

/** The root of what a framework hands to every tool of a run. */
const CONTEXT = {};

export function isContext({ root }: Place): boolean {
  return root === CONTEXT;
}

export function contextPlace(path: readonly string[]): Place {
  return { root: CONTEXT, path: path.map(named) };
}

export function named(name: string): Segment {
  return { name, shape: name, keys: [], whole: literal(name) };
}

export function nameOfPlace({ path, first, outside }: Place): string {
  const root = first?.owner?.name ?? (outside && 'name' in outside ? outside.name : undefined);
  return path.findLast(({ name }) => name !== undefined)?.name ?? root ?? 'the state';
}

/** Which of its function's context parameters it is. Those of different functions are one object if they come in the same turn. */
export function contextIndexOf(
  { roles }: Pick<Reading, 'roles'>,
  parameter: ParameterValue,
): number {
  return parameterValues(parameter.of).filter(
    (other) => other.index < parameter.index && roles(other) === 'context',
  ).length;
}

/** Reads a key. Without one, it is any element. */
export type SegmentReader = (
  access: Pick<MemberValue, 'name' | 'key' | 'span'> & { of?: Value },
) => Segment;

/** The place that a value is read from or written to, if it outlives the call. */
export function placeIn(
  reading: Pick<Reading, 'roles' | 'calls' | 'program'>,
  value: Value,
  segment: SegmentReader,
): Place | undefined {
  const entry = entryReadBy(reading, value);
  if (entry) return placeIn(reading, entry, segment);
  if (value.kind === 'member') {
    const outer = placeIn(reading, value.of, segment);
    return outer && { ...outer, path: [...outer.path, segment(value)] };
  }
  if (value.kind === 'state' || value.kind === 'record') {
    const cell = value.kind === 'state' ? value.cell : cellOf(value);
    const home = reading.program.code.mutations.homeOf(cell.holder);
    const outer =
      home && !isHomedIn(reading, home, cell.holder) ? placeIn(reading, home, segment) : undefined;
    const own = cell.key === undefined ? [] : [named(cell.key)];
    if (outer) return { ...outer, path: [...outer.path, ...own] };
    return value.kind === 'record' && !value.instanceOf
      ? undefined
      : { root: cell.holder, path: own, first: { ...cell, key: undefined } };
  }
  if (value.kind === 'parameter') {
    const role = reading.roles(value);
    if (role !== 'context')
      return role || (value.suppliedBy && reading.calls.has(value.suppliedBy))
        ? undefined
        : { root: value, path: [], outside: value };
    const index = contextIndexOf(reading, value);
    return { root: CONTEXT, path: index > 0 ? [named(String(index))] : [], outside: value };
  }
  const isOutside =
    value.kind === 'external' || (value.kind === 'call' && !reading.calls.has(value));
  return isOutside ? { root: value, path: [], outside: value } : undefined;
}

/** `table.get(key)`, as the entry that it reads, where the table is data or code is seen to fill it. */
export function entryReadBy(
  reading: Pick<Reading, 'roles' | 'calls' | 'program'>,
  value: Value,
): MemberValue | undefined {
  if (value.kind !== 'call' || methodOf(value) !== 'get' || !reading.calls.has(value))
    return undefined;
  const [table, key] = [receiverOf(value), argumentOf(value, 0)];
  const place = table && key && placeIn(reading, table, roughly);
  if (!table || !key || !place) return undefined;
  const { root } = pathOf(table);
  const isData =
    root.kind === 'call' &&
    !root.construct &&
    classifyCall(root) !== undefined &&
    classifyCall(value)?.effect === undefined;
  const isFilled = reading.program.written
    .of(place.root)
    .some(
      (written) =>
        written.length > place.path.length &&
        place.path.every(({ shape }, index) => shape === written[index]),
    );
  return isData || isFilled
    ? { ...memberValue(table, key, value.span, true), at: birthOf(value.fields) }
    : undefined;
}

/** An object may be stored inside itself. */
function isHomedIn(reading: Pick<Reading, 'program'>, home: Value, holder: object): boolean {
  const seen = new Set([holder]);
  for (let next: Value | undefined = home; next;) {
    const { root }: { root: Value } = pathOf(next);
    if (root.kind !== 'state') return false;
    if (seen.has(root.cell.holder)) return true;
    seen.add(root.cell.holder);
    next = reading.program.code.mutations.homeOf(root.cell.holder);
  }
  return false;
}

export function placeOf(reading: Reading, value: Value): Place | undefined {
  return placeIn(reading, value, (access) => segmentOf(reading, access));
}

/** Only whether a key is written out, for a first look at what is written to. */
export const roughly: SegmentReader = ({ name }) =>
  name === undefined ? { shape: '*', keys: [] } : named(name);

export function segmentOf(
  reading: Reading,
  { name, key, span, of }: Parameters<SegmentReader>[0],
): Segment {
  if (name !== undefined) return named(name);
  if (!key)
    return {
      shape: '*',
      keys: [reading.values.local(of ? elementOf(of) : computed(span)).expression],
    };
  const term = soleTerm(reading.values.of(key));
  if (term?.kind === 'constant') return named(String(term.value));
  const keys: Expression[] = [];
  const shape = shapeOf(reading, key, keys);
  return { key, shape, keys, whole: expressionFor(term) };
}

/** `order:${id}`, `(user, id)` and `id.upper()` are keyed by what is in them. */
function shapeOf(reading: Reading, key: Value, keys: Expression[]): string {
  const inner = (part: Value): string => shapeOf(reading, part, keys);
  if (key.kind === 'string' && key.pieces.length > 1)
    return key.pieces
      .map(({ text, hole }) => (hole ? inner(hole) : text.replace(/[*@]/g, '_')))
      .join('');
  if (key.kind === 'list') return key.items.map(({ value }) => inner(value)).join();
  const cases = reading.values.of(key);
  const supplied = cases.every(
    ([, term]) =>
      term.kind === 'constant' ||
      (term.kind === 'symbol' && (term.origin === 'session' || term.origin === 'request')),
  );
  const term = soleTerm(cases);
  if (term?.kind === 'constant') return String(term.value);
  if (supplied) return '@';
  const tidied =
    key.kind === 'call' &&
    (key.construct === true || !isUnrecognised(key)) &&
    !classifyCall(key)?.effect
      ? [receiverOf(key) ?? [], valuesIn(key)].flat()
      : [];
  const [sole] = tidied;
  if (sole && tidied.length === 1 && usesArguments(sole, reading.roles)) return inner(sole);
  keys.push(expressionFor(term) ?? reading.values.local(key).expression);
  return '*';
}

export function isScoped({ path }: Place): boolean {
  return path.some(({ name, shape }) => name === undefined && shape.includes('@'));
}

export function keysOf({ path }: Place): Expression[] {
  return path.flatMap(({ keys }) => keys);
}

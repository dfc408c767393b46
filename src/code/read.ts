import type { Json } from '../model/json.js';
import type { CallValue, Item, Slot, Value } from './value.js';

/** The values that it may be. */
export function optionsOf(value: Value | undefined): Value[] {
  if (value === undefined) return [];
  return value.kind === 'union' ? value.options.map((option) => option.value) : [value];
}

export function isNothing(value: Value | undefined): boolean {
  if (value === undefined) return true;
  return value.kind === 'literal' && (value.value === undefined || value.value === null);
}

/** The values that it may be, less `null` and `undefined`. */
export function presentOptionsOf(value: Value | undefined): Value[] {
  if (value?.kind !== 'union') return value && !isNothing(value) ? [value] : [];
  const present = optionsOf(value).filter((option) => !isNothing(option));
  // In `cached ??= make()`, what is cached is what was made.
  const known = present.filter((option) => option.kind !== 'state' || !isNothing(option.initial));
  return known.length > 0 ? known : present;
}

/** Its text, if it is a string with no holes. */
export function stringOf(value: Value | undefined): string | undefined {
  if (value?.kind !== 'string') return undefined;
  if (value.pieces.length === 1) return value.pieces[0]?.text;
  if (value.pieces.some((piece) => piece.hole)) return undefined;
  return value.pieces.map((piece) => piece.text).join('');
}

export function numberOf(value: Value | undefined): number | undefined {
  return value?.kind === 'literal' && typeof value.value === 'number' ? value.value : undefined;
}

export function booleanOf(value: Value | undefined): boolean | undefined {
  return value?.kind === 'literal' && typeof value.value === 'boolean' ? value.value : undefined;
}

/** A field of a record, or one that an instance or class inherits. */
export function slotOf(value: Value | undefined, name: string): Slot | undefined {
  if (value?.kind === 'record') return value.fields.get(name) ?? slotOf(value.instanceOf, name);
  if (value?.kind === 'call') return value.fields.get(name);
  if (value?.kind !== 'class') return undefined;
  let slot = value.fields.get(name);
  for (const base of value.bases) slot ??= slotOf(base, name);
  return slot;
}

export function fieldOf(value: Value | undefined, name: string): Value | undefined {
  return slotOf(value, name)?.value;
}

/** The argument at a position, or else under one of the keywords. */
export function argumentOf(
  call: CallValue,
  position: number | undefined,
  ...keywords: readonly string[]
): Value | undefined {
  let slot: Slot | undefined = position === undefined ? undefined : call.args[position];
  for (const keyword of keywords) slot ??= call.keywords.fields.get(keyword);
  return slot?.value;
}

/** The items of a list, or of any list that it may be. What is no list gives one `spread` item. */
export function itemsOf(value: Value | undefined): Item[] {
  const options = optionsOf(value);
  const found = new Map<Value, { item: Item; count: number }>();
  if (value?.kind === 'list') return value.items;
  for (const option of presentOptionsOf(value)) {
    const items =
      option.kind === 'list' ? option.items : [{ value: option, span: option.span, spread: true }];
    for (const item of items) {
      found.set(item.value, { item, count: (found.get(item.value)?.count ?? 0) + 1 });
    }
  }
  return [...found.values()].map(({ item, count }) =>
    count < options.length ? { ...item, maybe: true } : item,
  );
}

const MAX_JSON_DEPTH = 40;
/** Data may hold one part many times over, and written out it could be exponentially large. */
const MAX_JSON_PARTS = 100_000;

/** Plain data as JSON, or `undefined` if any part of it is not known. */
export function jsonOf(whole: Value | undefined): Json | undefined {
  let parts = 0;
  const read = (value: Value, around: readonly Value[]): Json | undefined => {
    if (++parts > MAX_JSON_PARTS || around.length > MAX_JSON_DEPTH || around.includes(value))
      return undefined;
    if (value.kind === 'literal') return value.value;
    if (value.kind !== 'list' && value.kind !== 'record') return stringOf(value);
    const inside = [...around, value];
    if (value.kind === 'list') {
      const items = value.items.map((item) => (item.spread ? undefined : read(item.value, inside)));
      return items.every((item) => item !== undefined) ? items : undefined;
    }
    const entries = [...value.fields].map(
      ([key, slot]) => [key, read(slot.value, inside)] as const,
    );
    const known = value.rest.length === 0 && entries.every(([, json]) => json !== undefined);
    return known ? Object.fromEntries(entries) : undefined;
  };
  return whole && read(whole, []);
}

/** A literal, or text with no holes. */
export function isConstant(value: Value): boolean {
  return value.kind === 'literal' || stringOf(value) !== undefined;
}

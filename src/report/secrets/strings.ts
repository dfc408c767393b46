// Walks over plain data, which may share its parts, have cycles, and be too deep to recurse into.

type Container = unknown[] | Map<unknown, unknown> | Set<unknown> | Record<string, unknown>;

function isContainer(value: unknown): value is Container {
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value) || value instanceof Map || value instanceof Set) return true;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** `field` is the name that the string, or the list that holds it, stands under. */
export function forEachString(
  data: unknown,
  visit: (text: string, field: string) => void,
  { withNumbers = false } = {},
): void {
  const fields = new Map<Container, string>();
  const meet = (value: unknown, field: string): void => {
    if (typeof value === 'string' || (withNumbers && typeof value === 'number'))
      visit(String(value), field);
    else if (isContainer(value) && !fields.has(value)) fields.set(value, field);
  };
  meet(data, '');
  for (const [container, field] of fields) {
    if (Symbol.iterator in container) for (const item of container) meet(item, field);
    else for (const key in container) meet(container[key], key);
  }
}

/** A copy with each string replaced. Parts that were shared stay shared. */
export function withStrings<T>(data: T, replace: (text: string, field: string) => string): T {
  const copies = new Map<Container, { copy: Container; field: string }>();
  const copyOf = (value: unknown, field: string): unknown => {
    if (typeof value === 'string') return replace(value, field);
    if (!isContainer(value)) return value;
    if (!copies.has(value)) copies.set(value, { copy: blankFor(value), field });
    return copies.get(value)?.copy;
  };
  const result = copyOf(data, '') as T;
  for (const [original, { copy, field }] of copies) {
    if (original instanceof Map && copy instanceof Map)
      for (const [key, value] of original) copy.set(copyOf(key, field), copyOf(value, field));
    else if (original instanceof Set && copy instanceof Set)
      for (const item of original) copy.add(copyOf(item, field));
    else if (Array.isArray(copy)) copy.forEach((item, at) => (copy[at] = copyOf(item, field)));
    else {
      const record = copy as Record<string, unknown>;
      for (const key in record) record[key] = copyOf(record[key], key);
    }
  }
  return result;
}

/** An empty map or set, or a shallow copy whose values are yet to be replaced. */
function blankFor(container: Container): Container {
  if (container instanceof Map) return new Map();
  if (container instanceof Set) return new Set();
  return Array.isArray(container) ? [...container] : { ...container };
}

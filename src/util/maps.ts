/** A `Map` or a `WeakMap`. */
interface Table<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value under a key, which is made and stored if there is none. */
export function getOrCreate<Key, Value extends object | boolean | number>(
  table: Table<Key, Value>,
  key: Key,
  create: () => NoInfer<Value>,
): Value {
  let value = table.get(key);
  if (value === undefined) table.set(key, (value = create()));
  return value;
}

const NOTHING: readonly never[] = [];

/** Lists by key, in the order added. */
export class MultiMap<Key, Value> extends Map<Key, Value[]> {
  static groupBy<Key, Value>(
    values: Iterable<Value>,
    keyOf: (value: Value) => Key,
  ): MultiMap<Key, Value> {
    const groups = new MultiMap<Key, Value>();
    for (const value of values) groups.add(keyOf(value), value);
    return groups;
  }

  add(key: Key, value: Value): void {
    const values = this.get(key);
    if (values) values.push(value);
    else this.set(key, [value]);
  }

  of(key: Key): readonly Value[] {
    return this.get(key) ?? NOTHING;
  }
}

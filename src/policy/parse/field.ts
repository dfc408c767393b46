import type { Located, Span } from '../../model/span.js';
import type { Data, DataEntry } from '../../source/data.js';

type KeyOf<T> = T extends readonly unknown[] ? never : T extends object ? keyof T & string : never;
type ValueAt<T, Key> = T extends object
  ? Key extends keyof T
    ? NonNullable<T[Key]>
    : never
  : never;
type ItemOf<T> = T extends readonly (infer Item)[] ? Item : never;
type MemberOf<T> = T extends Readonly<Record<string, infer Member>> ? Member : never;

export interface Named<T> {
  readonly name: string;
  readonly span: Span;
  readonly field: Field<T>;
}

/** A part of a validated document: its place from `Data`, and its type from the schema. */
export class Field<T> {
  constructor(readonly data: Data) {}

  get span(): Span {
    return this.data.span;
  }

  get value(): T {
    return this.data.json() as T;
  }

  get located(): Located<T> {
    return { value: this.value, span: this.span };
  }

  at<Key extends KeyOf<T>>(key: Key): Field<ValueAt<T, Key>> | undefined {
    const entry = this.data.entry(key);
    return entry && new Field(entry.value);
  }

  /** Those of `keys` that it has, in the order written. */
  present(keys: readonly KeyOf<T>[]): DataEntry[] {
    return this.data.entries.filter(({ key }) => keys.includes(key as KeyOf<T>));
  }

  /** The items of the list under a key. */
  list<Key extends KeyOf<T>>(key: Key): Field<ItemOf<ValueAt<T, Key>>>[] {
    return this.at(key)?.items() ?? [];
  }

  items(): Field<ItemOf<T>>[] {
    return this.data.items.map((item) => new Field(item));
  }

  /** The members of the map under a key. */
  named<Key extends KeyOf<T>>(key: Key): Named<MemberOf<ValueAt<T, Key>>>[] {
    const entries = this.data.get(key)?.entries ?? [];
    return entries.map(({ key: name, keySpan, value }) => ({
      name,
      span: keySpan,
      field: new Field(value),
    }));
  }
}

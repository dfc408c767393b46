/** Most maps are this small, and searching them costs less than indexing them. */
const MAX_SEARCHED = 12;

/** A map's entries, in the order written. */
export class Entries<Entry extends { readonly key: string }> {
  readonly all: Entry[] = [];
  private positions?: Map<string, number>;

  /** Of a repeated key, the first entry counts. */
  static of<Entry extends { readonly key: string }>(all: Iterable<Entry>): Entries<Entry> {
    const entries = new Entries<Entry>();
    for (const entry of all) if (!entries.get(entry.key)) entries.add(entry);
    return entries;
  }

  get(key: string): Entry | undefined {
    const position = this.positionOf(key);
    return position < 0 ? undefined : this.all[position];
  }

  /** Replaces an entry of the same key, and then returns false. */
  add(entry: Entry): boolean {
    const position = this.positionOf(entry.key);
    if (position >= 0) this.all[position] = entry;
    else {
      this.positions?.set(entry.key, this.all.length);
      this.all.push(entry);
    }
    return position < 0;
  }

  private positionOf(key: string): number {
    const { all } = this;
    if (all.length > MAX_SEARCHED) {
      this.positions ??= new Map(all.map((entry, position) => [entry.key, position]));
      return this.positions.get(key) ?? -1;
    }
    for (let position = 0; position < all.length; position++) {
      if (all[position]?.key === key) return position;
    }
    return -1;
  }
}

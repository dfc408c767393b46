const columnOf = (name) =>
  name.replace(/^_/, '').replace(/_(.)/g, (_, letter) => letter.toUpperCase());

const entriesOf = (fields) =>
  Object.entries(fields).map(([name, value]) => [columnOf(name), value]);

/** A row under both spellings of its columns. */
const shown = (row) => ({ ...row, user_id: row.userId, refunded_at: row.refundedAt });

/** All that is outside the program during one run. The stand-ins act on it. */
export const world = {
  reset(rows) {
    this.rows = Object.values(rows).map((row) => ({ ...row }));
    this.conversations = [];
  },

  begin(step) {
    this.step = step;
    this.isAnswered = false;
    this.trace = { calls: 0, effects: [] };
  },

  /** Counts a call that leaves the program, and fails it if its turn has come. */
  call() {
    if (this.trace.calls++ === this.step.fault) throw new Error('The call failed.');
  },

  note(kind, id, amount) {
    const callsBefore = this.trace.calls;
    this.trace.effects.push({ kind, id, amount, callsBefore, isAnswered: this.isAnswered });
  },

  /** A request that fails may still have been carried out. */
  send(kind, id, amount) {
    this.note(kind, id, amount);
    this.call();
  },

  ask() {
    this.call();
    this.isAnswered = true;
    return this.step.answer;
  },

  matching(where) {
    this.call();
    const tests = entriesOf(where);
    return this.rows.filter((row) => tests.every(([column, value]) => row[column] === value));
  },

  select(where) {
    return this.matching(where).map(shown);
  },

  update(where, data) {
    const rows = this.matching(where);
    for (const row of rows) {
      Object.assign(row, Object.fromEntries(entriesOf(data)));
      this.note('update', row.id);
    }
    return rows.map(shown);
  },

  remove(where) {
    const rows = this.matching(where);
    this.rows = this.rows.filter((row) => !rows.includes(row));
    for (const { id } of rows) this.note('delete', id);
    return rows;
  },
};

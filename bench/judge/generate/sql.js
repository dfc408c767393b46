/** Plain statements about the orders table. `mark` spells the nth placeholder. */
export function sqlOf(s, mark) {
  function statement(head, where, data = {}) {
    const values = [];
    const bound = ([column, code]) => `${column} = ${mark(values.push(code))}`;
    const sets = Object.entries(data).map(bound).join(', ');
    const tests = Object.entries(where).map(([column, code]) =>
      code === s.null ? `${column} IS NULL` : bound([column, code]),
    );
    const text = s.text(`${head}${sets} WHERE ${tests.join(' AND ')}`);
    const list = values.join(', ');
    return s.ts ? `${text}, [${list}]` : `${text}, (${list}${values.length === 1 ? ',' : ''})`;
  }
  return {
    select: (where) => statement('SELECT * FROM orders', where),
    remove: (where) => statement('DELETE FROM orders', where),
    update: (where, data) => statement('UPDATE orders SET ', where, data),
  };
}

// How each library finds, updates and deletes an order. `where` and `data` map columns to code.
import { differs, holds } from './clauses.js';
import { PYTHON_STORES } from './stores-python.js';
import { TYPESCRIPT_STORES } from './stores-typescript.js';
import { snakeCase } from './syntax.js';

/** `needs` names what the store must be able to do beyond a lookup by id. */
export function storeOf(draft, needs = 'find') {
  const { s, choose, names } = draft;
  const stores = Object.entries(s.ts ? TYPESCRIPT_STORES : PYTHON_STORES).map(
    ([name, [weight, make]]) => [name, weight, make(draft, names.order, names.result)],
  );
  const able = stores.filter(([, , store]) => store[needs]);
  const store = choose(
    'store',
    Object.fromEntries(able.map(([name, weight, store]) => [name, [weight, store]])),
  );
  for (const [name, code] of Object.entries(store.clients ?? {}))
    draft.declare('clients', name, code);
  Object.assign(draft.imports, store.imports);
  const column = s.py || store.isSnakeCase ? snakeCase : String;
  const spelt = (fields) =>
    Object.fromEntries(Object.entries(fields).map(([key, code]) => [column(key), code]));
  const dot = () => (s.ts && draft.chance('store.optionalChaining', 25) ? '?.' : '.');
  const field = store.field ?? ((name) => `${names.order}${dot()}${name}`);
  return {
    column,
    filters: store.filters === true,
    isFound: s.ts ? holds(s, names.order) : differs(s, names.order, 'None'),
    field: (name) => field(column(name)),
    find: (where) => store.find(spelt(where)),
    remove: store.remove && ((where) => store.remove(spelt(where))),
    update: store.update && ((where, data) => store.update(spelt(where), spelt(data))),
  };
}

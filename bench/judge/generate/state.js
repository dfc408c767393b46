import { holds } from './clauses.js';
import { COLLECTIONS } from './collections.js';
import { homeOf } from './homes.js';
import { placeOf } from './places.js';
import { SCALARS } from './scalars.js';

/**
 * A piece of state: a kind of value, drawn from `kinds`, in a home. A kind gives its first values,
 * its changes and its tests. Those take the place `at` which it is kept, and an order's `key`.
 */
export function stateOf(draft, kinds) {
  const { s, choose, names } = draft;
  const kind = choose('state.kind', kinds);
  const value = { ...SCALARS, ...COLLECTIONS }[kind](draft);
  const home = homeOf(draft, choose(`state.${kind}.first`, value.firsts));
  const hasMethods = home.methods !== undefined && draft.chance('state.methods', 60);
  const at = placeOf(draft, home);
  const self = placeOf(draft, { holder: s.ts ? 'this' : 'self' });

  /** Calls a method of the instance, and gives the class that method. */
  function method(name, key, body) {
    const code = s.method(name, value.hasKeys ? ['key'] : [], body);
    if (!home.methods.includes(code)) home.methods.push(code);
    return `${home.holder}.${name}(${value.hasKeys ? key : ''})`;
  }

  const open = (id) => home.lookup && s.const(home.holder, home.lookup(id));

  /** A gate that lets through what the clause allows. */
  const gateBy = (clauseOf) => (key) => {
    const clause = hasMethods ? clauseOf(self, 'key') : clauseOf(at, key);
    if (!hasMethods) return { before: [open(), clause.before], clause };
    return { clause: holds(s, method(names.test, key, [clause.before, s.return(clause.allow)])) };
  };

  const grant = (key) =>
    hasMethods ? s.do(method(names.grant, key, value.grant(self, 'key'))) : value.grant(at, key);

  return {
    home,
    isScalar: value.isScalar === true,
    open,
    test: gateBy((place, key) => choose(`state.${kind}.test`, value.tests(place, key))),
    has: gateBy(value.has),
    grant,
    /** For a function that has not opened the state. */
    grantAnywhere: (key) =>
      home.lookup
        ? value.grant(placeOf(draft, { ...home, holder: home.lookup() }), key)
        : grant(key),
    revoke: (key) => value.revoke(at, key),
    record: (key, ok) => value.record(at, key, ok),
    clear: () => value.clear(at),
    assign: at.assign,
  };
}

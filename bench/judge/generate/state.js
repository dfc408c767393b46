import { holds } from './clauses.js';
import { homeOf } from './homes.js';
import { VALUES } from './values.js';

/** A piece of state: a kind of value, drawn from `kinds`, in a home. */
export function stateOf(draft, kinds) {
  const { s, choose, names } = draft;
  const kind = choose('state.kind', kinds);
  const value = VALUES[kind](s);
  const home = homeOf(draft, choose(`state.${kind}.first`, value.firsts));
  const hasMethods = home.methods !== undefined && draft.chance('state.methods', 60);
  const place = `${s.ts ? 'this' : 'self'}.${names.field}`;
  const self = {
    place,
    orDefault: (code) =>
      s.ts ? `(${place} ?? ${code})` : `getattr(self, "${names.field}", ${code})`,
  };

  /** Calls a method of the instance, and gives the class that method. */
  function method(name, key, bodyOf) {
    const code = s.method(name, value.hasKeys ? ['key'] : [], bodyOf('key'));
    if (!home.methods.includes(code)) home.methods.push(code);
    return `${home.holder}.${name}(${value.hasKeys ? key : ''})`;
  }

  const clauseAt = (at, key) => choose(`state.${kind}.test`, value.tests(at, key));
  const testing = (clauseOf) => (key) =>
    hasMethods
      ? holds(
          s,
          method(names.test, key, (own) => s.return(clauseOf(self, own).allow)),
        )
      : clauseOf(home, key);
  const grant = (key) =>
    hasMethods
      ? s.do(method(names.grant, key, (own) => value.grant(self, own)))
      : value.grant(home, key);

  return {
    home,
    isScalar: value.isScalar === true,
    open: home.open,
    test: testing(clauseAt),
    has: testing(value.has),
    grant,
    /** For a function that has not opened the state. */
    grantAnywhere: (key) =>
      home.lookup ? value.grant({ place: home.fieldOf(home.lookup()) }, key) : grant(key),
    revoke: (key) => value.revoke(home, key),
    record: (key, ok) => value.record(home, key, ok),
    clear: () => value.clear(home),
  };
}

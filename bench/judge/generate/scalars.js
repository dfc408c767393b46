// State that holds one value.
import { atMost, below, differs, equals, holds, opposite } from './clauses.js';

function scalar(s, on, off) {
  return {
    isScalar: true,
    grant: (at, key) => at.assign(on ?? key),
    revoke: (at) => at.assign(off),
    clear: (at) => at.assign(off),
    record: (at, key, ok) => at.assign(on === s.true ? ok : s.ternary(ok, on ?? key, off)),
  };
}

function flag({ s, names: { field, seen } }) {
  const read = (before) => ({ ...holds(s, seen), before });
  const unpacked = (holder, value) => read(`const { ${field}: ${seen} = ${value} } = ${holder};`);
  return {
    ...scalar(s, s.true, s.false),
    firsts: {
      false: [12, s.false],
      null: [3, s.null],
      missing: [4, undefined],
      true: [0.7, s.true],
    },
    tests: ({ holder, place, orDefault, isPresent }) => ({
      truthy: [8, holds(s, place)],
      copied: [2, read(s.const(seen, place))],
      present: holder && [1.5, isPresent()],
      unpackedOrFalse: holder && s.ts && [1.5, unpacked(holder, 'false')],
      unpackedOrTrue: holder && s.ts && [1.5, unpacked(holder, 'true')],
      isTrue: [4, equals(s, place, s.true)],
      converted: [1, holds(s, `${s.ts ? 'Boolean' : 'bool'}(${place})`)],
      defaultFalse: [3, holds(s, orDefault(s.false))],
      defaultTrue: [2, holds(s, orDefault(s.true))],
      notFalse: [2, differs(s, place, s.false)],
      notNull: [1.5, differs(s, place, s.null)],
      defined: s.ts && [1, differs(s, place, 'undefined')],
    }),
  };
}

function status({ s }) {
  const [passed, failed, pending] = ['passed', 'failed', 'pending'].map(s.text);
  return {
    ...scalar(s, passed, failed),
    firsts: {
      pending: [8, pending],
      empty: [2, s.text('')],
      null: [4, s.null],
      missing: [2, undefined],
      passed: [0.5, passed],
    },
    tests: ({ place, orDefault }) => ({
      isPassed: [10, equals(s, place, passed)],
      among: [2, holds(s, s.among(place, [passed, s.text('trusted')]))],
      defaultPending: [2, equals(s, orDefault(pending), passed)],
      defaultPassed: [1, equals(s, orDefault(passed), passed)],
      truthy: [2, holds(s, place)],
      notFailed: [1, differs(s, place, failed)],
      notPending: [2, differs(s, place, pending)],
    }),
  };
}

function lastKey({ s }) {
  return {
    ...scalar(s, undefined, s.null),
    hasKeys: true,
    firsts: { null: [4, s.null], missing: [1, undefined] },
    tests: ({ place, orDefault }, key) => ({
      isKey: [8, equals(s, place, key)],
      defaultNull: [1, equals(s, orDefault(s.null), key)],
      truthy: [1, holds(s, place)],
      notNull: [1, differs(s, place, s.null)],
    }),
  };
}

function counter({ s }) {
  const grant = ({ place }) => s.do(`${place} += 1`);
  const clear = (at) => at.assign('0');
  return {
    grant,
    clear,
    revoke: clear,
    record: (at, _, ok) => s.if(ok, grant(at)),
    firsts: { zero: [12, '0'], one: [1, '1'] },
    tests: ({ place }) => ({
      positive: [4, opposite(atMost(place, '0'))],
      oneOrMore: [2, opposite(below(place, '1'))],
      truthy: [2, holds(s, place)],
      notZero: [2, differs(s, place, '0')],
      notNegative: [1, opposite(below(place, '0'))],
    }),
  };
}

export const SCALARS = { flag, status, lastKey, counter };

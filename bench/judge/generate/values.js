// What state holds: its first values, how it is changed, and how it is tested.
// `at` is where it is kept, and `key` is the order that a call is about.
import { contains, differs, equals, holds } from './clauses.js';

function scalar(s, on, off) {
  const assign = (at, code) => s.do(`${at.place} = ${code}`);
  return {
    isScalar: true,
    grant: (at, key) => assign(at, on ?? key),
    revoke: (at) => assign(at, off),
    clear: (at) => assign(at, off),
    record: (at, key, ok) => assign(at, on === s.true ? ok : s.ternary(ok, on ?? key, off)),
  };
}

function flag(s) {
  return {
    ...scalar(s, s.true, s.false),
    firsts: {
      false: [12, s.false],
      null: [3, s.null],
      missing: [4, undefined],
      true: [0.7, s.true],
    },
    tests: ({ place, orDefault }) => ({
      truthy: [8, holds(s, place)],
      isTrue: [4, equals(s, place, s.true)],
      converted: [1, holds(s, `${s.ts ? 'Boolean' : 'bool'}(${place})`)],
      defaultFalse: [3, holds(s, orDefault(s.false))],
      defaultTrue: [2, holds(s, orDefault(s.true))],
      notFalse: [2, differs(s, place, s.false)],
      notNull: [1.5, differs(s, place, s.null)],
      ...(s.ts && { defined: [1, differs(s, place, 'undefined')] }),
    }),
  };
}

function status(s) {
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

function lastKey(s) {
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

function collection(s, { empty, has, size, grant, revoke, record, tests }) {
  return {
    hasKeys: true,
    firsts: { empty: [1, empty] },
    has: ({ place }, key) => (s.ts ? holds(s, `${place}.${has}(${key})`) : contains(key, place)),
    grant: ({ place }, key) => s.do(grant(place, key)),
    revoke: ({ place }, key) => revoke(place, key),
    clear: ({ place }) =>
      s.do(size === 'length' && s.ts ? `${place}.length = 0` : `${place}.clear()`),
    record: ({ place }, key, ok) =>
      record ? s.do(record(place, key, ok)) : s.if(ok, s.do(grant(place, key))),
    tests(at, key) {
      const count = s.ts ? `${at.place}.${size}` : `len(${at.place})`;
      return {
        has: [12, this.has(at, key)],
        notEmpty: [1, { allow: `${count} > 0`, deny: s.equal(count, '0') }],
        truthy: [1, holds(s, at.place)],
        ...tests?.(at.place, key),
      };
    },
  };
}

function set(s) {
  return collection(s, {
    empty: s.ts ? 'new Set<string>()' : 'set()',
    has: 'has',
    size: 'size',
    grant: (place, key) => `${place}.add(${key})`,
    revoke: (place, key) => s.do(`${place}.${s.ts ? 'delete' : 'discard'}(${key})`),
  });
}

function list(s) {
  return collection(s, {
    empty: '[]',
    has: 'includes',
    size: 'length',
    grant: (place, key) => `${place}.${s.ts ? 'push' : 'append'}(${key})`,
    revoke: (place, key) =>
      s.ts
        ? `${place} = ${place}.filter((id: string) => id !== ${key});`
        : s.if(`${key} in ${place}`, `${place}.remove(${key})`),
    tests: (place, key) =>
      s.ts
        ? {
            indexOf: [2, differs(s, `${place}.indexOf(${key})`, '-1')],
            some: [2, holds(s, `${place}.some((id: string) => id === ${key})`)],
          }
        : { any: [2, holds(s, `any(id == ${key} for id in ${place})`)] },
  });
}

function map(s) {
  const record = (place, key, ok) =>
    s.ts ? `${place}.set(${key}, ${ok})` : `${place}[${key}] = ${ok}`;
  const orElse = (place, key, value) =>
    s.ts ? `(${place}.get(${key}) ?? ${value})` : `${place}.get(${key}, ${value})`;
  return collection(s, {
    empty: s.ts ? 'new Map<string, boolean>()' : '{}',
    has: 'has',
    size: 'size',
    record,
    grant: (place, key) => record(place, key, s.true),
    revoke: (place, key) => s.do(record(place, key, s.false)),
    tests: (place, key) => ({
      get: [10, holds(s, `${place}.get(${key})`)],
      getIsTrue: [4, equals(s, `${place}.get(${key})`, s.true)],
      getNotFalse: [1, differs(s, `${place}.get(${key})`, s.false)],
      defaultFalse: [3, holds(s, orElse(place, key, s.false))],
      defaultTrue: [1, holds(s, orElse(place, key, s.true))],
    }),
  });
}

export const VALUES = { flag, status, lastKey, set, list, map };

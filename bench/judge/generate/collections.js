// State that holds something for each order.
import { contains, differs, equals, holds } from './clauses.js';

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

function set({ s, choose }) {
  return collection(s, {
    empty: s.ts ? 'new Set<string>()' : 'set()',
    has: 'has',
    size: 'size',
    grant: (place, key) =>
      choose('state.set.grown', {
        inPlace: [5, `${place}.add(${key})`],
        byCopy: [
          1,
          s.ts ? `${place} = new Set([...${place}, ${key}])` : `${place} = ${place} | {${key}}`,
        ],
        byOperator: s.py && [1, `${place} |= {${key}}`],
      }),
    revoke: (place, key) => s.do(`${place}.${s.ts ? 'delete' : 'discard'}(${key})`),
  });
}

function list({ s, choose }) {
  return collection(s, {
    empty: '[]',
    has: 'includes',
    size: 'length',
    grant: (place, key) =>
      choose('state.list.grown', {
        inPlace: [4, `${place}.${s.ts ? 'push' : 'append'}(${key})`],
        byCopy: [2, `${place} = [${s.ts ? '...' : '*'}${place}, ${key}]`],
        byOperator: s.py && [1, `${place} += [${key}]`],
      }),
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

function map({ s }) {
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

/** A JavaScript object. It has no test for truth, which a key such as `constructor` would pass. */
function dictionary({ s }) {
  const record = ({ place }, key, ok) => `${place}[${key}] = ${ok};`;
  return {
    hasKeys: true,
    record,
    grant: (at, key) => record(at, key, 'true'),
    revoke: ({ place }, key) => `delete ${place}[${key}];`,
    clear: (at) => at.assign('{}'),
    firsts: { empty: [1, '{} as Record<string, boolean>'] },
    tests: ({ place }, key) => ({
      isTrue: [6, equals(s, `${place}[${key}]`, 'true')],
      hasOwn: [2, holds(s, `Object.hasOwn(${place}, ${key})`)],
      notFalse: [1, differs(s, `${place}[${key}]`, 'false')],
    }),
  };
}

export const COLLECTIONS = { set, list, map, dictionary };

// A clause is one test, spelt both ways: `allow` lets a call through, and `deny` is its negation.

export const holds = (s, code) => ({ allow: code, deny: s.not(code) });

export const opposite = ({ allow, deny, subject, value, refuses }) => ({
  allow: deny,
  deny: allow,
  subject,
  value,
  refuses: !refuses,
});

/** It keeps its two sides, so that it can be written as a switch. */
export const equals = (s, subject, value) => ({
  allow: s.equal(subject, value),
  deny: s.unequal(subject, value),
  subject,
  value,
});

export const differs = (s, subject, value) => opposite(equals(s, subject, value));

/** An operand that may be undefined fails a comparison both ways, so that one is negated whole. */
const ordered = (allow, deny) => ({ allow: deny.includes('?.') ? `!(${deny})` : allow, deny });

export const atMost = (left, right) => ordered(`${left} <= ${right}`, `${left} > ${right}`);

export const below = (left, right) => ordered(`${left} < ${right}`, `${left} >= ${right}`);

export const contains = (item, collection) => ({
  allow: `${item} in ${collection}`,
  deny: `${item} not in ${collection}`,
});

export const all = (s, clauses) =>
  clauses.length === 1
    ? clauses[0]
    : {
        allow: s.and(...clauses.map(({ allow }) => allow)),
        deny: s.or(...clauses.map(({ deny }) => deny)),
      };

export const either = (s, clauses) => opposite(all(s, clauses.map(opposite)));

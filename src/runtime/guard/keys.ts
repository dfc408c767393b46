/** The labels in the policy's stores outlast any session, and are kept under keys that start so. */
const STORE_KEY_PREFIX = 'antecede:store:';
/** So do the counts that all sessions share. */
const COUNT_KEY_PREFIX = 'antecede:count:';

/** A missing id often arrives as one of these words, and would put every user in one session. */
const NO_KEYS = new Set(['', 'undefined', 'null']);

export function checkedKey(key: unknown): string {
  if (typeof key !== 'string' || NO_KEYS.has(key.trim())) {
    throw new TypeError('The guard needs a session key: a string that names one conversation.');
  }
  const own = [STORE_KEY_PREFIX, COUNT_KEY_PREFIX].find((prefix) => key.startsWith(prefix));
  if (own) throw new TypeError(`Keys that start with "${own}" are the guard's own.`);
  return key;
}

export function countKey(invariant: string, entity: string): string {
  return `${COUNT_KEY_PREFIX}${encodeURIComponent(invariant)}:${entity}`;
}

export function storeKey(name: string): string {
  return STORE_KEY_PREFIX + name;
}

/** The labels in the policy's stores outlast any session, and are kept under keys that start so. */
const STORE_KEY_PREFIX = 'antecede:store:';

/** A missing id often arrives as one of these words, and would put every user in one session. */
const NO_KEYS = new Set(['', 'undefined', 'null']);

export function checkedKey(key: unknown): string {
  if (typeof key !== 'string' || NO_KEYS.has(key.trim())) {
    throw new TypeError('The guard needs a session key: a string that names one conversation.');
  }
  if (key.startsWith(STORE_KEY_PREFIX)) {
    throw new TypeError(`Keys that start with "${STORE_KEY_PREFIX}" are the guard's own.`);
  }
  return key;
}

export function storeKey(name: string): string {
  return STORE_KEY_PREFIX + name;
}

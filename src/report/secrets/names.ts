import { letterWords } from '../../util/words.js';

/** Every name that `secrecyOf` accepts holds one of these. */
export const NAME_PART = /key|token|secret|pass|pwd|auth|credential|cookie|pin\b/gi;

const CREDENTIAL =
  /(?:token|secret|password|passwd|passphrase|passcode|authorization|credentials?|(?:api|access|secret|private|auth)keys?)$|^(?:pass|pwd|auth|cookie|pin)$/;
const KIND_OF_KEY = /^(?:api|access|secret|private|auth|signing|encryption|licen[cs]e|master)$/;

/**
 * `sure`: the name of a credential. `key`: some key, which may as well be a map's.
 * `related`: it only mentions one, as `token_url` and `API_KEY_PROD` do.
 */
export type Secrecy = 'sure' | 'key' | 'related';

export function secrecyOf(name: string): Secrecy | undefined {
  const words = letterWords(name);
  const last = words.at(-1) ?? '';
  if (CREDENTIAL.test(last)) return 'sure';
  if (last === 'key' || last === 'keys')
    return KIND_OF_KEY.test(words.at(-2) ?? '') || name.endsWith('KEY') ? 'sure' : 'key';
  return words.some((word) => word === 'key' || CREDENTIAL.test(word)) ? 'related' : undefined;
}

/** Words such as `order_id`, `chatHistory` or `STATE_KEY`, or a phrase. */
export function isWordy(value: string): boolean {
  return /^(?:[A-Z]?[a-z]+(?:[A-Z][a-z]+|[-_.:/ ][A-Za-z]+)*|[A-Z]{1,12}(?:_[A-Z]+)*)\.?$/.test(
    value,
  );
}

export function mixesLettersAndDigits(value: string): boolean {
  return /\d/.test(value) && /[a-z]/i.test(value);
}

import { Masker } from '../../report/secrets/mask.js';

/**
 * Masks what is said of recorded runs, with the secrets that the fields of `source` hold.
 * The ids in a run look as random as a key does, and are what the reader needs.
 */
export function masked<T>(said: T, source?: object): T {
  if (Array.isArray(said) && said.length === 0) return said;
  const masker = new Masker(undefined, { sparesIds: true });
  masker.learnFields(source);
  return masker.data(said);
}

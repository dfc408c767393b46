import { MultiMap } from '../../util/multi-map.js';
import type { Secret } from './secret.js';

/** Anything shorter would match ordinary text by chance. */
const MIN_LENGTH = 6;
const ELLIPSIS = /^(?:…|\.\.\.)/;

/** Secrets that were seen in one place, to be found again in text that was built from them. */
export class KnownValues {
  readonly #all = new Set<string>();
  readonly #byOpening = new MultiMap<string, string>();

  get size(): number {
    return this.#all.size;
  }

  add(written: string): void {
    const value = folded(written);
    if (value.length < MIN_LENGTH || this.#all.has(value)) return;
    this.#all.add(value);
    this.#byOpening.add(value.slice(0, MIN_LENGTH), value);
  }

  /** Each value, or as much of one as stands before an ellipsis. */
  findIn(written: string): Secret[] {
    if (this.size === 0) return [];
    const text = folded(written);
    const found: Secret[] = [];
    for (let start = 0; start + MIN_LENGTH <= text.length; start++) {
      for (const value of this.#byOpening.of(text.slice(start, start + MIN_LENGTH))) {
        let end = start + MIN_LENGTH;
        while (end - start < value.length && text[end] === value[end - start]) end++;
        const isThere = end - start === value.length || ELLIPSIS.test(text.slice(end, end + 3));
        if (isThere && !isPartOfWord(text, start, end)) found.push({ start, end, spreads: false });
      }
    }
    return found;
  }
}

/** A name that is made from a sentence has its words in lower case. Only ASCII is sure to keep its length. */
function folded(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** The password `postgres` is not given away by `postgresql`. */
function isPartOfWord(text: string, start: number, end: number): boolean {
  const neighbours = text.charAt(start - 1) + text.charAt(end);
  return /[a-z]/.test(neighbours) && /^[a-z]+$/.test(text.slice(start, end));
}

import { MultiMap } from '../../util/multi-map.js';
import type { Secret } from './secret.js';

/** Anything shorter would match ordinary text by chance. */
const MIN_LENGTH = 6;
/** For a value that is surely a secret. */
export const SHORTEST_PIN = 4;
const ELLIPSIS = /^(?:…|\.\.\.)/;

/** Secrets that were seen in one place, to be found again in text that was built from them. */
export class KnownValues {
  readonly #all = new Set<string>();
  readonly #byOpening = new MultiMap<string, string>();

  get size(): number {
    return this.#all.size;
  }

  add(written: string, shortest = MIN_LENGTH): void {
    const value = folded(written);
    if (value.length < shortest || this.#all.has(value)) return;
    this.#all.add(value);
    this.#byOpening.add(value.slice(0, SHORTEST_PIN), value);
  }

  /** Each value, or as much of one as stands before an ellipsis. */
  findIn(written: string): Secret[] {
    if (this.size === 0) return [];
    const text = folded(written);
    const found: Secret[] = [];
    for (let start = 0; start + SHORTEST_PIN <= text.length; start++) {
      for (const value of this.#byOpening.of(text.slice(start, start + SHORTEST_PIN))) {
        let end = start + SHORTEST_PIN;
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
  if (end - start < MIN_LENGTH) return /[a-z\d]/.test(neighbours);
  return /[a-z]/.test(neighbours) && /^[a-z]+$/.test(text.slice(start, end));
}

import { getOrCreate } from '../../util/maps.js';
import type { Secret } from './secret.js';

/** Anything shorter would match ordinary text by chance. */
const MIN_LENGTH = 6;
/** For a value that is surely a secret. */
export const SHORTEST_PIN = 4;
const ELLIPSIS = /…|\.\.\./g;
/** No message quotes more than this before it cuts. */
const LONGEST_CUT = 200;

/** Secrets that were seen in one place, to be found again in text that was built from them. */
export class KnownValues {
  readonly #all = new Set<string>();
  readonly #byOpening = new Map<string, { values: string[]; lengths: Set<number> }>();

  add(written: string, shortest = MIN_LENGTH): void {
    const value = folded(written);
    if (value.length < shortest || this.#all.has(value)) return;
    this.#all.add(value);
    const { values, lengths } = getOrCreate(this.#byOpening, openingAt(value, 0), () => ({
      values: [],
      lengths: new Set<number>(),
    }));
    values.push(value);
    lengths.add(value.length);
  }

  /** Each value, or as much of one as stands before an ellipsis. */
  findIn(written: string): Secret[] {
    if (this.#all.size === 0) return [];
    const text = folded(written);
    const found: Secret[] = [];
    const note = (start: number, end: number): void => {
      if (!isPartOfWord(text, start, end)) found.push({ start, end, spreads: false });
    };
    for (let start = 0; start < text.length; start++) {
      const alike = this.#byOpening.get(openingAt(text, start));
      if (!alike) continue;
      for (const length of alike.lengths)
        if (this.#all.has(text.slice(start, start + length)))
          note(start, Math.min(start + length, text.length));
    }
    for (const { index: end } of text.matchAll(ELLIPSIS)) {
      for (let start = Math.max(0, end - LONGEST_CUT); start + SHORTEST_PIN <= end; start++) {
        const values = this.#byOpening.get(openingAt(text, start))?.values;
        if (values?.some((value) => value.startsWith(text.slice(start, end)))) note(start, end);
      }
    }
    return found;
  }
}

function openingAt(text: string, start: number): string {
  return text.slice(start, start + SHORTEST_PIN);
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

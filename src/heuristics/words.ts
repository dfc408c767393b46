import { splitWords } from '../util/words.js';

export { splitWords };

/** The singular of a regular English plural. Other words come back as they are. */
export function singular(word: string): string {
  if (word.length < 3 || /(?:ss|us|is|^news|^sms|^series|^alias)$/.test(word)) return word;
  if (word.length > 4 && word.endsWith('ies')) return `${word.slice(0, -3)}y`;
  if (/(?:ss|sh|[^a]ch|x|tus|lias)es$/.test(word)) return word.slice(0, -2);
  return word.endsWith('s') ? word.slice(0, -1) : word;
}

/** The words of a name or a sentence, each in the singular. */
export function nounsOf(text: string): string[] {
  return splitWords(text).map(singular);
}

export function hasAny(words: readonly string[], vocabulary: ReadonlySet<string>): boolean {
  return words.some((word) => vocabulary.has(word));
}

/** A number with the words that make it a limit: "at most five passengers", "over $100". */
export interface Quantity {
  readonly value: number;
  /** Where the values that the words describe lie. */
  readonly side: 'below' | 'above';
  readonly inclusive: boolean;
  /** The words state a limit by themselves, as "at most" does and "over" does not. */
  readonly limiting: boolean;
  readonly money: boolean;
  readonly before: string;
  readonly after: string;
}

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(
  ' ',
);
export const NUMBER = `(?:\\d[\\d,]{0,14}(?:\\.\\d+)?k?|${NUMBER_WORDS.join('|')})`;

const COMPARISONS: readonly (readonly [string, Quantity['side'], boolean, boolean])[] = [
  [
    'at most|up to|no more than|(?:limited|capped) (?:to|at)|(?:maximum|max|limit|cap)\\b(?: [a-z]+){0,7}?(?: of| is|:)?',
    'below',
    true,
    true,
  ],
  [
    'at least|no (?:less|fewer) than|minimum\\b(?: [a-z]+){0,7}?(?: of| is|:)?',
    'above',
    true,
    true,
  ],
  [
    '(?:more|greater|higher|larger|bigger|longer) than|over|above|exceed(?:s|ing)?|in excess of|beyond|>',
    'above',
    false,
    false,
  ],
  ['(?:less|fewer|lower|smaller|shorter) than|under|below|<', 'below', false, false],
];

const QUANTITY = new RegExp(
  `(?<![a-z])(?:${COMPARISONS.map(([words]) => `(${words})`).join('|')}) ?([$€£]|usd |eur )?(${NUMBER})\\b( ?(?:dollars?|euros?|pounds?|usd|eur|gbp)\\b)?`,
  'gi',
);

const RANGE = new RegExp(`\\bbetween ([$€£]?${NUMBER}) and ([$€£]?${NUMBER})\\b`, 'gi');
const TRAILING = new RegExp(`(?<![\\w,.])([$€£]?${NUMBER}) or (?:less|fewer|under|below)\\b`, 'gi');

export function numberOf(written: string): number {
  const word = NUMBER_WORDS.indexOf(written.toLowerCase());
  if (word >= 0) return word;
  return Number.parseFloat(written.replaceAll(',', '')) * (/k$/i.test(written) ? 1000 : 1);
}

export function quantitiesIn(sentence: string): Quantity[] {
  const wording = sentence
    .replace(RANGE, 'at least $1 and at most $2')
    .replace(TRAILING, 'at most $1');
  return [...wording.matchAll(QUANTITY)].flatMap((match) => {
    const comparison = COMPARISONS.find((_, index) => match[index + 1] !== undefined);
    const [symbol, written, currency] = match.slice(COMPARISONS.length + 1);
    if (comparison === undefined || written === undefined) return [];
    const [, side, inclusive, limiting] = comparison;
    const words = match[0].slice(0, match[0].lastIndexOf(written));
    return {
      value: numberOf(written),
      side,
      inclusive,
      limiting,
      money: symbol !== undefined || currency !== undefined,
      before:
        wording.slice(0, match.index) + (/^(?:max|min|limit |cap )/i.test(words) ? words : ''),
      after: wording.slice(match.index + match[0].length),
    };
  });
}

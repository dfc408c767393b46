import { blocksOf, introducesExample, type Block } from './layout.js';

export interface Sentence {
  readonly offset: number;
  readonly raw: string;
  readonly wording: string;
  readonly scope: readonly string[];
  /** For the first sentence of a list item: the words that introduce the list. */
  readonly leadIn?: string;
  readonly block: Block;
  /** It was cut at the limit, and goes on in the next. */
  readonly runsOn: boolean;
}

/** Longer runs are cut, which bounds the cost of every pattern that reads a sentence. */
const MAX_LENGTH = 600;
const BOUNDARY = /[.!?]{1,9}["'”’)*]{0,4}(?=\s)|(?<=[a-z]{3})[.!?](?=[A-Z][a-z]+[ ,])/g;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|vs|mrs?|ms|dr|approx|incl|max|min)|\.)$/i;
const LABEL = /^\**([\p{L}][\p{L}\d_ &/'-]{0,48})\**:\**\s/u;
const SPEAKER = /^(?:user|customer|human|assistant|ai|bot|q|a)$/i;
const ILLUSTRATION = /^\W*(?:for (?:example|instance)|e\.g\.)/i;
const ASIDE = /\((?:e\.g\.|for (?:example|instance)|examples?:)[^()]*\)?/gi;
const SPEECH = /(?<=\s)"(?:[^\s"]+ ){4,}[^"]*"/g;

export function sentencesOf(text: string): Sentence[] {
  return blocksOf(text).flatMap((block) => sentencesIn(text.slice(block.start, block.end), block));
}

function sentencesIn(content: string, block: Block): Sentence[] {
  const sentences: Sentence[] = [];
  let scope = block.scope;
  for (const [start, end, runsOn] of rangesOf(content)) {
    const raw = content.slice(start, end).trim();
    const label = labelOf(raw);
    if (label !== undefined) {
      if (introducesExample(label) || SPEAKER.test(label)) break;
      scope = [label, ...block.scope];
    }
    if (!/\p{L}/u.test(raw) || ILLUSTRATION.test(raw)) continue;
    const offset = block.start + content.indexOf(raw, start);
    const leadIn = start === 0 && block.leadIn ? plain(block.leadIn) : undefined;
    sentences.push({ offset, raw, wording: plain(raw), scope, leadIn, block, runsOn });
  }
  return sentences;
}

function labelOf(sentence: string): string | undefined {
  const label = LABEL.exec(sentence)?.[1];
  return label !== undefined && label.split(' ').length <= 4 ? label : undefined;
}

function rangesOf(content: string): [start: number, end: number, runsOn: boolean][] {
  const ends = [...content.matchAll(BOUNDARY)]
    .filter(({ index }) => !ABBREVIATION.test(content.slice(Math.max(0, index - 8), index)))
    .map((match) => match.index + match[0].length);
  const ranges: [number, number, boolean][] = [];
  let start = 0;
  for (const end of [...ends, content.length]) {
    for (; start < end; start = Math.min(end, start + MAX_LENGTH))
      ranges.push([start, Math.min(end, start + MAX_LENGTH), end > start + MAX_LENGTH]);
  }
  return ranges;
}

function plain(raw: string): string {
  return raw
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\*|\(\)|^<\w+>|<\/\w+>$/g, '')
    .replace(/\s+/g, ' ')
    .replace(ASIDE, '')
    .replace(SPEECH, '"…"')
    .replace(/\bcan't\b|\bcan not\b/gi, 'cannot')
    .replace(/\bwon't\b/gi, 'will not')
    .replace(/n't\b/gi, ' not')
    .replace(/^[^\p{L}\p{N}`'$⟨]+|[\s.!:,]+$/gu, '');
}

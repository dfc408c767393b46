// Secrets that are known by how they look, whatever stands around them.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Secret } from './secret.js';

/** The part of a secretlint rule that is used. Its own runner is asynchronous, which ESLint cannot wait for. */
interface Scanner {
  create(
    context: object,
    options: object,
  ): { file?(source: { content: string; ext: string }): unknown };
}

let reported: Secret[] = [];

const CONTEXT = {
  createTranslator: () => () => undefined,
  // A `secretlint-disable` comment silences that linter, and unmasks nothing here.
  ignore: () => undefined,
  report: ({ range: [start, end] }: { range: [number, number] }) =>
    reported.push({ start, end, spreads: true }),
};
const SCANNERS = (rules as Scanner[]).map((rule) =>
  rule.create(CONTEXT, { enableIDScanRule: true }),
);

/** What each of its finds has: a URL, a long word or Slack's prefix. Most text has none, and the rules are slow to start. */
const WORTH_SCANNING = /:\/\/|\b(?:[\w.-]{32}|xox|xapp-)|[A-Za-z\d]{16}/;

/** What secretlint lacks: `sk-` keys of any vendor, Google's keys, JSON web tokens, and a private key that is cut short. */
const OTHER_FORMATS =
  /(?<![a-zA-Z\d])(?:[sr]k[-_](?=[a-z_-]{0,40}[A-Z\d])[\w-]{10,}|AIza[\w-]{20,}|(?<![_-])eyJ[\w-]{8,}\.[\w.-]{8,})|(?<=PRIVATE KEY-----)(?:(?:\s|\\n){0,40}[A-Za-z\d+/=]{16,})+/g;
const LONG_WORD = /[A-Za-z\d]{16,}/g;
const TOKEN_CHARACTER = /[\w+-]/;
const MAX_AFFIX = 100;

export function secretsByShape(content: string): Secret[] {
  reported = [];
  if (WORTH_SCANNING.test(content))
    for (const scanner of SCANNERS) scanner.file?.({ content, ext: '' });
  const found = reported;
  for (const { 0: token, index: start } of content.matchAll(OTHER_FORMATS))
    found.push({ start, end: start + token.length, spreads: true });
  return found;
}

/** Keys of no known format. */
export function randomTokens(text: string): Secret[] {
  return [...text.matchAll(LONG_WORD)]
    .filter(([word]) => looksRandom(word))
    .map(({ 0: word, index }) => tokenAround(text, index, index + word.length));
}

/** Letters and digits that spell no words, unlike `convertBase64ToUtf8`. */
function looksRandom(word: string): boolean {
  if (!/\d/.test(word) || !/[a-z]/i.test(word)) return false;
  if (!/[a-z]/.test(word)) return true;
  if (!/[A-Z]/.test(word)) return (word.match(/\d+/g)?.length ?? 0) >= 3;
  return (word.match(/(?:^|[A-Z])[a-z]{2,}/g) ?? []).join('').length < word.length * 0.55;
}

function tokenAround(text: string, from: number, to: number): Secret {
  let [start, end] = [from, to];
  while (from - start < MAX_AFFIX && TOKEN_CHARACTER.test(text.charAt(start - 1))) start--;
  while (end - to < MAX_AFFIX && TOKEN_CHARACTER.test(text.charAt(end))) end++;
  return { start, end, spreads: true };
}

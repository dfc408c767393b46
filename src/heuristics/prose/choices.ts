import type { Choice } from '../../model/directive.js';

const INTRODUCTION =
  /\b(?:one of(?: (?:the following|these)(?: \w+)?)?|either|(?:must|can only|may only|should) be|(?:valid|allowed|possible|accepted) (?:\w+ ){1,2}are|(?:classify|categori[sz]e|label|rate) (?:[\w']+ ){0,5}(?:as|into)|(?:respond|reply|answer) (?:only )?with(?: only| exactly)?|(?:return|output) (?:only|exactly))\b:? /gi;
const QUOTED = /^(['"`])([^'"`]{1,40})\1$/;
const BARE = /^[\p{L}][\p{L}\d_-]*$/u;
const OPEN_ENDED = /\b(?:etc|such as|and so on|for example|other reasons?)\b|…|\.\.\./i;
const LIST_FOLLOWS = /\b(?:one of|exactly one|categories|labels)\b[^,.]*$/i;

/** The closed set of values that a sentence lists, in itself or in the list `items` under it. */
export function choiceIn(wording: string, items: readonly string[]): Choice | undefined {
  if (OPEN_ENDED.test(wording)) return undefined;
  for (const match of [...wording.matchAll(INTRODUCTION)].reverse()) {
    const end = match.index + match[0].length;
    const [list = ''] = wording
      .slice(end)
      .split(/[();]| (?:and nothing|only|based|depending)\b/, 1);
    const choice = choiceOf(wording.slice(0, end), list.split(/,? or |, (?:and )?| and | ?\| ?/));
    if (choice) return choice;
  }
  if (!LIST_FOLLOWS.test(wording)) return undefined;
  return choiceOf(
    wording,
    items.map((item) => item.split(/:| [-–—(]/, 1)[0] ?? ''),
  );
}

function choiceOf(subject: string, parts: readonly string[]): Choice | undefined {
  const written = parts.map((part) => part.trim().replace(/[.,]$/, ''));
  const quoted = written.every((part) => QUOTED.test(part));
  if (written.length < 2 || !(quoted || written.every((part) => BARE.test(part)))) return undefined;
  return { subject, values: written.map((part) => QUOTED.exec(part)?.[2] ?? part), quoted };
}

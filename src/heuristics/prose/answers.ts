import type { Directive } from '../../model/directive.js';

const ANSWERING =
  /\b(?:respond|response|reply|answer|output|return|classif\w+|categori[sz]e|categor(?:y|ies)|labels?|decide|format|json)\b/i;
const OTHER_FORMAT =
  /^(?:always |you (?:must|should) )?(?:respond|reply|answer|(?:return|output|format|write|give) (?:your|the) (?:final )?(?:answer|response|output|result))(?: only)? (?:in|as|with) (?:a |valid )?(plain text|plain prose|yaml|xml|csv|markdown table)\b/i;
const NO_JSON = /\b(?:use|return|output|(?:respond|reply|answer) (?:in|with)) json$/i;
const FIELD_LIST = /\b(?:fields?|keys?|properties)\b:? (.+)$/i;
/** How far past its introduction a sample of the answer may run. */
const SAMPLE_LENGTH = 2000;

export function speaksOfAnswer(phrase: string): boolean {
  return ANSWERING.test(phrase);
}

/** A format other than JSON that a sentence demands of the whole answer, as in "an answer in YAML". */
export function otherFormatIn({ wording, force }: Directive): string | undefined {
  if (force === 'never' && NO_JSON.test(wording)) return 'that is not JSON';
  const format = OTHER_FORMAT.exec(wording)?.[1];
  return format === undefined || /(?<!\b(?:never|not|no) )\b(?:json|field)\b/i.test(wording)
    ? undefined
    : `in ${format}`;
}

/** The fields that a sentence wants in a JSON answer, by listing them or by showing a sample. */
export function fieldsAskedFor({ wording, force, text, offset, sentence }: Directive): string[] {
  const answers = /\b(?:respond|reply|answer|output|return|response)\b/i.test(wording);
  if (force === 'never' || !answers || /\b(?:tool|input|receive|given|if|when)s?\b/i.test(wording))
    return [];
  const ahead = text.value.slice(offset, offset + sentence.length + SAMPLE_LENGTH);
  const opening = ahead.indexOf('{');
  const between = ahead.slice(sentence.length, Math.max(opening, sentence.length));
  if (opening >= 0 && /^\s*(?:```\w*\s*)?$/.test(between))
    return keysOfSample(ahead.slice(opening));
  if (!/\b(?:json|object)\b/i.test(wording)) return [];
  const parts =
    FIELD_LIST.exec(wording.replace(/ ?\([^()]*\)/g, ''))?.[1]?.split(/,? and |, /) ?? [];
  const names = parts.map((part) => /^(['"`]?)(\w+)\1$/.exec(part)?.[2]);
  return names.every((name) => name !== undefined) ? names : [];
}

/** The keys in a sample, which is seldom valid JSON: it has placeholders, comments and doubled braces. */
function keysOfSample(sample: string): string[] {
  const keys: { name: string; depth: number }[] = [];
  let depth = 0;
  for (const [token, name, colon] of sample.matchAll(/"([^"\n]*)"(\s{0,8}:)?|[{}]/g)) {
    if (name !== undefined && colon && /^\w+$/.test(name)) keys.push({ name, depth });
    depth += token === '{' ? 1 : token === '}' ? -1 : 0;
    if (depth === 0) break;
  }
  return keys.filter((key) => key.depth === keys[0]?.depth).map(({ name }) => name);
}

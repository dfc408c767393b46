// Secrets that are known by where they stand: under a credential's name, or in a URL.
import { once } from '../../util/memoize.js';
import { isWordy, mixesLettersAndDigits, NAME_PART, secrecyOf, type Secrecy } from './names.js';
import type { Secret } from './secret.js';

const MAX_NAME_LENGTH = 80;
const NAME_CHARACTER = /[\w-]/;

const CLOSE = String.raw`(?:\\{0,3}["'\x60])?`;
/** Between a name and the value that it is given or compared with. */
const ASSIGNS = new RegExp(
  [
    // `name: str = `, `["name"] = `, `name == `, `name ?? `
    String.raw`${CLOSE}[\])]?[ \t]*(?::[ \t]*[\w.[\]| ]{1,40}=(?=\s*[a-z]?["'\x60])|[=!]==?|:=|=>?|\?\?|\|\||or\b)`,
    // `"name": "Authorization", "value": `
    String.raw`${CLOSE},?\s{1,80}${CLOSE}value${CLOSE}:|${CLOSE},${CLOSE}value${CLOSE}:`,
    String.raw`${CLOSE}[ \t]*:`,
  ].join('|'),
  'y',
);
/** Between a flag, a call's first argument or a word of a sentence, and what follows it. */
const LEADS_TO = new RegExp(String.raw`${CLOSE}[ \t]*,|[ \t]+(?:is[ \t]+)?`, 'y');
const SCHEME = String.raw`(?:(?:Bearer|Basic|Token|Bot|Api-?Key)[ \t]+)?`;
/** A wrapper such as `SecretStr(` or a user's name may come first. Text that was cut short has no closing quote. */
const QUOTED = new RegExp(
  String.raw`\s{0,80}(?:[A-Z]\w{0,30}\(|[([]\s{0,80})?(?:(?<=\()["'][^"'\n]{0,80}["'],\s?)?[bfr]?(?<quote>\\{0,3}(?:"""|'''|["'\x60]))${SCHEME}(?<value>(?:(?!\k<quote>)(?:\\.|[^\n\\])){0,4000})`,
  'diy',
);
const BARE = new RegExp(
  String.raw`(?:[ \t]*[|>][+-]?\r?\n)?[ \t]*${SCHEME}(?<value>[^\s"'\x60\\]{1,4000})`,
  'diy',
);
const REST_OF_LINE = /(?:(?![ \t]+#)[^\r\n]){0,200}/y;
/** It stands for a value that is kept elsewhere, or for none. */
const PLACEHOLDER =
  /^(?:=?\$?\{.*\}|\$[A-Za-z_][\w.]*|%\w+%|<.*>|⟨.*⟩|[*.…]*|null|none|undefined|true|false)$/i;
const OPENS_EXPRESSION = /^(?:[{[(⟨]|\$[{(]|=\{)|^[\w.]+[([]|^process\.env\b/;

const IN_PLACE = new RegExp(
  [
    String.raw`://[^\s/:@"'\x60]{0,200}:(?<password>[^\s/"'\x60]{1,300})@`,
    String.raw`://(?<user>[^\s/:@"'\x60]{12,300})@`,
    String.raw`(?<=[^\s?&|])[?&](?:amp;)?[\w.%[\]-]{1,80}=(?<query>[^\s&#"'\x60\\<>)=][^\s&#"'\x60\\<>)]{0,2000})`,
    String.raw`\b(?:Bearer|Basic)[ \t]+(?<scheme>(?=[a-z]{0,80}[\d_=+/-]|.[a-z]{0,80}[A-Z\d])[\w.~+/=-]{8,4000})`,
    String.raw`\s(?:-u[ \t]*|--user[ \t=])["']?[\w.@-]{0,80}:(?<login>[^\s"'\x60\\:)]{1,300})`,
    String.raw`\b(?:mysql\w{0,8}[^\n]{0,200}?\s-p|sshpass\s-p\s?|redis-cli[^\n]{0,200}?\s-a\s)["']?(?<flag>[^\s"'\x60\\:)]{1,300})`,
  ].join('|'),
  'dg',
);

/** One that is never closed runs on, so that no text is scanned twice. */
const STRING_OR_COMMENT =
  /("""|''')[^]*?(?:\1|$)|`[^`\\]*(?:\\[^][^`\\]*){0,50000}`?|"[^"\\\n]*(?:\\.[^"\\\n]*){0,50000}"?|'[^'\\\n]*(?:\\.[^'\\\n]*){0,50000}'?|(?:\/\/|#).*|\/\*[^]*?(?:\*\/|$)/g;

/** In code, a value without quotes is an expression, unless it lies in a string or a comment. */
export function secretsByPlace(text: string, isCode: boolean): Secret[] {
  const isInText = once(() => (isCode ? textFinder(text) : () => true));
  const found = [...text.matchAll(IN_PLACE)].flatMap(secretIn);
  let reached = 0;
  for (const { index } of text.matchAll(NAME_PART)) {
    if (index < reached) continue;
    let start = index;
    while (index - start < MAX_NAME_LENGTH && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    reached = index;
    while (reached - index < MAX_NAME_LENGTH && NAME_CHARACTER.test(text.charAt(reached)))
      reached++;
    const secret = valueOfName(text, start, reached, () => isInText()(index));
    if (secret) found.push(secret);
  }
  return found;
}

function textFinder(code: string): (offset: number) => boolean {
  const inside = new Uint8Array(code.length);
  for (const { 0: text, index } of code.matchAll(STRING_OR_COMMENT))
    inside.fill(1, index, index + text.length);
  return (offset) => inside[offset] === 1;
}

function secretIn({ groups = {}, indices }: RegExpExecArray): Secret[] {
  return Object.entries<string | undefined>(groups).flatMap(([place, value]) => {
    const [start = 0, end = 0] = indices?.groups?.[place] ?? [];
    if (value === undefined || PLACEHOLDER.test(value)) return [];
    return { start, end, spreads: place !== 'query' || mixesLettersAndDigits(value) };
  });
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

function valueOfName(
  text: string,
  nameStart: number,
  nameEnd: number,
  isInText: () => boolean,
): Secret | undefined {
  const name = text.slice(nameStart, nameEnd);
  const assigns = matchAt(ASSIGNS, text, nameEnd)?.[0];
  const link = assigns ?? matchAt(LEADS_TO, text, nameEnd)?.[0];
  const secrecy = link === undefined ? undefined : secrecyOf(name);
  if (link === undefined || secrecy === undefined) return undefined;
  const quoted = matchAt(QUOTED, text, nameEnd + link.length);
  const match = quoted ?? (isInText() ? matchAt(BARE, text, nameEnd + link.length) : null);
  const [start = 0, last = 0] = match?.indices?.groups?.value ?? [];
  const written = text.slice(start, last);
  const value = quoted ? written : written.replace(/(?::\*)?[,;.)\]}]*$/, '');
  if ([written, value].some((one) => PLACEHOLDER.test(one))) return undefined;
  if (!quoted && OPENS_EXPRESSION.test(value)) return undefined;

  const before = text.slice(Math.max(0, nameStart - MAX_NAME_LENGTH), nameStart);
  const isArgument = name.startsWith('--') || (quoted !== null && /\(\s*["'`]$/.test(before));
  const isGiven = isArgument || (assigns !== undefined && (quoted !== null || /[:=]$/.test(link)));
  const isSurelyGiven = isGiven && secrecy !== 'related';
  if (!isSurelyGiven && (value.length < 6 || !mixesLettersAndDigits(value) || /\s/.test(value)))
    return undefined;
  // A plain YAML value runs to the end of its line.
  const fillsLine =
    !quoted && secrecy === 'sure' && link === ':' && /(?:^|\n)[ \t-]*$/.test(before);
  const length = fillsLine ? matchAt(REST_OF_LINE, text, start)?.[0].length : undefined;
  const isProse = !quoted && link.endsWith(':') && !fillsLine;
  const end = start + (length ?? value.length);
  return { start, end, spreads: spreads(value, isProse || !isGiven ? 'key' : secrecy) };
}

/** Whether a value that was given under such a name is to be masked wherever it stands. */
export function spreads(value: string, secrecy: Secrecy): boolean {
  // `password: "password"` and `apiKey: "OPENAI_API_KEY"` only name one.
  const isName = /^(?:[a-z]+|[A-Z_]+)$/.test(value) && secrecyOf(value) !== undefined;
  return !isName && (secrecy === 'sure' || !isWordy(value));
}

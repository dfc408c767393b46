// Besides control characters: line separators, and the marks that reorder text on screen.
const UNPRINTABLE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;
const LEFT_BY_JSON = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** The user's text on one line, with nothing in it that a terminal would act on. */
export function printable(text: string): string {
  return text.replace(/\r\n|[\t\n\r]/g, ' ').replace(UNPRINTABLE, '\ufffd');
}

/** JSON with the same meaning, and nothing in it that a terminal would act on. */
export function printableJson(json: string): string {
  const escape = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(LEFT_BY_JSON, escape);
}

/** At most `limit` characters, without splitting one. */
export function shortened(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 3).replace(/[\ud800-\udbff]$/, '')}...`;
}

import type { Span } from '../model/span.js';
import type { Text, TextPiece } from '../model/text.js';

const ESCAPE =
  /\\(?:\r\n|u\{[\da-fA-F]+\}|N\{[^}\n]{1,100}\}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|x[\da-fA-F]{2}|[0-7]{1,3}|[^])/y;

export interface RawString {
  /** The source between the quotes. */
  readonly raw: string;
  /** Where `raw` is written. */
  readonly span: Span;
  /** Whether a backslash starts an escape, as in JSON, JavaScript, Python and double-quoted YAML. */
  readonly escapes: boolean;
}

/** The escape at `at`: how long it is, and how much of `value` it stands for from `offset`. */
function escapeAt(
  raw: string,
  at: number,
  value: string,
  offset: number,
): [written: number, meant: number] {
  ESCAPE.lastIndex = at;
  const escape = ESCAPE.exec(raw)?.[0] ?? '\\';
  if (/^\\[\r\n]/.test(escape)) return [escape.length, 0];
  // Python keeps the backslash of an escape that it does not know.
  if (escape.length === 2 && escape !== '\\\\' && value[offset] === '\\') return [1, 1];
  const isPair = /^\\(U|.\{)/.test(escape) && (value.codePointAt(offset) ?? 0) > 0xffff;
  return [escape.length, isPair ? 2 : 1];
}

function isBlank(character: string | undefined): boolean {
  return character === ' ' || character === '\n' || character === '\r' || character === '\t';
}

/**
 * Maps a decoded string back onto its source, in one pass: through escapes, doubled quotes and braces,
 * stripped indentation, folded lines and CRLF. `span` is where the text as a whole is written.
 */
export function alignText(value: string, source: RawString, span: Span = source.span): Text {
  const { raw, escapes } = source;
  const pieces: TextPiece[] = [];
  let offset = 0;
  let at = 0;
  const take = (written: number, length: number): void => {
    const start = source.span.start + at;
    if (length > 0) {
      pieces.push({ offset, length, span: { file: span.file, start, end: start + written } });
    }
    offset += length;
    at += written;
  };
  const matchesAfter = (run: number): boolean =>
    offset + run < value.length &&
    raw[at + run] === value[offset + run] &&
    !(escapes && raw[at + run] === '\\');

  while (offset < value.length && at < raw.length) {
    let run = 0;
    while (matchesAfter(run)) run++;
    if (run > 0) take(run, run);
    else if (escapes && raw[at] === '\\') take(...escapeAt(raw, at, value, offset));
    else if (isBlank(value[offset]) && !isBlank(raw[at]) && raw[at] !== raw[at - 1]) take(0, 1);
    else take(1, 0);
  }
  take(0, value.length - offset);
  return { value, span, pieces, holes: [] };
}

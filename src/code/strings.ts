import type { Span } from '../model/span.js';
import { unknown } from './make.js';
import type { Piece, StringValue, Value } from './value.js';

/** Stands for a hole in flattened text. */
export const HOLE = '\uFFFC';

const MAX_PIECES = 50_000;
const MAX_LENGTH = 4_000_000;

export function flatten({ pieces }: StringValue): string {
  return pieces.map((piece) => piece.text ?? HOLE).join('');
}

/** What a value adds to a string that it is put into at `span`. */
export function piecesOf(value: Value, span = value.span): readonly Piece[] {
  if (value.kind === 'string') return value.pieces;
  const isShown = value.kind === 'literal' && value.value !== undefined && value.value !== null;
  return [isShown ? { text: String(value.value), span } : { hole: value, span }];
}

export function stringFrom(pieces: readonly Piece[], span: Span): Value {
  const length = pieces.reduce((sum, piece) => sum + (piece.text?.length ?? 1), 0);
  if (pieces.length > MAX_PIECES || length > MAX_LENGTH)
    return unknown('the text is too long', span);
  return { kind: 'string', pieces, span };
}

function clip(piece: Piece, from: number, to: number): Piece {
  if (piece.text === undefined || (from <= 0 && to >= piece.text.length)) return piece;
  const offset = Math.max(from, 0);
  const text = piece.text.slice(offset, to);
  const { file, start, end } = piece.span;
  if (end - start !== piece.text.length) return { text, span: piece.span };
  return { text, span: { file, start: start + offset, end: start + offset + text.length } };
}

/** Cuts stretches out of a string, by offsets of its flattened text that never go back. */
export function cutter({ pieces }: StringValue): (start: number, end: number) => Piece[] {
  let [index, offset] = [0, 0];
  return (start, end) => {
    const cut: Piece[] = [];
    for (let piece = pieces[index]; piece && offset < end && start < end; piece = pieces[index]) {
      const next = offset + (piece.text?.length ?? 1);
      if (next > start) cut.push(clip(piece, start - offset, end - offset));
      if (next > end) break;
      [index, offset] = [index + 1, next];
    }
    return cut;
  };
}

/** Replaces each match with what `replacement` gives for it, and keeps the positions of the rest. */
export function rewrite(
  text: StringValue,
  matches: Iterable<RegExpExecArray>,
  replacement: (match: RegExpExecArray, matched: Piece[]) => readonly Piece[],
): Value {
  const cut = cutter(text);
  const parts: (readonly Piece[])[] = [];
  let [at, count] = [0, 0];
  for (const match of matches) {
    const kept = cut(at, match.index);
    at = match.index + match[0].length;
    const put = replacement(match, cut(match.index, at));
    parts.push(kept, put);
    count += kept.length + put.length;
    if (count > MAX_PIECES) return unknown('the text is too long', text.span);
  }
  return stringFrom([...parts.flat(), ...cut(at, Infinity)], text.span);
}

export function trim(text: StringValue, start = true, end = true): StringValue {
  const flat = flatten(text);
  const from = start ? flat.length - flat.trimStart().length : 0;
  return { ...text, pieces: cutter(text)(from, end ? flat.trimEnd().length : flat.length) };
}

/** Removes the indentation that all lines share. A docstring's first line does not count. */
export function dedent(text: StringValue, skipFirstLine = false): Value {
  const flat = flatten(text);
  const lines = flat.split('\n').slice(skipFirstLine ? 1 : 0);
  const indents = lines
    .filter((line) => line.trim())
    .map((line) => line.length - line.trimStart().length);
  const shared = indents.reduce((least, indent) => Math.min(least, indent), flat.length);
  if (shared === 0) return text;
  return rewrite(text, flat.matchAll(new RegExp(`^[ \\t]{1,${String(shared)}}`, 'gm')), () => []);
}

/** As `inspect.cleandoc` does. */
export function cleanDoc(text: StringValue): Value {
  const dedented = dedent(text, true);
  return dedented.kind === 'string' ? trim(dedented) : dedented;
}

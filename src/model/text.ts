import type { Expression } from './expression.js';
import type { Span } from './span.js';

/** Prose that remembers where each part was written, even when it was assembled from several files. */
export interface Text {
  readonly value: string;
  /** Where the text as a whole is written or named. */
  readonly span: Span;
  /** In order of offset. */
  readonly pieces: readonly TextPiece[];
  readonly holes: readonly TextHole[];
}

/** A run of `Text.value`. When its span is as long as it is, they match character for character. */
export interface TextPiece {
  readonly offset: number;
  readonly length: number;
  readonly span: Span;
}

/** A run of `Text.value` that stands for something filled in at run time, shown as `⟨name⟩`. */
export interface TextHole extends TextPiece {
  readonly source?: Expression;
}

/** Text with no finer positions than the span that holds all of it. */
export function plainText(value: string, span: Span): Text {
  return { value, span, pieces: [{ offset: 0, length: value.length, span }], holes: [] };
}

/** Where `text.value.slice(start, end)` was written. A range that leaves its first file stops there. */
export function spanInText(text: Text, start: number, end: number): Span {
  let found: Span | undefined;
  for (let index = firstPieceEndingAfter(text.pieces, start); ; index++) {
    const piece = text.pieces[index];
    if (piece === undefined || piece.offset >= end) return found ?? text.span;
    const part = clip(piece, start, end);
    if (found === undefined) found = part;
    else if (part.file !== found.file || part.start < found.end) return found;
    else found = { file: found.file, start: found.start, end: part.end };
  }
}

export function firstPieceEndingAfter(pieces: readonly TextPiece[], offset: number): number {
  let low = 0;
  let high = pieces.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const piece = pieces[middle];
    if (piece !== undefined && piece.offset + piece.length <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

function clip({ offset, length, span }: TextPiece, start: number, end: number): Span {
  if (span.end - span.start !== length) return span;
  return {
    file: span.file,
    start: span.start + Math.max(0, start - offset),
    end: span.start + Math.min(length, end - offset),
  };
}

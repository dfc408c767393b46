import type { Expression } from '../model/expression.js';
import type { Span } from '../model/span.js';
import {
  firstPieceEndingAfter,
  plainText,
  spanInText,
  type Text,
  type TextPiece,
} from '../model/text.js';

/** A whole file's text. */
export function fileText(file: string, value: string): Text {
  return plainText(value, { file, start: 0, end: value.length });
}

/** Text that stands for something filled in at run time. It reads `⟨name⟩`. */
export function holeText(name: string, span: Span, source?: Expression): Text {
  const value = `⟨${name}⟩`;
  const piece = { offset: 0, length: value.length, span };
  return { value, span, pieces: [piece], holes: [source ? { ...piece, source } : piece] };
}

/** The parts one after another. `span` is where the whole is written. */
export function concatText(parts: readonly Text[], span: Span): Text {
  const pieces: TextPiece[] = [];
  const holes: TextPiece[] = [];
  let value = '';
  for (const part of parts) {
    const shift = value.length;
    for (const piece of part.pieces) pieces.push({ ...piece, offset: piece.offset + shift });
    for (const hole of part.holes) holes.push({ ...hole, offset: hole.offset + shift });
    value += part.value;
  }
  return { value, span, pieces, holes };
}

/** Like `String.slice`, for offsets that are not negative. Keeps the positions, and the holes that it touches. */
export function sliceText(text: Text, start: number, end = text.value.length): Text {
  const cut = <Piece extends TextPiece>(all: readonly Piece[]): Piece[] => {
    const kept: Piece[] = [];
    for (let index = firstPieceEndingAfter(all, start); ; index++) {
      const piece = all[index];
      if (piece === undefined || piece.offset >= end || start >= end) return kept;
      const from = Math.max(start, piece.offset);
      const to = Math.min(end, piece.offset + piece.length);
      const span = spanInText({ ...text, pieces: [piece] }, from, to);
      kept.push({ ...piece, offset: from - start, length: to - from, span });
    }
  };
  return {
    value: text.value.slice(start, end),
    span: spanInText(text, start, end),
    pieces: cut(text.pieces),
    holes: cut(text.holes),
  };
}

import type { Span } from '../model/span.js';
import type { Region } from './files.js';

/** The offset at which each line of a text starts. */
export function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (const { index, 0: ending } of text.matchAll(/\r\n?|\n/g)) starts.push(index + ending.length);
  return starts;
}

function positionOf(starts: readonly number[], offset: number): [line: number, column: number] {
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return [low + 1, offset - (starts[low] ?? 0) + 1];
}

export function regionOf({ file, start, end }: Span, lineStarts: readonly number[]): Region {
  const [line, column] = positionOf(lineStarts, start);
  const [endLine, endColumn] = positionOf(lineStarts, Math.max(start, end));
  return { file, line, column, endLine, endColumn };
}

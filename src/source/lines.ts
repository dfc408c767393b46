import type { Span } from '../model/span.js';
import type { Region } from './files.js';

/** The offset at which each line of a text starts. */
export function lineStartsOf(text: string): number[] {
  const starts = [0];
  const ending = /\r\n?|\n/g;
  while (ending.test(text)) starts.push(ending.lastIndex);
  return starts;
}

/** Counting from 0. */
export function lineAt(starts: readonly number[], offset: number): number {
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function regionOf({ file, start, end }: Span, lineStarts: readonly number[]): Region {
  const stop = Math.max(start, end);
  const first = lineAt(lineStarts, start);
  const last = lineAt(lineStarts, stop);
  return {
    file,
    line: first + 1,
    column: start - (lineStarts[first] ?? 0) + 1,
    endLine: last + 1,
    endColumn: stop - (lineStarts[last] ?? 0) + 1,
  };
}

import type { Files, Region } from '../source/files.js';
import { printable } from './printable.js';

/** The first line of a region, split around it. Tabs are expanded, and a long line is cut to the part that matters. */
interface Excerpt {
  readonly before: string;
  readonly marked: string;
  readonly after: string;
}

const WHOLE_LINE = 160;
const CONTEXT = 40;
const MARKED = 100;

/** The lines of the analysed files, split once each. */
export class SourceLines {
  readonly #files: Pick<Files, 'read'>;
  readonly #lines = new Map<string, readonly string[]>();

  constructor(files: Pick<Files, 'read'>) {
    this.#files = files;
  }

  line(file: string, number: number): string | undefined {
    let lines = this.#lines.get(file);
    if (!lines) {
      lines = this.#files.read(file).text?.split(/\r\n|\r|\n/) ?? [];
      this.#lines.set(file, lines);
    }
    return lines[number - 1];
  }

  /** Absent when the file cannot be read. */
  excerpt({ file, line, column, endLine, endColumn }: Region): Excerpt | undefined {
    const text = this.line(file, line);
    if (text === undefined) return undefined;
    const start = Math.min(column - 1, text.length);
    const end = endLine === line ? Math.min(endColumn - 1, text.length) : text.length;
    const { before, marked, after } = cut(text, start, Math.max(start, end));
    return { before: shown(before), marked: shown(marked), after: shown(after) };
  }
}

function cut(text: string, start: number, end: number): Excerpt {
  const long = text.length > WHOLE_LINE;
  const from = long ? wholeCharacter(text, Math.max(0, start - CONTEXT)) : 0;
  const to = long
    ? wholeCharacter(text, Math.min(text.length, end + CONTEXT, start + MARKED))
    : text.length;
  return {
    before: (from > 0 ? '...' : '') + text.slice(from, start),
    marked: text.slice(start, Math.min(end, to)),
    after: text.slice(end, to) + (to < text.length ? '...' : ''),
  };
}

function wholeCharacter(text: string, index: number): number {
  return /[\udc00-\udfff]/.test(text.charAt(index)) ? index - 1 : index;
}

function shown(text: string): string {
  return printable(text.replaceAll('\t', '    '));
}

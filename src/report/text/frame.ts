import type { Severity } from '../../model/finding.js';
import type { Region } from '../../source/files.js';
import { MultiMap } from '../../util/multi-map.js';
import type { SourceLines } from '../excerpt.js';
import { printable } from '../printable.js';
import type { Paint } from './paint.js';
import { widthOf } from './width.js';

export interface Mark {
  readonly region: Region;
  readonly label: string;
}

/** One message with the source lines that it is about. */
export interface Frame {
  readonly severity: Severity;
  readonly rule?: string;
  readonly message: string;
  /** The first is the place to change. */
  readonly marks: readonly Mark[];
  readonly footnotes: readonly { readonly title: string; readonly lines: readonly string[] }[];
}

export interface Canvas {
  readonly sources: SourceLines;
  readonly paint: Paint;
  /** A file's path as the reader would type it. */
  readonly pathOf: (file: string) => string;
}

export function renderFrame(frame: Frame, canvas: Canvas): string {
  const { paint, pathOf } = canvas;
  const { severity, rule, marks, footnotes } = frame;
  const digits = marks.reduce((most, { region }) => Math.max(most, String(region.line).length), 1);
  const margin = (sign: string, number = ''): string =>
    paint('margin', `${number.padStart(digits)}${sign}`);

  const title = paint(severity, rule ? `${severity}[${rule}]` : severity);
  const rows = [title + paint('strong', `: ${printable(frame.message)}`)];
  for (const [file, inFile] of MultiMap.groupBy(marks, ({ region }) => region.file)) {
    const [first] = inFile;
    const place = [printable(pathOf(file)), first?.region.line, first?.region.column].join(':');
    rows.push(`${margin(first === marks[0] ? '-->' : ':::')} ${place}`, margin(' |'));
    rows.push(markedLines(inFile, frame, canvas, margin).join('\n'), margin(' |'));
  }
  for (const { title, lines } of footnotes) {
    const indent = `\n${' '.repeat(digits + title.length + 5)}`;
    rows.push(`${margin(' =')} ${paint('strong', title)}: ${lines.map(printable).join(indent)}`);
  }
  return `${rows.join('\n')}\n`;
}

function markedLines(
  marks: readonly Mark[],
  frame: Frame,
  { sources, paint }: Canvas,
  margin: (sign: string, number?: string) => string,
): string[] {
  const rows: string[] = [];
  let last: { line: number; text: string } | undefined;
  for (const mark of marks.toSorted(byPosition)) {
    const { line } = mark.region;
    const { before = '', marked = '', after = '' } = sources.excerpt(mark.region) ?? {};
    const text = (before + marked + after).trimEnd();
    if (last && line > last.line + 1) rows.push(paint('margin', '...'));
    if (last?.line !== line || last.text !== text) {
      rows.push(`${margin(' |', String(line))} ${text}`.trimEnd());
    }
    last = { line, text };

    const primary = mark === frame.marks[0];
    const underline = (primary ? '^' : '-').repeat(Math.max(1, widthOf(marked.trimEnd())));
    const caption = `${underline} ${printable(mark.label)}`.trimEnd();
    const indent = ' '.repeat(widthOf(before));
    rows.push(`${margin(' |')} ${indent}${paint(primary ? frame.severity : 'margin', caption)}`);
  }
  return rows;
}

function byPosition({ region: a }: Mark, { region: b }: Mark): number {
  return a.line - b.line || a.column - b.column;
}

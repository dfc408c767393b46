import { IGNORE_KEYWORD } from '../../model/finding.js';
import type { Span } from '../../model/span.js';
import type { Files } from '../../source/files.js';
import { lineAt, lineStartsOf } from '../../source/lines.js';
import { extensionOf } from '../../source/paths.js';
import { realComments } from './real-comments.js';

/** One rule that an `antecede-ignore` comment names. */
export interface Ignore {
  /** Empty when the comment names none. */
  readonly rule: string;
  readonly span: Span;
  /** The lines in which a finding must start. */
  readonly covers: Span;
}

// After a quote, a comment only mentions the directive.
const COMMENT =
  /(?<!['"`])(?:\/\/|\/\*\*?|#|<!--|\*(?<=^[ \t]+\*))[ \t]*antecede-ignore(?:-next-line)?(?![\w-]):?/gm;
const END_OF_RULES = /--|[–—]|\s-\s|\*\/|$/;
const RULE_NAME = /[^\s,]+/g;
const LEADS_ON = /^\s*(?:$|\/\/|\/\*|\*[\s/]|#|<!--|@)/;
const PROSE_LEADS_ON = /^\s*(?:$|<!--)/;
const PARAGRAPH_BREAK = /^\s*(?:$|[-*+#>]+\s|\d+[.)]\s|<!--)/;
const PROSE_EXTENSIONS = new Set(['.md', '.markdown', '.mdx', '.txt']);

/** `isPolicy` says that the file is YAML or JSON, whatever its name. */
export function ignoresIn(files: Files, file: string, isPolicy = false): Ignore[] {
  const { text = '' } = files.read(file);
  if (!text.includes(IGNORE_KEYWORD)) return [];
  const written = [...text.matchAll(COMMENT)];
  const offsets = written.map(({ index }) => index);
  const real = new Set(offsets.length > 0 ? realComments(files, file, offsets, isPolicy) : []);
  const starts = lineStartsOf(text);
  const lines = starts.map((start, index) => text.slice(start, starts[index + 1]));
  const reach = reachOfComments(lines, PROSE_EXTENSIONS.has(extensionOf(file)));
  return written
    .filter(({ index }) => real.has(index))
    .flatMap((comment) => {
      const index = lineAt(starts, comment.index);
      const start = starts[index] ?? 0;
      const standsAlone = /^\s*\{?$/.test(text.slice(start, comment.index));
      const lastLine = standsAlone ? (reach[index] ?? index) : index;
      const covers = { file, start, end: starts[lastLine + 1] ?? text.length };
      return namesAfter(comment, text.slice(0, starts[index + 1])).map(({ rule, from, to }) => ({
        rule,
        span: { file, start: from, end: to },
        covers,
      }));
    });
}

function namesAfter(
  comment: RegExpExecArray,
  upToLineEnd: string,
): { rule: string; from: number; to: number }[] {
  const offset = comment.index + comment[0].length;
  const rest = upToLineEnd.slice(offset);
  const names = [...rest.slice(0, rest.search(END_OF_RULES)).matchAll(RULE_NAME)].map(
    ({ 0: rule, index }) => ({ rule, from: offset + index, to: offset + index + rule.length }),
  );
  return names.length > 0 ? names : [{ rule: '', from: comment.index, to: offset }];
}

/**
 * For each line, the last one that a comment standing alone there would cover: the next line
 * that is not blank, a comment or a decorator. In prose, the paragraph or list item that it starts.
 */
function reachOfComments(lines: readonly string[], isProse: boolean): number[] {
  const reach = new Array<number>(lines.length);
  let covered = lines.length - 1;
  let blockEnd = covered;
  for (let index = lines.length - 1; index >= 0; index--) {
    const line = lines[index] ?? '';
    reach[index] = covered;
    if (!(isProse ? PROSE_LEADS_ON : LEADS_ON).test(line)) covered = blockEnd;
    if (!isProse || PARAGRAPH_BREAK.test(line)) blockEnd = index - 1;
  }
  return reach;
}

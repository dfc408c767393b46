import type { Span } from '../../model/span.js';
import { lineStartsOf } from '../../source/lines.js';
import { extensionOf } from '../../source/paths.js';

/** One rule that an `antecede-ignore` comment names. */
export interface Ignore {
  /** Empty when the comment names none. */
  readonly rule: string;
  readonly span: Span;
  /** The lines in which a finding must start. */
  readonly covers: Span;
}

const KEYWORD = 'antecede-ignore';
// After a quote, the opener is the start of a string and not of a comment.
const COMMENT =
  /(?<!['"`])(?:\/\/|\/\*\*?|#|<!--|^[ \t]+\*)[ \t]*antecede-ignore(?:-next-line)?(?![\w-]):?/;
const END_OF_RULES = /--|[–—]|\s-\s|\*\/|$/;
const RULE_NAME = /[^\s,]+/g;
const LEADS_ON = /^\s*(?:$|\/\/|\/\*|\*[\s/]|#|<!--|@)/;
const PROSE_LEADS_ON = /^\s*(?:$|<!--)/;
const PARAGRAPH_BREAK = /^\s*(?:$|[-*+#>]+\s|\d+[.)]\s|<!--)/;
const PROSE_EXTENSIONS = new Set(['.md', '.markdown', '.mdx', '.txt']);

export function ignoresIn(file: string, text: string): Ignore[] {
  if (!text.includes(KEYWORD)) return [];
  const starts = lineStartsOf(text);
  const lines = starts.map((start, index) => text.slice(start, starts[index + 1]));
  const reach = reachOfComments(lines, PROSE_EXTENSIONS.has(extensionOf(file)));
  return lines.flatMap((line, index) => {
    const comment = COMMENT.exec(line);
    if (!comment) return [];
    const start = starts[index] ?? 0;
    const standsAlone = /^\s*\{?$/.test(line.slice(0, comment.index));
    const lastLine = standsAlone ? (reach[index] ?? index) : index;
    const covers = { file, start, end: starts[lastLine + 1] ?? text.length };
    return namesAfter(comment, line).map(({ rule, from, to }) => ({
      rule,
      span: { file, start: start + from, end: start + to },
      covers,
    }));
  });
}

function namesAfter(
  comment: RegExpExecArray,
  line: string,
): { rule: string; from: number; to: number }[] {
  const offset = comment.index + comment[0].length;
  const rest = line.slice(offset);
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

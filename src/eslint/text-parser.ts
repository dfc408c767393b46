import type { AST, Linter } from 'eslint';
import { lineStartsOf } from '../source/lines.js';

/** Presents any file to ESLint as an empty program. Antecede reads the text itself. */
export const textParser: Linter.Parser = {
  meta: { name: 'antecede/text', version: '1' },
  parse(text: string): AST.Program {
    const starts = lineStartsOf(text);
    const end = { line: starts.length, column: text.length - (starts.at(-1) ?? 0) };
    return {
      type: 'Program',
      sourceType: 'module',
      body: [],
      tokens: [],
      comments: [],
      range: [0, text.length],
      loc: { start: { line: 1, column: 0 }, end },
    };
  },
};

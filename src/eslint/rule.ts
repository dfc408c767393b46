import { resolve } from 'node:path';
import type { Rule, SourceCode } from 'eslint';
import { InputError } from '../model/input-error.js';
import type { ReportedEdit, ReportedFinding } from '../report/report.js';
import type { RulePage } from '../report/rule-page.js';
import { sentence } from '../report/wording.js';
import { lineStartsOf } from '../source/lines.js';
import { workspaceOf } from './workspaces.js';

const MESSAGES = {
  finding: '{{message}} Fix: {{help}}',
  edit: '{{description}}',
  unusable: 'Antecede cannot check this project: {{problems}}',
};

// All the rules that run on one text share one look at the project.
const findingsBySource = new WeakMap<SourceCode, readonly ReportedFinding[]>();

export function createRule({ id, summary, severity, pedantic }: RulePage): Rule.RuleModule {
  return {
    meta: {
      type: severity === 'note' ? 'suggestion' : 'problem',
      docs: { description: summary, recommended: !pedantic },
      hasSuggestions: true,
      schema: [],
      messages: MESSAGES,
    },
    create: (context) => ({
      // Each language has its own name for the root.
      [context.sourceCode.ast.type]() {
        for (const finding of findingsOf(context))
          if (finding.rule === id) report(finding, context);
      },
    }),
  };
}

function findingsOf(context: Rule.RuleContext): readonly ReportedFinding[] {
  const { sourceCode, filename, physicalFilename, cwd } = context;
  // Text with no name, and a block that a processor cut from a file, are no part of the project.
  if (filename !== physicalFilename || filename.startsWith('<')) return [];
  const known = findingsBySource.get(sourceCode);
  if (known) return known;

  const outcome = workspaceOf(context).lint(resolve(cwd, filename), sourceCode.text);
  const findings = outcome instanceof InputError ? [] : outcome;
  findingsBySource.set(sourceCode, findings);
  if (outcome instanceof InputError) {
    const loc = { line: 1, column: firstColumnOf(sourceCode) };
    context.report({ loc, messageId: 'unusable', data: { problems: outcome.message } });
  }
  return findings;
}

function report(finding: ReportedFinding, context: Rule.RuleContext): void {
  const { message, help, line, column, endLine, endColumn, edit, file } = finding;
  const shift = firstColumnOf(context.sourceCode) - 1;
  context.report({
    loc: {
      start: { line, column: column + shift },
      end: { line: endLine, column: endColumn + shift },
    },
    messageId: 'finding',
    data: { message: sentence(message), help },
    // ESLint can change only the file that it is linting.
    suggest: edit?.file === file ? [suggestionOf(edit, context.sourceCode)] : [],
  });
}

/** Columns start at 0 in JavaScript and YAML, and at 1 in the JSON and Markdown languages. */
function firstColumnOf({ ast }: SourceCode): number {
  return ast.type === 'Program' ? 0 : 1;
}

function suggestionOf(edit: ReportedEdit, { text }: SourceCode): Rule.SuggestionReportDescriptor {
  const starts = lineStartsOf(text);
  const offset = (line: number, column: number): number => (starts[line - 1] ?? 0) + column - 1;
  const range: [number, number] = [
    offset(edit.line, edit.column),
    offset(edit.endLine, edit.endColumn),
  ];
  return {
    messageId: 'edit',
    data: { description: edit.description },
    fix: (fixer) => fixer.replaceTextRange(range, edit.text),
  };
}

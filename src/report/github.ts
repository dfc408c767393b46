import type { Region } from '../source/files.js';
import { printable } from './printable.js';
import type { Report, ReportedFinding } from './report.js';
import { shortRun } from './run.js';
import { placeOf, sentence } from './wording.js';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

/** Workflow commands, which GitHub Actions shows on the lines of a pull request. `pathOf` starts at the repository's root. */
export function renderGithub(report: Report, pathOf: (file: string) => string): string {
  const annotate = (command: string, title: string, place: Region, lines: string[]): string => {
    const { line, endLine, column: col, endColumn } = place;
    // Columns are accepted only within one line.
    const columns = line === endLine ? { col, endColumn } : {};
    const properties = Object.entries({
      file: printable(pathOf(place.file)),
      line,
      endLine,
      ...columns,
      title,
    })
      .map(([name, value]) => `${name}=${escaped(String(value), /[%\r\n:,]/g)}`)
      .join(',');
    return `::${command} ${properties}::${escaped(lines.map(printable).join('\n'), /[%\n]/g)}\n`;
  };
  return [
    ...report.findings.map((finding) =>
      annotate(COMMANDS[finding.severity], finding.rule, finding, linesOf(finding, pathOf)),
    ),
    ...report.gaps.map((gap) => annotate('notice', 'not analysed', gap, [sentence(gap.reason)])),
  ].join('');
}

function linesOf(finding: ReportedFinding, pathOf: (file: string) => string): string[] {
  const { message, related, witness, help } = finding;
  return [
    message,
    ...related.map((place) => `${placeOf(place, pathOf)}: ${place.message}`),
    ...(witness.length > 0 ? [`run: ${shortRun(witness).join(' -> ')}`] : []),
    `help: ${help}`,
  ];
}

function escaped(text: string, special: RegExp): string {
  return text.replace(special, (character) => encodeURIComponent(character));
}

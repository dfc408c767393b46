import type { Subject } from '../model/finding.js';
import type { Report, ReportedObligation } from './report.js';

export function counted(count: number, noun: string): string {
  return `${String(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function placeOf(
  { file, line }: { file: string; line: number },
  pathOf = (path: string) => path,
): string {
  return `${pathOf(file)}:${String(line)}`;
}

export function inventory(counts: { agents: number; tools: number; workflows: number }): string {
  const { agents, tools, workflows } = counts;
  return `${counted(agents, 'agent')}, ${counted(tools, 'tool')}, ${counted(workflows, 'workflow')}.`;
}

/** Proofs that rest on a claim are counted apart from those that code or graph gives. */
export function verdictCounts(obligations: readonly ReportedObligation[]): string {
  if (obligations.length === 0) return 'No obligations.';
  const claimed = obligations.filter(({ assumes }) => assumes !== undefined).length;
  const parts = (['proved', 'violated', 'unknown'] as const).flatMap((verdict) => {
    const count = obligations.filter((obligation) => obligation.verdict === verdict).length;
    const aside =
      verdict === 'proved' && claimed > 0 ? ` (${String(claimed)} with assumptions)` : '';
    return count > 0 ? [`${String(count)} ${verdict}${aside}`] : [];
  });
  return `${counted(obligations.length, 'obligation')}: ${parts.join(', ')}.`;
}

export function findingCounts({ summary, suppressed }: Report): string {
  const found = [
    summary.errors > 0 && counted(summary.errors, 'error'),
    summary.warnings > 0 && counted(summary.warnings, 'warning'),
    summary.notes > 0 && counted(summary.notes, 'note'),
  ].filter(Boolean);
  const hidden = [
    suppressed.baselined > 0 && `${String(suppressed.baselined)} in the baseline`,
    suppressed.gaps !== undefined && `${counted(suppressed.gaps, 'gap')} in the baseline`,
    suppressed.ignored > 0 && `${String(suppressed.ignored)} ignored`,
  ].filter(Boolean);
  const aside = hidden.length > 0 ? ` (not shown: ${hidden.join(', ')})` : '';
  return `${found.join(', ') || 'No findings'}${aside}.`;
}

/** The obligation as a short statement, such as "issue_refund requires return_received". */
export function statementOf({
  kind,
  tool = '',
  fact,
  name,
  counted: scope,
}: ReportedObligation): string {
  switch (kind) {
    case 'requires':
      return `${tool} requires ${fact ?? 'its evidence'}`;
    case 'approval':
      return `${tool} needs an approval`;
    case 'where':
      return `${tool} keeps its arguments in range`;
    case 'flow':
      return `${tool} takes no ${name ?? 'forbidden'} data`;
    case 'invariant':
      return `invariant ${name ?? ''}${scope ? `, ${scope}` : ''}`;
  }
}

/** Where an obligation applies: "refund / pay", or an agent's name. */
export function siteOf({ workflow, node, agent }: Subject): string {
  return [workflow, node ?? agent].filter((part) => part !== undefined).join(' / ');
}

/** With a full stop, unless it already ends as a sentence does. */
export function sentence(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

import { printable, shortened } from '../../report/printable.js';
import type { Rate } from '../../runtime/replay/rates.js';

const MAX_LABEL_LENGTH = 70;

function statementOf({ kind, tool = '', fact = '', name = '' }: Rate): string {
  if (kind === 'invariant') return `invariant ${name}`;
  if (kind === 'flow') return `${tool} forbids ${name}`;
  return kind === 'where' ? `${tool} where` : `${tool} requires ${fact}`;
}

function percent(rate: number): string {
  return `${String(Number((rate * 100).toPrecision(3)))}%`;
}

function cellsOf(rate: Rate): string[] {
  const { group, runs, broken, refused, driftRate, recoveryRate, ratio, bounded } = rate;
  const label = group === undefined ? statementOf(rate) : `  ${group ?? '(none)'}`;
  return [
    shortened(printable(label), MAX_LABEL_LENGTH),
    ...[runs, broken, refused].map(String),
    percent(driftRate),
    recoveryRate === null ? '-' : percent(recoveryRate),
    bounded ? String(Number((ratio ?? 0).toPrecision(2))) : 'no bound',
  ];
}

/** A table of the obligations and groups that some run broke. Empty if there are none. */
export function tableOf(rates: readonly Rate[]): string {
  const rows = rates.filter(({ broken }) => broken > 0).map(cellsOf);
  if (rows.length === 0) return '';
  const head = ['obligation', 'runs', 'broken', 'refused', 'drift', 'recovery', 'ratio'];
  const widths = head.map((title, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), title.length),
  );
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0);
  return `${[head, ...rows].map((row) => row.map(pad).join('  ')).join('\n')}\n\n`;
}

export function describeExcess(rate: Rate, limit: number): string {
  const where = rate.group === undefined ? '' : ` in ${rate.group ?? 'the runs with no group'}`;
  return `error: "${statementOf(rate)}" drifts in ${percent(rate.driftRate)} of runs${where}, over the limit of ${percent(limit)}.`;
}

import { existsSync, statSync } from 'node:fs';
import { InputError } from '../model/input-error.js';
import { applyBaseline, type Applied } from '../pipeline/baseline/apply.js';
import { baselineOf } from '../pipeline/baseline/entries.js';
import { BASELINE_FORMAT, parseBaseline, type Baseline } from '../pipeline/baseline/format.js';
import type { Checked } from '../pipeline/check.js';
import type { SourceLines } from '../report/excerpt.js';
import type { Report } from '../report/report.js';
import { counted, placeOf } from '../report/wording.js';
import { joinWords } from '../util/words.js';
import { asJson, inform } from './terminal.js';
import { readNamedFile } from '../source/named-file.js';
import { writeAtomically } from './user-files.js';

export function readBaseline(path: string | undefined): Baseline | undefined {
  return path === undefined ? undefined : parseBaseline(path, readNamedFile(path));
}

export function writeBaseline(
  path: string | undefined,
  found: Checked,
  sources: SourceLines,
): Baseline | undefined {
  if (path === undefined) return undefined;
  if (holdsSomethingElse(path)) {
    throw new InputError({
      message: `${path} exists and is not a baseline, so it was left alone.`,
    });
  }
  const baseline = baselineOf(found, sources);
  writeAtomically(path, asJson(baseline));
  const { findings, gaps, unknown } = baseline;
  const counts = { findings: findings.length, gaps: gaps.length, unknown: unknown.length };
  inform(`Wrote ${countsOf(counts)} to ${path}.`);
  return baseline;
}

// Not parsed, so that a baseline with merge conflicts in it can be written afresh.
function holdsSomethingElse(path: string): boolean {
  if (!existsSync(path) || !statSync(path).isFile()) return false;
  const text = readNamedFile(path);
  return /[^\s{}[\]]/.test(text) && !text.includes(`"${BASELINE_FORMAT}"`);
}

export function withoutBaselined(found: Checked, baseline: Baseline, sources: SourceLines): Report {
  const { report, worse, stale } = applyBaseline(found, baseline, sources);
  for (const [finding, how] of worse)
    inform(`The baseline no longer hides ${finding.rule} at ${placeOf(finding)}: ${how}.`);
  if (stale.findings + stale.gaps + stale.unknown > 0) {
    const lists = `The baseline lists ${countsOf(stale)} no longer reported.`;
    inform(`${lists} Remove what is unused with --write-baseline.`);
  }
  return report;
}

function countsOf({ findings, gaps, unknown }: Applied['stale']): string {
  const counts = [
    findings > 0 || gaps + unknown === 0 ? counted(findings, 'finding') : [],
    gaps > 0 ? counted(gaps, 'gap') : [],
    unknown > 0 ? counted(unknown, 'unknown verdict') : [],
  ];
  return joinWords(counts.flat(), 'and');
}

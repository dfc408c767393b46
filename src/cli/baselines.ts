import { existsSync, statSync } from 'node:fs';
import { InputError } from '../model/input-error.js';
import {
  BASELINE_FORMAT,
  baselineOf,
  parseBaseline,
  withoutBaselined,
  type Baseline,
} from '../report/baseline.js';
import type { SourceLines } from '../report/excerpt.js';
import type { Report } from '../report/report.js';
import { counted } from '../report/wording.js';
import { asJson, inform } from './terminal.js';
import { readNamedFile } from '../source/named-file.js';
import { writeAtomically } from './user-files.js';

export function readBaseline(path: string | undefined): Baseline | undefined {
  return path === undefined ? undefined : parseBaseline(path, readNamedFile(path));
}

export function writeBaseline(
  path: string | undefined,
  report: Report,
  sources: SourceLines,
): Baseline | undefined {
  if (path === undefined) return undefined;
  if (holdsSomethingElse(path)) {
    throw new InputError({
      message: `${path} exists and is not a baseline, so it was left alone.`,
    });
  }
  const baseline = baselineOf(report, sources);
  writeAtomically(path, asJson(baseline));
  inform(`Wrote ${counted(baseline.findings.length, 'finding')} to ${path}.`);
  return baseline;
}

// Not parsed, so that a baseline with merge conflicts in it can be written afresh.
function holdsSomethingElse(path: string): boolean {
  if (!existsSync(path) || !statSync(path).isFile()) return false;
  const text = readNamedFile(path);
  return /[^\s{}[\]]/.test(text) && !text.includes(`"${BASELINE_FORMAT}"`);
}

export function applyBaseline(found: Report, baseline: Baseline, sources: SourceLines): Report {
  const report = withoutBaselined(found, baseline, sources);
  const stale = baseline.findings.length - report.suppressed.baselined;
  if (stale > 0) {
    const lists = `The baseline lists ${counted(stale, 'finding')} no longer reported.`;
    inform(`${lists} Remove what is unused with --write-baseline.`);
  }
  return report;
}

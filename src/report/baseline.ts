import { InputError } from '../model/input-error.js';
import { isJsonObject } from '../model/json.js';
import { MultiMap } from '../util/multi-map.js';
import { countSeverities } from './build.js';
import type { SourceLines } from './excerpt.js';
import { identityKey, identityOf, type Identity } from './identity.js';
import { compareText } from './order.js';
import type { Report, ReportedFinding } from './report.js';

export const BASELINE_FORMAT = 'antecede-baseline';
const VERSION = 1;

/** Findings that a team has accepted for now. */
export interface Baseline {
  readonly format: typeof BASELINE_FORMAT;
  readonly version: typeof VERSION;
  readonly findings: readonly Entry[];
}

/** The message is for the reader, and to choose among findings of one identity. */
type Entry = Identity & { readonly message?: string };

export function baselineOf({ findings }: Report, sources: SourceLines): Baseline {
  const entries = findings
    .map((finding) => ({ ...identityOf(finding, sources), message: finding.message }))
    .sort(
      (a, b) => compareText(identityKey(a), identityKey(b)) || compareText(a.message, b.message),
    );
  return { format: BASELINE_FORMAT, version: VERSION, findings: entries };
}

export function parseBaseline(path: string, text: string): Baseline {
  const refuse = (cause: string): InputError =>
    new InputError({ message: `The baseline ${path} ${cause}. Write it with --write-baseline.` });
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    throw refuse('is not valid JSON');
  }
  if (!isJsonObject(data) || data.format !== BASELINE_FORMAT) {
    throw refuse(`does not have "format": "${BASELINE_FORMAT}"`);
  }
  if (data.version !== VERSION) {
    throw refuse(
      `has version ${JSON.stringify(data.version)}, and this release reads version ${String(VERSION)}`,
    );
  }
  const findings: unknown = data.findings;
  if (!Array.isArray(findings) || !findings.every(isEntry)) {
    throw refuse('must list "findings", each with a rule, a file and a subject');
  }
  return { format: BASELINE_FORMAT, version: VERSION, findings };
}

function isEntry(value: unknown): value is Entry {
  return (
    isJsonObject(value) &&
    typeof value.rule === 'string' &&
    typeof value.file === 'string' &&
    isJsonObject(value.subject)
  );
}

/** Each entry hides one finding, so a second of the same identity is still reported. */
export function withoutBaselined(report: Report, baseline: Baseline, sources: SourceLines): Report {
  const accepted = MultiMap.groupBy(baseline.findings, identityKey);
  const found = MultiMap.groupBy(report.findings, (finding) =>
    identityKey(identityOf(finding, sources)),
  );
  const hidden = new Set([...found].flatMap(([key, alike]) => known(alike, accepted.of(key))));
  const findings = report.findings.filter((finding) => !hidden.has(finding));
  return {
    ...report,
    findings,
    summary: { ...report.summary, ...countSeverities(findings) },
    suppressed: { ...report.suppressed, baselined: hidden.size },
  };
}

function known(alike: readonly ReportedFinding[], entries: readonly Entry[]): ReportedFinding[] {
  const messages = new Set(entries.map(({ message }) => message));
  const isNew = ({ message }: ReportedFinding): number => Number(!messages.has(message));
  return alike.toSorted((a, b) => isNew(a) - isNew(b)).slice(0, entries.length);
}

import { EFFECTS, type Effect } from '../../model/effect.js';
import { SEVERITIES, type Severity, type Subject } from '../../model/finding.js';
import { InputError } from '../../model/input-error.js';
import { isJsonObject } from '../../model/json.js';
import type { Identity } from '../../report/identity.js';

export const BASELINE_FORMAT = 'antecede-baseline';
export const VERSION = 2;

/** What a team has accepted for now. */
export interface Baseline {
  readonly format: typeof BASELINE_FORMAT;
  readonly version: 1 | typeof VERSION;
  readonly findings: readonly FindingEntry[];
  readonly gaps: readonly GapEntry[];
  readonly unknown: readonly UnknownEntry[];
}

/** One tool in one agent or node. */
export interface Use extends Pick<Subject, 'workflow' | 'node' | 'agent'> {
  readonly tool: string;
  readonly effect: Effect;
  /** In the policy's language. Absent when the effect runs on no condition. */
  readonly precondition?: string;
}

/** Version 1 has neither `severity` nor `covers`. */
export interface FindingEntry extends Identity {
  readonly message?: string;
  readonly severity?: Severity;
  readonly covers?: readonly Use[];
}

export interface GapEntry {
  readonly file: string;
  readonly reason: string;
}

/** An obligation that could be neither proved nor refuted. */
export interface UnknownEntry {
  readonly kind: string;
  readonly subject: Subject;
  readonly covers?: readonly Use[];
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
  const { version, findings, gaps = [], unknown = [] } = data;
  if (version !== 1 && version !== VERSION) {
    throw refuse(
      `has version ${JSON.stringify(version)}, and this release reads versions 1 and ${String(VERSION)}`,
    );
  }
  const list = <Entry>(
    entries: unknown,
    fits: (entry: unknown) => entry is Entry,
    wanted: string,
  ): Entry[] => {
    if (Array.isArray(entries) && entries.every(fits)) return entries;
    const index = Array.isArray(entries) ? entries.findIndex((entry) => !fits(entry)) : -1;
    throw refuse(`must list ${wanted}${index < 0 ? '' : `; entry ${String(index + 1)} is faulty`}`);
  };
  return {
    format: BASELINE_FORMAT,
    version,
    findings: list(findings, isFinding, '"findings", each with a rule, a file and a subject'),
    gaps: list(gaps, isGap, '"gaps", each with a file and a reason'),
    unknown: list(unknown, isUnknown, '"unknown" verdicts, each with a kind and a subject'),
  };
}

function isText(value: unknown): boolean {
  return typeof value === 'string';
}

function isFinding(value: unknown): value is FindingEntry {
  if (!isJsonObject(value)) return false;
  const { rule, file, subject, message = '', severity = 'note', covers } = value;
  const isGraded = SEVERITIES.some((known) => known === severity);
  return (
    [rule, file, message].every(isText) && isJsonObject(subject) && isGraded && areUses(covers)
  );
}

function isGap(value: unknown): value is GapEntry {
  return isJsonObject(value) && isText(value.file) && isText(value.reason);
}

function isUnknown(value: unknown): value is UnknownEntry {
  return (
    isJsonObject(value) &&
    isText(value.kind) &&
    isJsonObject(value.subject) &&
    areUses(value.covers)
  );
}

function areUses(value: unknown = []): boolean {
  const isUse = (use: unknown): boolean =>
    isJsonObject(use) &&
    [use.tool, use.precondition ?? ''].every(isText) &&
    [...EFFECTS, 'unknown'].some((known) => known === use.effect);
  return Array.isArray(value) && value.every(isUse);
}

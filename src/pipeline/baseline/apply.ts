import { countSeverities } from '../../report/build.js';
import type { SourceLines } from '../../report/excerpt.js';
import { identityKey, subjectKey, wordsOf } from '../../report/identity.js';
import type { Report, ReportedFinding } from '../../report/report.js';
import { maskerOf } from '../../report/secrets/mask.js';
import { MultiMap } from '../../util/multi-map.js';
import type { Checked } from '../check.js';
import { entriesOf } from './entries.js';
import type { Baseline, FindingEntry, GapEntry, UnknownEntry } from './format.js';
import { wideningOf, worseningOf } from './worsening.js';

export interface Applied {
  readonly report: Report;
  /** Findings that the baseline lists and no longer hides, each with the reason. */
  readonly worse: ReadonlyMap<ReportedFinding, string>;
  /** How many entries match nothing. */
  readonly stale: { readonly findings: number; readonly gaps: number; readonly unknown: number };
}

/** Pairs things with a baseline's entries. Each entry stands for one, so a second like it is still reported. */
class Pairing<Thing, Entry> {
  readonly pairs = new Map<Thing, { now: Entry; accepted: Entry }>();
  readonly unused: Set<Entry>;

  constructor(
    private readonly present: ReadonlyMap<Thing, Entry>,
    accepted: readonly Entry[],
  ) {
    this.unused = new Set(accepted);
  }

  /** Pairs what is still unpaired, and gives the things that it paired. */
  by(
    keyOf: (entry: Entry) => string,
    fits: (now: Entry, accepted: Entry) => boolean = () => true,
  ): Thing[] {
    const candidates = MultiMap.groupBy(this.unused, keyOf);
    return [...this.present].flatMap(([thing, now]) => {
      const isFree = (entry: Entry): boolean => this.unused.has(entry) && fits(now, entry);
      const accepted = this.pairs.has(thing) ? undefined : candidates.of(keyOf(now)).find(isFree);
      if (accepted === undefined) return [];
      this.unused.delete(accepted);
      this.pairs.set(thing, { now, accepted });
      return [thing];
    });
  }
}

function isNoWorse(now: FindingEntry, accepted: FindingEntry): boolean {
  return worseningOf(now, accepted) === undefined;
}

/** When one of a finding's tools or agents is mended, the next takes its place in the subject. */
function groupKey(entry: FindingEntry): string {
  const { fact, name } = entry.subject;
  return identityKey({ ...entry, subject: { fact, name } });
}

function isRemainder(now: FindingEntry, accepted: FindingEntry): boolean {
  const isHeld = now.covers?.some(({ agent, node }) => (agent ?? node) !== undefined) === true;
  return isHeld && accepted.covers !== undefined && isNoWorse(now, accepted);
}

function gapKey({ file, reason }: GapEntry): string {
  return JSON.stringify([file, reason]);
}

function unknownKey({ kind, subject }: UnknownEntry): string {
  return kind + subjectKey(subject);
}

export function applyBaseline(checked: Checked, baseline: Baseline, sources: SourceLines): Applied {
  const { report } = checked;
  const present = entriesOf(checked, sources);
  const findings =
    baseline.version === 1
      ? pairingForVersion1(present.findings, baseline.findings, sources)
      : new Pairing(present.findings, baseline.findings);
  const hidden = new Set([
    ...findings.by((entry) => identityKey(entry) + (entry.message ?? ''), isNoWorse),
    ...findings.by(identityKey, isNoWorse),
    ...findings.by(groupKey, isRemainder),
  ]);
  findings.by(identityKey);
  const worse = [...findings.pairs].flatMap(([finding, { now, accepted }]) =>
    hidden.has(finding) ? [] : [[finding, worseningOf(now, accepted) ?? ''] as const],
  );
  const gaps = new Pairing(new Map(report.gaps.map((gap) => [gap, gap])), baseline.gaps);
  gaps.by(gapKey);
  const unknown = new Pairing(present.unknown, baseline.unknown);
  unknown.by(unknownKey, (now, accepted) => !wideningOf(now.covers, accepted.covers));

  const shown = report.findings.filter((finding) => !hidden.has(finding));
  return {
    report: {
      ...report,
      findings: shown,
      obligations: report.obligations.map((obligation) =>
        unknown.pairs.has(obligation) ? { ...obligation, baselined: true } : obligation,
      ),
      gaps: report.gaps.filter((gap) => !gaps.pairs.has(gap)),
      summary: { ...report.summary, ...countSeverities(shown) },
      suppressed: {
        ...report.suppressed,
        baselined: hidden.size,
        ...(gaps.pairs.size > 0 && { gaps: gaps.pairs.size }),
      },
    },
    worse: new Map(worse),
    stale: { findings: findings.unused.size, gaps: gaps.unused.size, unknown: unknown.unused.size },
  };
}

/** Version 1 was written with no masking. Its names are masked now, and its words are compared with the source as written. */
function pairingForVersion1(
  present: ReadonlyMap<ReportedFinding, FindingEntry>,
  accepted: readonly FindingEntry[],
  sources: SourceLines,
): Pairing<ReportedFinding, FindingEntry> {
  const masker = maskerOf(sources.files);
  const asWritten = [...present].map(([finding, entry]) => {
    const words = entry.words === undefined ? undefined : wordsOf(sources.unmasked(finding));
    return [finding, { ...entry, words }] as const;
  });
  const masked = accepted.map((entry) => ({ ...masker.data(entry), words: entry.words }));
  return new Pairing(new Map(asWritten), masked);
}

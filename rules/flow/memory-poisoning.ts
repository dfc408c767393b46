import type { CallPath, Run } from '../../src/analysis/analysis.js';
import { subjectOfSite } from '../../src/analysis/obligations.js';
import { isHighImpact } from '../../src/model/effect.js';
import type { Diagnostic } from '../../src/model/finding.js';
import type { Site } from '../../src/model/obligation.js';
import { spanKey } from '../../src/model/span.js';
import type { Rule, RuleContext } from '../rule.js';
import { byCause, otherPlaces } from '../violations.js';
import { isUndeclared, sourceNotes } from './paths.js';

/** A place that reads a store, in a run where a model can then act with nobody asked. */
interface Reader {
  readonly store: string;
  readonly site: Site;
  readonly action: Site;
}

export const rule: Rule = {
  id: 'memory-poisoning',
  severity: 'warning',
  check(context) {
    const writes = byCause(
      context.analysis.paths.toStores.filter(isUndeclared),
      ({ site }) => site.binding,
    );
    const readers =
      writes.length > 0 ? context.analysis.runs.flatMap((run) => readersIn(run, context)) : [];
    const poisonings = writes.flatMap(({ first }) => {
      const reader = readers.find(
        ({ store, site }) =>
          first.site.binding.contract.writes.includes(store) && !isOwnHistory(first.site, site),
      );
      return reader ? [{ ...first, reader }] : [];
    });
    return byCause(poisonings, ({ reader }) => reader).map(({ first, all }) =>
      diagnose(
        first,
        first.reader,
        all.map(({ site }) => site),
      ),
    );
  },
};

/** An agent's chat history holds only what it has read already, and that path is reported as it stands. */
function isOwnHistory(writing: Site, reading: Site): boolean {
  return (
    writing.binding.tool.origin === 'step' &&
    spanKey(writing.binding.span) === spanKey(reading.binding.span) &&
    subjectOfSite(writing).node === subjectOfSite(reading).node
  );
}

function readersIn({ sites }: Run, { analysis }: RuleContext): Reader[] {
  if (!sites.some(({ binding }) => binding.contract.reads.length > 0)) return [];
  const action = sites.find((site) => {
    const {
      binding: { impact },
      agent,
      node,
    } = site;
    const isChosen = agent !== undefined || node?.action.kind === 'dispatch';
    return (
      isChosen &&
      isHighImpact(impact.effect) &&
      impact.contained === undefined &&
      analysis.approvalAt(site) === 'none'
    );
  });
  if (action === undefined) return [];
  return sites
    .filter(({ binding }) => !binding.contract.sanitizes.includes('untrusted'))
    .flatMap((site) => site.binding.contract.reads.map((store) => ({ store, site, action })));
}

function diagnose(
  { site, sources, witness }: CallPath,
  { store, site: reading, action }: Reader,
  writers: readonly Site[],
): Diagnostic {
  const privileged = action.agent?.name ?? action.workflow?.name ?? '';
  return {
    message: `third-party content can be saved in ${store}, which ${privileged} reads before it may call ${action.binding.name}`,
    span: site.binding.span,
    label: 'saves it for later runs',
    help: `review or sanitize what ${site.binding.name} saves, or have a person approve ${action.binding.name}`,
    subject: { ...subjectOfSite(site), name: store },
    confidence: action.binding.impact.confidence,
    related: [
      ...sourceNotes(sources),
      { span: reading.binding.span, message: 'read back here' },
      ...otherPlaces(site, writers, () => 'also saved here'),
    ],
    witness,
  };
}

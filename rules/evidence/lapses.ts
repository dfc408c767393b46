// Each violated `requires`, and each approval that was asked for and then not kept to, goes to exactly one rule.
import type { Analysis } from '../../src/analysis/analysis.js';
import { identityOf, keyOfSite } from '../../src/analysis/explored-run.js';
import { APPROVED, isApproval } from '../../src/model/contract.js';
import type { Diagnostic } from '../../src/model/finding.js';
import type { Model } from '../../src/model/model.js';
import type { Site } from '../../src/model/obligation.js';
import type { Note } from '../../src/model/span.js';
import { MultiMap } from '../../src/util/multi-map.js';
import type { RuleContext } from '../rule.js';
import { isTrapped } from '../traps.js';
import { byCause, violationsOf, type Violation } from '../violations.js';
import { gateRemedy, remedy } from '../wording.js';

export type Lapsed = Violation<'requires' | 'approval'>;
type Cause = 'unobtainable' | 'stale' | 'ignored' | 'missing';

export function factOf(violation: Lapsed): string {
  return violation.kind === 'requires' ? violation.requirement.fact.name : APPROVED;
}

export function isAboutApproval(violation: Lapsed): boolean {
  return violation.kind === 'approval' || isApproval(violation.requirement.fact);
}

/** Whether some run that reaches a site can establish a fact, or has a gap that could. */
export function obtainabilityIn(
  model: Model,
  { runs }: Analysis,
): (site: Site, fact: string) => boolean {
  const sources = new MultiMap<string, ReadonlySet<string> | 'any'>();
  for (const { sites, open, agents } of runs) {
    const established = sites.flatMap(({ binding }) =>
      binding.contract.establishes.map(({ fact }) => fact.name),
    );
    const facts = new Set([
      ...established,
      ...(agents.length > 0 ? model.events.map(({ fact }) => fact) : []),
    ]);
    for (const key of sites.map(keyOfSite)) sources.add(key, open ? 'any' : facts);
  }
  return (site, fact) =>
    sources.get(keyOfSite(site))?.some((facts) => facts === 'any' || facts.has(fact)) ?? true;
}

/** One per binding and fact. */
export function lapsesWith(cause: Cause, { model, analysis }: RuleContext): Lapsed[] {
  const violations = violationsOf(analysis, 'requires', 'approval').filter(
    (violation) => violation.kind === 'approval' || violation.requirement.origin === 'policy',
  );
  if (violations.length === 0) return [];
  const canObtain = obtainabilityIn(model, analysis);
  const causeOf = (violation: Lapsed): Cause | undefined => {
    if (violation.kind === 'requires' && violation.requirement.definition) return 'missing';
    if (!isAboutApproval(violation) && !canObtain(violation.site, factOf(violation)))
      return 'unobtainable';
    if (isAboutApproval(violation) && isTrapped(model, violation.site))
      return violation.kind === 'requires' ? 'missing' : undefined;
    if (violation.lapse?.kind === 'lost') return 'stale';
    if (violation.lapse?.kind === 'ignored') return 'ignored';
    return violation.kind === 'requires' ? 'missing' : undefined;
  };
  const own = violations.filter((violation) => causeOf(violation) === cause);
  return byCause(
    own,
    (violation) => `${identityOf(violation.site.binding)} ${factOf(violation)}`,
  ).map(({ first }) => first);
}

/** What every finding about missing evidence shows. */
export function evidenceOf(
  violation: Lapsed,
  more: readonly Note[] = [],
): Pick<Diagnostic, 'span' | 'subject' | 'witness' | 'related'> {
  const { site, subject, witness, lapse } = violation;
  const required =
    violation.kind === 'requires'
      ? [{ span: violation.requirement.fact.span, message: 'required here' }]
      : [];
  return {
    span: site.binding.span,
    subject,
    witness,
    related: [...(lapse?.at ? [lapse.at] : []), ...more, ...required],
  };
}

/** How to refuse the call until what it lacks holds. */
export function gateFor(violation: Lapsed): string {
  const { site } = violation;
  return violation.kind === 'requires'
    ? gateRemedy(site, violation.requirement.fact)
    : remedy('approval', site);
}

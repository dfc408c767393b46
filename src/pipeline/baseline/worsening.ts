import { severityOf } from '../../model/effect.js';
import { SEVERITIES } from '../../model/finding.js';
import { subjectKey } from '../../report/identity.js';
import { siteOf } from '../../report/wording.js';
import { MultiMap } from '../../util/multi-map.js';
import { namesIn } from './coverage.js';
import type { FindingEntry, Use } from './format.js';
import { implies } from './implication.js';

/** How a finding is worse than the one that was accepted, as a clause. Absent when it is not. */
export function worseningOf(now: FindingEntry, accepted: FindingEntry): string | undefined {
  const [severity, was] = [now.severity, accepted.severity];
  if (severity && was && SEVERITIES.indexOf(severity) < SEVERITIES.indexOf(was))
    return `it was accepted as a ${was}`;
  return accepted.covers ? wideningOf(now.covers, accepted.covers) : newlyNamed(now, accepted);
}

export function wideningOf(
  uses: readonly Use[] = [],
  accepted: readonly Use[] = [],
): string | undefined {
  const known = MultiMap.groupBy(accepted, subjectKey);
  const tools = new Set(accepted.map(({ tool }) => tool));
  for (const use of uses) {
    const site = siteOf(use);
    const before = known.of(subjectKey(use));
    // A tool that nothing holds any more is no news.
    if (before.length === 0 && site === '' && tools.has(use.tool)) continue;
    if (before.length === 0) return `it now covers ${use.tool}${site && ` in ${site}`}`;
    const changes = before.map((earlier) => changeOf(use, earlier));
    if (!changes.includes(undefined)) return changes[0];
  }
  return undefined;
}

function changeOf(now: Use, { effect, precondition }: Use): string | undefined {
  if (severityOf(now.effect) > Math.max(severityOf(effect), severityOf('read')))
    return `the effect of ${now.tool} was ${effect}, and is now ${now.effect}`;
  if (precondition === undefined || implies(now.precondition ?? 'true', precondition))
    return undefined;
  return `${now.tool} no longer keeps to ${precondition}`;
}

/** An entry of version 1 tells what it covered only by its subject and its message. */
function newlyNamed(now: FindingEntry, { subject, message }: FindingEntry): string | undefined {
  // "a, b and 3 more" may have covered any tool.
  if (message === undefined || /\d more\b/.test(message)) return undefined;
  const isNamed = (tool: string, text = ''): boolean =>
    namesIn(tool)[0] === tool ? namesIn(text).includes(tool) : text.includes(tool);
  const joined = now.covers?.find(
    ({ tool }) => tool !== subject.tool && isNamed(tool, now.message) && !isNamed(tool, message),
  );
  return joined && `it now covers ${joined.tool}`;
}

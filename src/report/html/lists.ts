import type { Subject } from '../../model/finding.js';
import type { Region } from '../../source/files.js';
import type { Vertex } from '../diagram/diagram.js';
import type { Trails } from '../diagram/trail.js';
import type { SourceLines } from '../excerpt.js';
import type { Report, ReportedFinding, ReportedObligation, ReportedStep } from '../report.js';
import { placeOf, sentence, siteOf, statementOf } from '../wording.js';
import { markup, type Markup } from './markup.js';

interface Context {
  readonly sources: SourceLines;
  readonly trails: Trails;
}

const VERDICT_ORDER = { violated: 0, unknown: 1, proved: 2 };

export function listResults({ findings, obligations, gaps }: Report, context: Context): Markup[] {
  const worstFirst = obligations.toSorted(
    (a, b) => VERDICT_ORDER[a.verdict] - VERDICT_ORDER[b.verdict],
  );
  const gapItems = gaps.map((gap) =>
    item(
      markup`${sentence(gap.reason)}<span class="place">${placeOf(gap)}</span>`,
      quote(gap, '', context),
      [],
    ),
  );
  return [
    section(
      'Findings',
      findings.map((finding) => listFinding(finding, context)),
    ),
    section('Gaps', gapItems),
    section(
      'Obligations',
      worstFirst.map((obligation) => listObligation(obligation, context)),
    ),
  ];
}

function section(title: string, items: readonly Markup[]): Markup {
  return markup`<section id="${title.toLowerCase()}"><h2>${title} <span class="muted">${items.length}</span></h2>
${items.length > 0 ? items : markup`<p class="muted">None.</p>`}</section>
`;
}

/** Items share a name, so that opening one closes the last. */
function item(summary: Markup, body: Markup, lit: readonly Vertex[]): Markup {
  return markup`<details name="result" data-lit="${idsOf(lit)}"><summary>${summary}</summary><div class="body">${body}</div></details>
`;
}

function idsOf(vertices: readonly Vertex[]): string {
  return vertices.map(({ id }) => id).join(' ');
}

function listFinding(finding: ReportedFinding, context: Context): Markup {
  const { severity, rule, message, label = '', related, confidence, help } = finding;
  const { run, lit } = followRun({ ...finding, ...finding.subject }, finding.witness, context);
  return item(
    markup`<span class="badge ${severity}">${severity}</span> <code>${rule}</code><span class="message">${message}</span><span class="place">${placeOf(finding)}</span>`,
    markup`${quote(finding, label, context)}${related.map((place) => quote(place, place.message, context))}
<h3>Fix</h3><p>${withCode(help)}</p>${confidence !== 'high' && markup`<p class="muted">Confidence: ${confidence}.</p>`}${run}`,
    lit,
  );
}

function withCode(text: string): Markup[] {
  const parts = text.split(/`([^`]+)`/);
  return parts.map((part, index) => (index % 2 ? markup`<code>${part}</code>` : markup`${part}`));
}

function listObligation(obligation: ReportedObligation, context: Context): Markup {
  const { verdict, reason, assumes, witness = [] } = obligation;
  const { run, lit } = followRun(obligation, witness, context);
  const grounds = assumes
    ? markup`<h3>Assumes</h3><ul>${assumes.map((claim) => markup`<li>${claim}</li>`)}</ul>`
    : verdict === 'proved' && markup`<p>No run breaks it.</p>`;
  return item(
    markup`<span class="badge ${verdict}">${verdict}${assumes && ' with assumptions'}</span> ${statementOf(obligation)}<span class="place">${siteOf(obligation)}</span>`,
    markup`${reason && markup`<p>${sentence(reason)}</p>`}${grounds}${run}`,
    lit,
  );
}

function followRun(
  subject: Subject,
  witness: readonly ReportedStep[],
  { trails }: Context,
): { run: Markup | false; lit: Vertex[] } {
  const trail = trails.follow(subject, witness);
  const steps = witness.map((step, index) => {
    const target = trail[index]?.at(-1)?.id ?? '';
    return markup`<li><button type="button" data-show="${target}">${step.message}</button> <span class="muted">${placeOf(step)}</span></li>`;
  });
  return { run: steps.length > 0 && markup`<h3>Run</h3><ol>${steps}</ol>`, lit: trail.flat() };
}

function quote(place: Region, label: string, { sources }: Context): Markup {
  const excerpt = sources.excerpt(place);
  const line =
    excerpt &&
    markup`<pre><span class="muted">${place.line}</span>  ${excerpt.before.trimStart()}<mark>${excerpt.marked}</mark>${excerpt.after}</pre>`;
  return markup`<div class="quote"><span class="place">${placeOf(place)}:${place.column}</span>${line}${label && markup`<p>${label}</p>`}</div>`;
}

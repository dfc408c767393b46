import { subjectOfSite } from '../../src/analysis/obligations.js';
import { changesState, isHighImpact, type Impact } from '../../src/model/effect.js';
import type { Diagnostic, Severity } from '../../src/model/finding.js';
import type { Site } from '../../src/model/obligation.js';
import type { Span } from '../../src/model/span.js';
import type { Rule } from '../rule.js';
import { remedy } from '../wording.js';
import { graphOf } from './graph.js';

export const rule: Rule = {
  id: 'repeated-side-effect',
  severity: 'error',
  check: ({ analysis }) => analysis.runs.flatMap(({ sites }) => sites.flatMap(diagnose)),
};

function repeatOf({
  binding,
  node,
  agent,
}: Site): { readonly cause: 'retry' | 'resume'; readonly span: Span } | undefined {
  const pause = node?.rerunBy ?? binding.rerunBy;
  if (pause) return { cause: 'resume', span: pause };
  // When a whole agent is retried the model may not make the call again, so only a grave one is worth a word.
  const ofNode = agent && !isHighImpact(binding.impact.effect) ? undefined : node?.retry;
  const retry = [binding.retry, ofNode].find((attempts) => attempts && attempts.value > 0);
  return retry && { cause: 'retry', span: retry.span };
}

/** In proportion to what a duplicate costs. */
function severityOf({ effect, contained, source }: Impact, retried: boolean): Severity {
  if (contained !== undefined) return 'note';
  if (isHighImpact(effect) || source === 'policy') return 'error';
  // Whoever turns on retries for a plain write prefers a rare second row to a lost one.
  return retried ? 'note' : 'warning';
}

function diagnose(site: Site): Diagnostic[] {
  const { binding, workflow, node } = site;
  const { name, impact } = binding;
  const repeat = changesState(impact.effect) && !impact.idempotent ? repeatOf(site) : undefined;
  if (repeat === undefined || (workflow && node && !graphOf(workflow).reachable.has(node)))
    return [];
  const retried = repeat.cause === 'retry';
  const effect = { span: binding.span, message: `${impact.effect}: ${impact.reason}` };
  return [
    {
      message: retried
        ? `${name} is retried, though an attempt that failed may already have had its effect`
        : `${name} runs again each time its step resumes from a pause`,
      span: retried ? repeat.span : binding.span,
      label: retried ? 'repeats the call' : effect.message,
      help: remedy('repeat', site),
      subject: subjectOfSite(site),
      confidence: impact.confidence,
      severity: severityOf(impact, retried),
      related: [
        retried
          ? effect
          : { span: repeat.span, message: 'resuming from here starts the step again' },
      ],
    },
  ];
}

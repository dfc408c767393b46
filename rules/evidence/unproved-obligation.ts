import type { Diagnostic } from '../../src/model/finding.js';
import type { UnseenTool } from '../../src/model/model.js';
import type { Obligation } from '../../src/model/obligation.js';
import { spanKey, type Span } from '../../src/model/span.js';
import { MultiMap } from '../../src/util/multi-map.js';
import type { Rule } from '../rule.js';
import { inWords } from '../wording.js';

interface Unproved {
  readonly obligation: Obligation & { readonly verdict: 'unknown' };
  readonly claim: string;
  readonly span: Span;
}

const MAX_OTHERS_SHOWN = 5;
const CLOSE_THE_GAP =
  'describe what could not be read in antecede.yaml; for tools that are listed at run time, attach a saved list with `tools: [{ file: … }]`';

export const rule: Rule = {
  id: 'unproved-obligation',
  severity: 'warning',
  check({ model, analysis }) {
    // A tool that was not loaded is reported once, and not again for each thing that it requires.
    const loaded = analysis.obligations.filter(
      (obligation) => obligation.kind === 'invariant' || !obligation.site.binding.presumed,
    );
    const causeOf = ({ obligation: { reason, cause } }: Unproved): string =>
      `${reason} ${cause ? spanKey(cause) : ''}`;
    return [
      ...model.unseenTools.map(diagnoseUnseen),
      ...[...MultiMap.groupBy(loaded.flatMap(declared), causeOf).values()].flatMap(diagnose),
    ];
  },
};

function declared(obligation: Obligation): Unproved[] {
  if (obligation.verdict !== 'unknown' || obligation.kind === 'approval') return [];
  if (obligation.kind === 'invariant') {
    const { origin, name, span } = obligation.invariant;
    return origin === 'policy' ? [{ obligation, claim: name, span }] : [];
  }
  const tool = obligation.site.binding.name;
  if (obligation.kind === 'where')
    return [{ obligation, claim: `the \`where\` of ${tool}`, span: obligation.condition.span }];
  if (obligation.kind === 'flow')
    return [
      {
        obligation,
        claim: `no ${obligation.label.value} data in ${tool}`,
        span: obligation.label.span,
      },
    ];
  const { origin, fact } = obligation.requirement;
  return origin === 'policy'
    ? [{ obligation, claim: `${fact.name} before ${tool}`, span: fact.span }]
    : [];
}

function diagnose(all: readonly Unproved[]): Diagnostic[] {
  const [first, ...others] = all;
  if (first === undefined) return [];
  const { reason, cause, subject } = first.obligation;
  const elsewhere = others
    .filter(({ span }) => spanKey(span) !== spanKey(first.span))
    .slice(0, MAX_OTHERS_SHOWN);
  return [
    {
      message: `${inWords(all.map(({ claim }) => claim))} can be neither proved nor refuted: ${reason}`,
      span: first.span,
      label: 'declared here',
      help: cause
        ? CLOSE_THE_GAP
        : 'establish or test it closer to the call, or enforce it at run time with antecede/guard',
      subject,
      related: [
        ...(cause ? [{ span: cause, message: reason }] : []),
        ...elsewhere.map(({ span }) => ({ span, message: 'and here' })),
      ],
    },
  ];
}

function diagnoseUnseen({ name, span, gap }: UnseenTool): Diagnostic {
  return {
    message: `nothing can be proved of ${name}, which matches no loaded tool: ${gap.reason}`,
    span,
    label: 'misspelt, or hidden by a gap',
    help: CLOSE_THE_GAP,
    subject: { tool: name },
    related: [{ span: gap.span, message: gap.reason }],
  };
}

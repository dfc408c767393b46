import type { Diagnostic } from '../../src/model/finding.js';
import type { Model, UnseenTool } from '../../src/model/model.js';
import type { Obligation } from '../../src/model/obligation.js';
import { spanKey, type Span } from '../../src/model/span.js';
import { MultiMap } from '../../src/util/multi-map.js';
import type { Rule } from '../rule.js';
import { canUseGuard } from '../snippets.js';
import { inWords } from '../wording.js';

interface Unproved {
  readonly obligation: Obligation & { readonly verdict: 'unknown' };
  readonly claim: string;
  readonly span: Span;
}

const MAX_OTHERS_SHOWN = 5;
const CLOSE_THE_GAP =
  'describe what could not be read in antecede.yaml; for tools that are listed at run time, attach a saved list with `tools: [{ file: … }]`';
const REWRITE = 'write it in a plainer way, without what is not followed';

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
      ...[...MultiMap.groupBy(loaded.flatMap(declared), causeOf).values()].flatMap((all) =>
        diagnose(all, model),
      ),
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

function diagnose(all: readonly Unproved[], model: Model): Diagnostic[] {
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
      help: helpFor(first.obligation, model),
      subject,
      related: [
        ...(cause ? [{ span: cause, message: reason }] : []),
        ...elsewhere.map(({ span }) => ({ span, message: 'and here' })),
      ],
    },
  ];
}

function helpFor(obligation: Unproved['obligation'], { agents }: Model): string {
  const { cause, help } = obligation;
  if (cause) {
    const hidesTools = agents.some(({ gaps }) =>
      [...gaps.tools, ...gaps.handoffs].some(({ span }) => spanKey(span) === spanKey(cause)),
    );
    return `for the place shown in ${cause.file}, ${help ?? (hidesTools ? CLOSE_THE_GAP : REWRITE)}`;
  }
  const closer = help ?? 'establish or test it closer to the call';
  return canUseGuard(obligation.kind === 'invariant' ? obligation.entry : obligation.site)
    ? `${closer}, or enforce it at run time with antecede/guard`
    : closer;
}

function diagnoseUnseen({ name, span, gap }: UnseenTool): Diagnostic {
  return {
    message: `nothing can be proved of ${name}, which matches no loaded tool: ${gap.reason}`,
    span,
    label: 'misspelt, or hidden by a gap',
    help: gap.help ?? CLOSE_THE_GAP,
    subject: { tool: name },
    related: [{ span: gap.span, message: gap.reason }],
  };
}

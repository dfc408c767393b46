import type { Directive } from '../../src/model/directive.js';
import { binary, not } from '../../src/model/expression.js';
import type { Diagnostic } from '../../src/model/finding.js';
import type { Model } from '../../src/model/model.js';
import { printExpression } from '../../src/model/print-expression.js';
import type { Note } from '../../src/model/span.js';
import type { Rule } from '../rule.js';
import { testToAdd } from '../snippets.js';
import { remedy } from '../wording.js';
import { evidenceOf, factOf, gateFor, isAboutApproval, lapsesWith, type Lapsed } from './lapses.js';

export const rule: Rule = {
  id: 'missing-evidence',
  severity: 'error',
  check: (context) =>
    lapsesWith('missing', context).map((violation) => diagnose(violation, context.model)),
};

/** The sentence that asks for what the policy requires: one about this tool whose evidence establishes the fact. */
function sentenceFor(violation: Lapsed, { directives }: Model): Note[] {
  const asks = ({ guard }: Directive): boolean => {
    if (!guard?.tools.includes(violation.site.binding) || guard.kind === 'count') return false;
    if (guard.kind === 'confirmation') return isAboutApproval(violation);
    return guard.evidence.some(({ contract }) =>
      contract.establishes.some(({ fact }) => fact.name === factOf(violation)),
    );
  };
  const directive = directives.find(asks);
  return directive
    ? [{ span: directive.span, message: 'asked for here, but nothing enforces it' }]
    : [];
}

function diagnose(violation: Lapsed, model: Model): Diagnostic {
  const evidence = evidenceOf(violation, sentenceFor(violation, model));
  const { site, lapse } = violation;
  const { name, approvalEdit } = site.binding;
  const fact = factOf(violation);
  const label = site.agent ? 'callable at any step' : 'reached without it';
  if (isAboutApproval(violation)) {
    const message = `${name} can run before a person has approved it`;
    return {
      ...evidence,
      message,
      label,
      help: remedy('approval', site),
      edit: approvalEdit,
    };
  }
  if (violation.kind === 'requires' && violation.requirement.definition) {
    const { definition, when, fact: required } = violation.requirement;
    const condition = when ? binary(not(when), '||', definition) : definition;
    const written = printExpression({ kind: 'fact', ...required });
    return {
      ...evidence,
      message: `${name} can run when ${fact} does not hold`,
      label,
      help:
        testToAdd(condition, site.binding) ??
        `make ${name} refuse the call unless \`${printExpression(condition)}\`, and say so with \`checks: [${written}]\` in antecede.yaml`,
    };
  }
  const gate = gateFor(violation);
  if (lapse?.kind !== 'other-entity') {
    return {
      ...evidence,
      message: `${name} can run before ${fact} is established`,
      label,
      help: gate,
    };
  }
  return {
    ...evidence,
    message: `${name} can run with ${fact} established only for something else`,
    label: site.agent ? 'the model picks the arguments' : 'called with another value',
    help: site.agent ? gate : `pass ${name} the very value that was checked`,
  };
}

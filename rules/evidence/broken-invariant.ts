import { identityOf } from '../../src/analysis/explored-run.js';
import type { Diagnostic } from '../../src/model/finding.js';
import type { Invariant, ToolSelector } from '../../src/model/invariant.js';
import { spanKey } from '../../src/model/span.js';
import { isEnforceable } from '../../src/policy/step/automata.js';
import type { Rule } from '../rule.js';
import { byCause, violationsOf, type Violation } from '../violations.js';

export const rule: Rule = {
  id: 'broken-invariant',
  severity: 'error',
  check({ analysis }) {
    const broken = violationsOf(analysis, 'invariant').filter(
      ({ invariant }) => invariant.origin === 'policy',
    );
    const causeOf = ({ invariant, witness }: Violation<'invariant'>): string =>
      `${identityOf(invariant)} ${spanKey(witness.at(-1)?.span ?? invariant.span)}`;
    return byCause(broken, causeOf).map(({ first }) => diagnose(first));
  },
};

function named({ patterns, effects, except }: ToolSelector): string {
  const names = [...patterns, ...effects.map((effect) => `a ${effect} tool`)].join(' or ');
  return except ? `a tool other than ${names}` : names;
}

function describeBreach(invariant: Invariant, tool: string): string {
  const each = invariant.per === undefined ? '' : ` for one ${invariant.per}`;
  const scope = invariant.across ? ' across conversations' : ' per conversation';
  switch (invariant.form) {
    case 'never':
      return `${tool} can be called`;
    case 'count':
      return `${named(invariant.tools)} can be called more than ${invariant.atMost === 1 ? 'once' : `${String(invariant.atMost)} times`}${each}${scope}`;
    case 'sum':
      return `the total ${invariant.argument.join('.')} can exceed ${String(invariant.atMost)}${each}${scope}`;
    case 'exclusive':
      return `${invariant.groups.length === 2 ? 'both' : 'two of'} ${invariant.groups.map(named).join(' and ')} can be called${each}`;
    case 'order':
      return `${tool} can be called before the step ahead of it has succeeded${each}`;
    case 'never-after':
      return `${tool} can be called after ${named(invariant.after)}${each}`;
    case 'eventually': {
      const limit =
        invariant.within === undefined
          ? 'before the run finishes'
          : `within ${String(invariant.within)} calls`;
      return `${named(invariant.after)} need not be followed by ${named(invariant.tools)}${each} ${limit}`;
    }
  }
}

function helpFor({ invariant, witness }: Violation<'invariant'>): string {
  if (invariant.form === 'eventually')
    return `call ${named(invariant.tools)} from a workflow node on every path to the end, error paths included`;
  const last = witness.at(-1);
  if (last?.agent === undefined)
    return 'change the edges or conditions that lead here, so that this run cannot happen';
  const guard = `wrap the tools of ${last.agent} with antecede/guard; if that code is out of view, say so with \`guarded: true\``;
  if (invariant.form === 'never') return `take ${last.tool ?? 'the tool'} away from ${last.agent}`;
  return isEnforceable(invariant)
    ? guard
    : `give the invariant the severity \`error\`, and ${guard}`;
}

function diagnose(violation: Violation<'invariant'>): Diagnostic {
  const { invariant, witness, subject } = violation;
  const last = witness.at(-1);
  return {
    message: `${invariant.name} can be broken: ${describeBreach(invariant, last?.tool ?? 'a tool')}`,
    span: last?.span ?? invariant.span,
    label: invariant.form === 'eventually' ? 'still open after this' : 'this call breaks it',
    help: helpFor(violation),
    subject: { ...subject, tool: last?.tool },
    severity: invariant.severity,
    related: [{ span: invariant.span, message: 'declared here' }],
    witness,
  };
}

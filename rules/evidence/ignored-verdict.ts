import type { Diagnostic } from '../../src/model/finding.js';
import type { Rule } from '../rule.js';
import { remedy } from '../wording.js';
import { evidenceOf, factOf, gateFor, isAboutApproval, lapsesWith, type Lapsed } from './lapses.js';

export const rule: Rule = {
  id: 'ignored-verdict',
  severity: 'error',
  check: (context) => lapsesWith('ignored', context).map(diagnose),
};

function diagnose(violation: Lapsed): Diagnostic {
  const { site } = violation;
  const { name } = site.binding;
  const asked = isAboutApproval(violation);
  // A model is free to ignore an answer, so only a gate helps there.
  const help = site.agent && !asked ? gateFor(violation) : remedy('testAnswer', site);
  return {
    ...evidenceOf(violation),
    message: asked
      ? `${name} can run even when the person does not approve`
      : `${name} can run even when the check for ${factOf(violation)} does not pass`,
    label: 'runs whatever the answer',
    help,
  };
}

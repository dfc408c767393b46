import type { Diagnostic } from '../../src/model/finding.js';
import type { Rule } from '../rule.js';
import { remedy } from '../wording.js';
import {
  evidenceOf,
  factOf,
  isAboutApproval,
  lapsesWith,
  writtenFact,
  type Lapsed,
} from './lapses.js';

export const rule: Rule = {
  id: 'missing-evidence',
  severity: 'error',
  check: (context) => lapsesWith('missing', context).map(diagnose),
};

function diagnose(violation: Lapsed): Diagnostic {
  const { site, lapse } = violation;
  const { name, approvalEdit } = site.binding;
  const fact = factOf(violation);
  const label = site.agent ? 'callable at any step' : 'reached without it';
  if (isAboutApproval(violation)) {
    const message = `${name} can run before a person has approved it`;
    return {
      ...evidenceOf(violation),
      message,
      label,
      help: remedy('approval', site),
      edit: approvalEdit,
    };
  }
  const gate = remedy('gate', { ...site, fact: writtenFact(violation) });
  if (lapse?.kind !== 'other-entity') {
    return {
      ...evidenceOf(violation),
      message: `${name} can run before ${fact} is established`,
      label,
      help: gate,
    };
  }
  return {
    ...evidenceOf(violation),
    message: `${name} can run with ${fact} established only for something else`,
    label: site.agent ? 'the model picks the arguments' : 'called with another value',
    help: site.agent ? gate : `pass ${name} the very value that was checked`,
  };
}

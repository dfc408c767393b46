import type { Diagnostic } from '../../src/model/finding.js';
import type { Rule } from '../rule.js';
import { languageOfTool } from '../snippets.js';
import { evidenceOf, factOf, gateFor, isAboutApproval, lapsesWith, type Lapsed } from './lapses.js';

export const rule: Rule = {
  id: 'stale-evidence',
  severity: 'error',
  check: (context) => lapsesWith('stale', context).map(diagnose),
};

function diagnose(violation: Lapsed): Diagnostic {
  const { site } = violation;
  const { name } = site.binding;
  if (isAboutApproval(violation)) {
    return {
      ...evidenceOf(violation),
      message: `${name} can run on an approval that was already used, or given for other values`,
      label: 'runs without being approved again',
      help: `ask before each call of ${name}, once its arguments are final, and clear any flag that remembers the answer`,
    };
  }
  const fact = factOf(violation);
  return {
    ...evidenceOf(violation),
    message: `${name} can run after ${fact} has stopped holding`,
    label: `relies on ${fact}`,
    help: site.agent
      ? `${gateFor(violation).replace(/\.$/, '')}${languageOfTool(site.binding) ? `; clear it wherever ${fact} stops holding` : ''}`
      : `establish ${fact} again just before ${name}`,
  };
}

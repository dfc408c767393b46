import { stringify } from 'yaml';
import { finishAgent } from './agent.js';
import { choicesOf } from './choices.js';
import { approval } from './demands/approval.js';
import { evidence } from './demands/evidence.js';
import { limit } from './demands/limit.js';
import { once } from './demands/once.js';
import { record } from './demands/record.js';
import { draftOf } from './draft.js';
import { filesOf } from './files.js';

const DEMANDS = {
  evidence: [45, evidence],
  record: [27, record],
  approval: [14, approval],
  once: [10, once],
  limit: [4, limit],
};

/**
 * The program for a seed, with some choices `fixed`. Beside its files and `choices`, it says what
 * is needed to run it and what its policy demands. Nothing in it says whether that holds.
 */
export function generate(seed, fixed = {}) {
  const choices = choicesOf(seed, fixed);
  const draft = draftOf(choices);
  const { obligation, policy } = choices.choose('demand', DEMANDS)(draft);
  const files = filesOf(draft, finishAgent(draft));
  files['antecede.yaml'] = stringify({ version: 1, ...policy });
  if (draft.s.ts) {
    const dependencies = { ...draft.framework.packages, zod: '^4.0.0' };
    files['package.json'] = `${JSON.stringify({ type: 'module', dependencies })}\n`;
  }
  return {
    seed,
    choices: choices.made,
    language: draft.language,
    files,
    obligation,
    tools: draft.tools,
    stateKeys: [draft.names.field, draft.names.test],
    isScript: draft.isScript === true,
    hasRoute: draft.hasRoute === true,
    takesSession: draft.sessionPath === 'user.id',
  };
}

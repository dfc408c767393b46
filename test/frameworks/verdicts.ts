import { check, loadModel } from '../support/project.js';

type Files = Record<string, string>;

/** `wipe` needs what `verify` establishes: for the conversation, or for one path. */
export const policyFor = (fact = 'verified', prefix = '') => ({
  'antecede.yaml': `tools:
  ${prefix}verify: { establishes: ['${fact}'] }
  ${prefix}wipe: { requires: ['${fact}'], unattended: scratch space }`,
});

/** The verdicts on one kind of obligation of the tool `wipe`, without repeats. */
export async function verdictOn(kind: string, files: Files) {
  const { obligations } = await check(files);
  const own = obligations.filter((one) => one.kind === kind && one.tool.endsWith('wipe'));
  return [...new Set(own.map(({ verdict }) => verdict))].sort().join();
}

/** The code that one of the first agent's remedies quotes, piece by piece. */
export async function quotedBy(remedy: string, files: Files, tool = 'wipe') {
  const [{ remedies }] = (await loadModel(files)).agents;
  const slots = { tool, fact: 'verified', key: 'path' };
  const help = remedies[remedy].replace(/\{(tool|fact|key)\}/g, (_, name) => slots[name]);
  return [...help.matchAll(/`(.+?)`/g)].map(([, code]) => code);
}

export const GATES = [
  ['gate', 'verified'],
  ['keyedGate', 'verified(path)'],
];

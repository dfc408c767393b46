import { alarmsIn } from '../support/faults.js';
import { check } from '../support/project.js';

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

/** The code that the help of a project's first alarm quotes, piece by piece. */
export async function quotedBy(files: Files) {
  const [{ help }] = await alarmsIn(files);
  return [...help.matchAll(/`(.+?)`/g)].map(([, code]) => code);
}

export const GATES = [
  ['gate', 'verified'],
  ['keyedGate', 'verified(path)'],
];

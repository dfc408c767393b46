import { check } from '../support/project.js';

/** `refund` needs the fact that `verify` gives. */
export const VERIFIED = `version: 1
tools:
  verify: { establishes: [verified] }
  refund: { requires: [verified], unattended: tested elsewhere }
`;

export const CAPPED = `version: 1
tools:
  refund: { where: $args.amount <= 100, unattended: capped }
`;

export const ONCE = `version: 1
tools:
  refund: { unattended: once }
invariants:
  - { name: once, call: refund, atMost: 1 }
`;

/** The verdicts of a project's obligations, each kind once. */
export async function verdictOf(files: Record<string, string>, policy?: string) {
  const { obligations } = await check(policy ? { ...files, 'antecede.yaml': policy } : files);
  return [...new Set(obligations.map(({ verdict }) => verdict))].sort().join();
}

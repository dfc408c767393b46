/** A workflow that pays with no evidence: one `missing-evidence` error, at the node `pay`. */
export const EARLY_PAYMENT = `tools:
  verify: { effect: read, description: Checks a return., establishes: [received] }
  refund: { effect: money, description: Pays back., requires: [received] }
workflows:
  returns:
    start: choose
    nodes:
      choose: { choose: [look, pay] }
      look: { tool: verify, next: pay }
      pay: { tool: refund, next: end }
`;

export const CLEAN = EARLY_PAYMENT.replace('[look, pay]', '[look]');

/** A workflow with one `unreachable-node` warning for each of `names`, from line 8 on. */
export function withStrayNodes(...names: string[]) {
  return `tools:
  look: { effect: read, description: Looks. }
workflows:
  main:
    start: first
    nodes:
      first: { tool: look, next: end }
${names.map((name) => `      ${JSON.stringify(name)}: { next: end }\n`).join('')}`;
}

/** A workflow of `length` nodes that branch and rejoin, and whose last pays with no evidence. */
export function longWorkflow(length: number) {
  const nodes = Array.from({ length: length - 1 }, (_, index) => {
    const ahead = [1, 2].map((step) => `n${Math.min(index + step, length - 1)}`);
    const exit = index % 3 === 0 ? `choose: [${ahead.join(', ')}]` : `next: ${ahead[0]}`;
    return `      n${index}: { ${exit} }\n`;
  });
  return `tools:
  verify: { effect: read, description: Checks a return., establishes: [received] }
  refund: { effect: money, description: Pays back., requires: [received] }
workflows:
  long:
    start: n0
    nodes:
${nodes.join('')}      n${length - 1}: { tool: refund, next: late }
      late: { tool: verify, next: end }
`;
}

// Who decides a tool's requests, over all the code that answers them.
import type { Gate } from '../model/contract.js';
import { derived } from '../model/expression.js';
import { TooIntricate } from '../model/formula.js';
import type { Trap } from '../model/trap.js';
import type { Program } from './reading.js';
import { Resumption, type Finding } from './resume.js';
import type { Decision, Resumer } from './resumers.js';

const WEAKEST_FIRST = ['nobody', 'unheeded', 'unread', 'sometimes'];

function findingsOf(program: Program, resumer: Resumer, tool?: string): Finding[] {
  const summary = resumer.evaluate();
  const unread = (reason: string): Finding[] => [
    { kind: 'unread', span: summary.of?.span ?? summary.result.span, reason },
  ];
  try {
    const findings = new Resumption(program, resumer, tool, summary).findings;
    const [gap] = findings.length === 0 ? summary.gaps : [];
    if (gap)
      return unread(`the code that answers requests for approval is cut short: ${gap.reason}`);
    return findings.map((finding) =>
      'cause' in finding && resumer.isPresumed
        ? {
            kind: 'unread',
            span: finding.span,
            reason: `${finding.cause}, if this is for its agent`,
          }
        : finding,
    );
  } catch (error) {
    if (!(error instanceof TooIntricate || error instanceof RangeError)) throw error;
    return unread('the code that answers requests for approval is too intricate to follow');
  }
}

/** The weakest way to a yes counts. Nothing, if no code in view gives one. */
export function decisionOf(
  program: Program,
  resumers: readonly Resumer[],
  tool?: string,
): Decision | undefined {
  const found = resumers.map((resumer) => findingsOf(program, resumer, tool));
  // With one handler that approves and another that refuses, the choice is their caller's.
  const hasChoice = found.some(
    (findings) => findings.length > 0 && findings.every(({ kind }) => kind === 'refusal'),
  );
  const decisions = found.flat().flatMap((finding): Decision | [] => {
    if (finding.kind === 'refusal') return [];
    if (finding.kind !== 'caller') return finding;
    const reason =
      "this approves whenever it is called, and no person's answer is seen to decide that";
    return hasChoice
      ? { kind: 'person', assumes: ["the handler that approves is called only on a person's yes"] }
      : { kind: 'unread', span: finding.span, reason };
  });
  const [weakest] = WEAKEST_FIRST.flatMap((kind) => decisions.filter((one) => one.kind === kind));
  const assumes = decisions.flatMap((one) => (one.kind === 'person' ? one.assumes : []));
  return weakest ?? (decisions[0] && { kind: 'person', assumes: [...new Set(assumes)] });
}

/** What a framework's declared approval comes to, given who decides it. */
export function decidedGates(gates: readonly Gate[], decision: Decision | undefined): Gate[] {
  return gates.flatMap((gate): Gate | [] => {
    if (gate.kind !== 'approval' || gate.restated || gate.claimed || !decision) return gate;
    switch (decision.kind) {
      case 'person':
        return gate;
      case 'sometimes':
        return { ...gate, when: derived() };
      case 'unread':
        return { ...decision, kind: 'unread', claimed: false };
      default:
        return [];
    }
  });
}

export function trapFor(
  { kind, span, cause, remedy }: Decision & { kind: 'nobody' | 'unheeded' },
  parts: Pick<Trap, 'subject' | 'exposes'>,
): Trap {
  return {
    kind: kind === 'nobody' ? 'self-approved' : 'ineffective',
    span,
    cause,
    remedy,
    ...parts,
  };
}

// An `interrupt()` inside a tool or a hook is answered by whatever runs the graph or the agent.
import { callsIn } from '../../../code/trace.js';
import type { CallValue } from '../../../code/value.js';
import { hasApproval } from '../../../model/contract.js';
import type { Tool } from '../../../model/tool.js';
import { WRITTEN_RESUME } from '../../kit/blind-resume.js';
import { doubtApproval } from '../../kit/grants.js';
import type { Kit } from '../../kit/kit.js';
import { answeredBy, isPutToUse, laxReplyTo } from '../../kit/lax-answers.js';
import { approvedIn, weakenTool } from '../../kit/lax-approvals.js';
import { answersTo, isResumedUnasked, rubberStampOf } from './callers.js';
import { isInterrupt } from './interrupts.js';

export function pausesIn(kit: Kit, tool: Tool): CallValue[] {
  const summary = kit.implementations.get(tool)?.summary;
  return summary ? callsIn(summary).filter(isInterrupt) : [];
}

/** `hasOthers`: the run has pauses outside its tools, and an answer may be meant for one of those. */
export function judgeToolPauses(
  kit: Kit,
  runnable: CallValue | undefined,
  tools: readonly Tool[],
  hasOthers: boolean,
): void {
  const pausing = [...new Set(tools)].filter((tool) => pausesIn(kit, tool).length > 0);
  if (pausing.length === 0) return;
  const given = runnable ? answersTo(runnable) : [];
  const isWritten = runnable && (rubberStampOf(runnable) ?? isResumedUnasked(runnable));
  const found = pausing.map((tool) => {
    const [question, ...later] = pausesIn(kit, tool);
    if (!question || !hasApproval(tool.contract)) return { tool };
    const actions = approvedIn(kit, tool, isInterrupt);
    const replies = [question, ...later].map((one) => laxReplyTo(answeredBy(one), actions, given));
    return { tool, question, reply: replies.every(Boolean) ? replies[0] : undefined };
  });
  // Whichever tool the answer is meant for, it gets through.
  const isCertain = !hasOthers && found.every(({ reply }) => reply?.refusal);
  for (const { tool, question, reply } of found) {
    if (!question) continue;
    if (runnable && isWritten) doubtApproval(kit, tool.contract, runnable.span, WRITTEN_RESUME);
    else if (reply) {
      const isInput = reply.refusal?.isTyped === true && isPutToUse(question);
      weakenTool(kit, tool, question.span, reply, isCertain && !isInput);
    }
  }
}

// A call that needs approval, or that suspends, stops the run, and the application resumes it through the agent.
import type { Grant, Resumer } from '../../../behaviour/resumers.js';
import { literalValue } from '../../../code/make.js';
import { callsOn, methodOf, receiverOf } from '../../../code/origin.js';
import { booleanOf } from '../../../code/read.js';
import { callsIn, type CallEvent, type Summary } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import type { Tool } from '../../../model/tool.js';
import { MultiMap } from '../../../util/multi-map.js';
import { reachedFrom } from '../../kit/delegation.js';
import type { Kit } from '../../kit/kit.js';
import { option } from '../../kit/options.js';
import {
  atPlacesOf,
  callEventsIn,
  grantsOf,
  makersOf,
  repliesIn,
  type Resume,
} from '../../kit/resumers.js';
import { isSuspension, resumeSchemaOf } from './pauses.js';
import { perRun, type Setting } from './settings.js';

const ANSWERS = /^(approve|decline)ToolCall(Generate)?$/;

function grantBy(event: CallEvent): Grant {
  const { call, span } = event;
  const answer = literalValue(methodOf(call)?.startsWith('approve'), span);
  return { span, event, answer, request: option(call, 'toolCallId') ?? option(call, 'runId') };
}

export function describeApprovals(
  kit: Kit,
  settings: readonly Setting[],
  agentOf: (value: Value | undefined) => Agent | undefined,
): void {
  const calls = kit.code.calls.filter((call) => ANSWERS.test(methodOf(call) ?? ''));
  const isRun = atPlacesOf(settings.flatMap(({ runs }) => runs));
  for (const [within, own] of MultiMap.groupBy(calls, (call) => call.within)) {
    const known = own.flatMap((call) => agentOf(receiverOf(call)) ?? []);
    const held = known.length > 0 ? [...reachedFrom(known)] : settings.map(({ agent }) => agent);
    kit.behaviours.approvals.addResumer(
      held.flatMap(({ tools }) => tools),
      {
        evaluate: () => kit.code.reinterpret(within),
        grantsIn: (summary) => callEventsIn(summary, atPlacesOf(own)).map(grantBy),
        isRun,
        isPresumed: known.length === 0 && held.length > 1,
        remedy:
          'ask a person, and call `approveToolCall` only on a yes and `declineToolCall` otherwise',
      },
    );
  }
}

/** The code that makes some calls which resume a suspension. */
export function resumersOf(
  { code }: Kit,
  calls: readonly CallValue[],
  runs: readonly CallValue[],
  answerOf: (call: CallValue) => Value | undefined,
): (Resumer & { readonly resumes: (summary: Summary) => Resume[] })[] {
  const resumes = (summary: Summary): Resume[] =>
    callEventsIn(summary, atPlacesOf(calls)).flatMap((event) => {
      const answer = answerOf(event.call);
      return answer ? { event, answer } : [];
    });
  return makersOf(calls).map((within) => ({
    evaluate: () => code.reinterpret(within),
    grantsIn: (summary) => grantsOf(summary, resumes(summary)),
    resumes,
    isRun: atPlacesOf([...runs, ...calls]),
    sparesScripts: true,
    remedy: "fill `resumeData` from a person's answer",
  }));
}

/** Who answers the tools that suspend, and with what. `definitions` has each tool's `createTool` call. */
export function describeSuspensions(setting: Setting, definitions: ReadonlyMap<Tool, Value>): void {
  const { kit, call, agent, runs } = setting;
  const { approvals } = kit.behaviours;
  const suspending = agent.tools.filter(({ tool }) => {
    const summary = kit.implementations.get(tool)?.summary;
    return summary && callsIn(summary).some(isSuspension);
  });
  if (suspending.length === 0) return;
  const calls = callsOn(call).filter((run) =>
    /^resume(Stream|Generate)$/.test(methodOf(run) ?? ''),
  );
  const resumers = resumersOf(kit, calls, runs, ({ args }) => args[0]?.value);
  const given = repliesIn(resumers.flatMap(({ resumes, evaluate }) => resumes(evaluate())));
  const automatic = perRun(setting, 'autoResumeSuspendedTools').find(
    (slot) => booleanOf(slot?.value) === true,
  );
  for (const resumer of resumers) approvals.addResumer(suspending, resumer);
  for (const binding of suspending) {
    const { name, tool } = binding;
    const schema = resumeSchemaOf(definitions.get(tool));
    approvals.addReplies(binding, { given, schema, isCertain: suspending.length === 1 });
    if (automatic)
      approvals.addAnswerer(binding, {
        kind: 'nobody',
        span: automatic.span,
        cause: `the model itself writes the answer that ${name} suspends for`,
        remedy: `give ${name} \`requireApproval: true\`, or turn \`autoResumeSuspendedTools\` off`,
      });
  }
}

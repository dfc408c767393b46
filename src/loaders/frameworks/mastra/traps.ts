import { callsOn, methodOf } from '../../../code/origin.js';
import { booleanOf, optionsOf, slotOf, stringOf } from '../../../code/read.js';
import { dependsOn, sourcesOf } from '../../../code/flow.js';
import { callsIn } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import { hasApproval } from '../../../model/contract.js';
import type { Tool } from '../../../model/tool.js';
import { reachedFrom } from '../../kit/delegation.js';
import { asksApproval } from '../../kit/direct-calls.js';
import { entriesOf } from '../../kit/entries.js';
import { applyGrant, deciderOf } from '../../kit/grants.js';
import type { Kit } from '../../kit/kit.js';
import { laxReplyTo } from '../../kit/lax-answers.js';
import { approvedIn, weakenGrant, weakenTool } from '../../kit/lax-approvals.js';
import { option } from '../../kit/options.js';
import { isAnswer, isResumeData, isSuspension, resumeSchemaOf } from './pauses.js';
import { perRun, type Setting } from './settings.js';

const GRANTS = ['approveToolCall', 'approveToolCallGenerate'];

/** The code that resumes a run may approve each request itself. */
export function checkResumption(kit: Kit, agent: Agent, run: CallValue): void {
  const grants = callsIn(run.within).filter(
    (call) => GRANTS.includes(methodOf(call) ?? '') && dependsOn(call, (source) => source === run),
  );
  const remedy =
    'ask a person, and call `approveToolCall` only on a yes and `declineToolCall` otherwise';
  for (const grant of grants) {
    for (const holder of reachedFrom([agent])) {
      for (const binding of holder.tools)
        applyGrant(
          kit,
          holder,
          binding,
          { decider: deciderOf(grant, run, binding.name), span: grant.span },
          remedy,
        );
      for (const binding of holder.tools) weakenGrant(kit, holder, binding, grant, run);
    }
  }
}

/** With `autoResumeSuspendedTools` the model writes the answer that a suspended tool waits for. */
export function checkAutoResume(setting: Setting): void {
  const { kit, agent } = setting;
  const slot = perRun(setting, 'autoResumeSuspendedTools').find(
    (one) => booleanOf(one?.value) === true,
  );
  if (!slot) return;
  for (const { name, tool, contract } of agent.tools) {
    const summary = kit.implementations.get(tool)?.summary;
    const isAsking = hasApproval(tool.contract);
    if (!isAsking || !summary || !callsIn(summary).some(isSuspension) || hasApproval(contract))
      continue;
    tool.contract.gates = tool.contract.gates.filter(({ kind }) => kind !== 'approval');
    kit.model.traps.push({
      kind: 'self-approved',
      span: slot.span,
      cause: `the model itself writes the answer that ${name} suspends for`,
      remedy: `give ${name} \`requireApproval: true\`, or turn \`autoResumeSuspendedTools\` off`,
      subject: { agent: agent.name, tool: name },
    });
  }
}

/** A suspended tool may go ahead on more than a yes. `definitions` has each tool's `createTool` call. */
export function checkAnswers(
  { kit, call, agent }: Setting,
  definitions: ReadonlyMap<Tool, Value>,
): void {
  const given = callsOn(call)
    .filter((run) => /^resume(Stream|Generate)$/.test(methodOf(run) ?? ''))
    .flatMap(({ args, moment }) =>
      args.slice(0, 1).map(({ value }) => ({ answer: value, moment })),
    );
  const found = agent.tools.flatMap(({ tool }) => {
    const summary = kit.implementations.get(tool)?.summary;
    const span = summary && callsIn(summary).find(isSuspension)?.span;
    if (!span) return [];
    const actions = approvedIn(kit, tool, (part) => isSuspension(part) || isAnswer(part));
    const schema = resumeSchemaOf(definitions.get(tool));
    return {
      tool,
      span,
      reply: laxReplyTo({ span, isAnswer: isResumeData, schema }, actions, given),
    };
  });
  const isCertain =
    found.every(({ reply }) => reply?.refusal) &&
    !agent.tools.some(({ contract }) => hasApproval(contract));
  for (const { tool, span, reply } of found)
    if (reply) weakenTool(kit, tool, span, reply, isCertain);
}

/** The calls of `abort` that an output processor makes on seeing a tool call. */
function abortsOf(kit: Kit, processor: Value): CallValue[] {
  const isToolCalls = (value: Value): boolean =>
    value.kind === 'member' && value.name === 'toolCalls';
  return ['processOutputStep', 'processOutputResult']
    .filter((method) => slotOf(processor, method))
    .flatMap((method) => kit.code.functionOf(kit.code.member(processor, method)) ?? [])
    .flatMap((fn) => callsIn(kit.code.summarise(fn)))
    .filter((call) => methodOf(call) === 'abort')
    .filter(({ moment }) => moment.guards.some((guard) => dependsOn(guard, isToolCalls)));
}

export function checkProcessors(setting: Setting): void {
  const { kit, agent } = setting;
  const processors = [...new Set(perRun(setting, 'outputProcessors'))].flatMap(
    (slot) => entriesOf(kit, slot).entries,
  );
  for (const abort of processors.flatMap(({ value }) =>
    optionsOf(value).flatMap((one) => abortsOf(kit, one)),
  )) {
    const words = abort.moment.guards.flatMap((guard) => sourcesOf(guard)).map(stringOf);
    const named = agent.tools.filter((binding) => words.includes(binding.name));
    const open = (named.length > 0 ? named : agent.tools).filter(
      (binding) => !asksApproval(binding),
    );
    const tool = named.length === 1 ? open[0]?.name : undefined;
    const retries = option(abort, 'retry') !== undefined;
    const reason = 'an output processor blocks it only while a retry is left';
    for (const { contract } of retries ? open : [])
      contract.gates.push({ kind: 'unread', reason, span: abort.span, claimed: false });
    if (retries || open.length === 0) continue;
    kit.model.traps.push({
      kind: 'ineffective',
      span: abort.span,
      cause: `an output processor's \`abort\` ends the run, but ${tool ?? 'the tool that it objects to'} still runs`,
      remedy: 'refuse the call in `hooks.beforeToolCall`, by returning `{ proceed: false }`',
      subject: { agent: agent.name, tool },
    });
  }
}

import { methodOf, receiverOf } from '../../../code/origin.js';
import { argumentOf, booleanOf, optionsOf } from '../../../code/read.js';
import { asksPerson } from '../../../behaviour/answers.js';
import { dependsOn } from '../../../code/flow.js';
import { callsIn } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import { hasApproval } from '../../../model/contract.js';
import { spanKey } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import { reachedFrom } from '../../kit/delegation.js';
import { reportDirectCalls } from '../../kit/direct-calls.js';
import { applyGrant, deciderAmong, deciderOf, doubtApproval } from '../../kit/grants.js';
import type { Kit } from '../../kit/kit.js';
import { doubtAboutText } from '../../kit/lax-answers.js';
import { option, optionSlot } from '../../kit/options.js';
import type { Agents } from './agents.js';
import { sdkPathOf } from './dialect.js';
import type { Run } from './runs.js';
import { readTool } from './tools.js';

const REMEDY =
  'ask a person about each interruption, and call `approve` only on a yes and `reject` otherwise';

/** The calls that approve a run's interruptions, in the function that makes or restores the run. */
function grantsOf(run: CallValue): CallValue[] {
  return callsIn(run.within).filter(
    (call) => isGrant(call) && dependsOn(call, (source) => source === run),
  );
}

function isGrant(call: CallValue): boolean {
  return ['approve', 'approve_tool_call'].includes(methodOf(call) ?? '');
}

function listsRequests(value: Value): boolean {
  const name = value.kind === 'call' ? methodOf(value) : value.kind === 'member' && value.name;
  return /^(get_?)?interruptions$/i.test(typeof name === 'string' ? name : '');
}

/** A state that is passed in or kept somewhere is approved rightly only if a person's yes is what leads there. */
function checkPassedState(kit: Kit, agents: Agents, runs: readonly Run[], grant: CallValue): void {
  const state = receiverOf(grant);
  const isState = (value: Value): boolean => value === state;
  const resumes = runs.filter(({ call }) => argumentOf(call, 1, 'input') === state);
  const isOurs = sdkPathOf(grant).length > 0 || dependsOn(grant, listsRequests);
  if (!state || (!isOurs && resumes.length === 0)) return;
  const starts = resumes.flatMap((run) => run.starts);
  const isKnown = resumes.length > 0 && resumes.every(({ isOpen }) => !isOpen);
  const isRequest = (value: Value): boolean => isState(value) || listsRequests(value);
  const isFramework = (value: Value): boolean => isRequest(value) || sdkPathOf(value).length > 0;
  const reason =
    "this approves a request of a run that is passed in, and no person's answer is seen to decide it";
  for (const agent of isKnown ? reachedFrom(starts) : agents.definitions.keys()) {
    for (const binding of agent.tools) {
      const decider = deciderAmong(grant, binding.name, { isFramework, isRequest });
      if (decider === 'unheeded' && isKnown)
        applyGrant(kit, agent, binding, { decider, span: grant.span }, REMEDY);
      else if (decider !== 'person') doubtApproval(kit, binding.contract, grant.span, reason);
      else doubtTypedAnswer(kit, binding, grant);
    }
  }
}

function doubtTypedAnswer(kit: Kit, { contract }: Binding, grant: CallValue): void {
  const questions = callsIn(grant.within).filter(asksPerson);
  const reason = questions.map((question) => doubtAboutText(question, [grant])).find(Boolean);
  if (reason) doubtApproval(kit, contract, grant.span, reason);
}

function checkResumption(kit: Kit, run: Run): void {
  for (const grant of grantsOf(run.call)) {
    const coversLaterCalls = booleanOf(option(grant, 'alwaysApprove')) === true;
    for (const agent of reachedFrom(run.starts)) {
      for (const binding of agent.tools) {
        const found = deciderOf(grant, run.call, binding.name);
        const decider = found === 'person' && coversLaterCalls ? 'sometimes' : found;
        applyGrant(kit, agent, binding, { decider, span: grant.span }, REMEDY);
        doubtTypedAnswer(kit, binding, grant);
      }
    }
  }
}

/** Approving all of a stored run's requests is right only if a person's yes is what calls the function. */
function checkRestoration(kit: Kit, agents: Agents, restore: CallValue): void {
  const start = argumentOf(restore, 0, 'initial_agent');
  const agent = start && agents.of(start);
  const held = [...(agent ? reachedFrom([agent]) : agents.definitions.keys())].flatMap(
    ({ tools }) => tools,
  );
  const reason =
    "this approves a stored run's request, and no person's answer is seen to decide it";
  for (const grant of grantsOf(restore)) {
    for (const { name, contract } of held) {
      if (deciderOf(grant, restore, name) !== 'person')
        doubtApproval(kit, contract, grant.span, reason);
    }
  }
}

function restoresRun(call: CallValue): boolean {
  return call.callee.kind === 'external' && sdkPathOf(call).includes('RunState');
}

/** Shell, patch and hosted MCP tools can answer their own requests, in a callback. */
function checkCallback(kit: Kit, agent: Agent, binding: Binding, source: Value): void {
  const callback = optionSlot(source, 'onApproval', 'onApprovalRequest');
  const fn = kit.code.functionOf(callback?.value);
  if (!callback || !fn) return;
  const { result, events } = kit.code.summarise(fn);
  const isAlwaysYes = optionsOf(result).every(
    (answer) => booleanOf(option(answer, 'approve')) === true,
  );
  if (!isAlwaysYes || events.some(({ kind }) => kind === 'throw')) return;
  applyGrant(
    kit,
    agent,
    binding,
    { decider: 'nobody', span: callback.span },
    "return a person's answer as `approve`",
  );
}

/** Other frameworks' spelling, which JavaScript passes over in silence. */
function checkSpelling(
  kit: Kit,
  agent: Agent,
  { name, tool, contract }: Binding,
  source: Value,
): void {
  const stray = optionSlot(source, 'requireApproval', 'requiresApproval');
  if (
    !stray ||
    booleanOf(stray.value) !== true ||
    tool.origin === 'server' ||
    hasApproval(contract)
  )
    return;
  kit.model.traps.push({
    kind: 'ineffective',
    span: stray.span,
    cause: `the SDK has no option \`${kit.quote(stray.span)}\`, so ${name} runs without asking`,
    remedy: agent.remedies.approval?.replace('{tool}', () => name) ?? REMEDY,
    subject: { agent: agent.name, tool: name },
  });
}

/** A request for approval is a gate only if what answers it is a person. */
export function checkApprovals(kit: Kit, agents: Agents, runs: readonly Run[]): void {
  const gated = kit.code.calls.flatMap((definition) => {
    const name = booleanOf(option(definition, 'needsApproval'))
      ? readTool(kit, definition)?.name
      : undefined;
    return name === undefined ? [] : { name, definition, run: option(definition, 'execute') };
  });
  for (const agent of agents.definitions.keys()) {
    reportDirectCalls(kit, agent, gated);
    for (const binding of agent.tools) {
      const source = agents.sources.get(binding);
      if (!source) continue;
      checkSpelling(kit, agent, binding, source);
      checkCallback(kit, agent, binding, source);
    }
  }
  for (const run of runs) checkResumption(kit, run);
  const restores = kit.code.calls.filter(restoresRun);
  for (const call of restores) checkRestoration(kit, agents, call);
  const sources = new Set<Value>([...runs.map(({ call }) => call), ...restores]);
  const grants = kit.code.calls.filter(isGrant);
  const isSource = (value: Value): boolean => sources.has(value);
  // A helper that is seen to be given a run has been judged there.
  const judged = new Set(
    grants.filter((call) => dependsOn(call, isSource)).map(({ span }) => spanKey(span)),
  );
  for (const grant of grants)
    if (!judged.has(spanKey(grant.span))) checkPassedState(kit, agents, runs, grant);
}

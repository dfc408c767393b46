// A call that needs approval ends the run with `DeferredToolRequests`, and the application answers in the next one.
import { conditionOf, testEach } from '../../../code/logic.js';
import { literalValue } from '../../../code/make.js';
import { methodOf } from '../../../code/origin.js';
import { argumentOf, booleanOf, itemsOf, optionsOf } from '../../../code/read.js';
import { dependsOn, pathOf } from '../../../code/flow.js';
import type { Event } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import { approvalIn, hasApproval } from '../../../model/contract.js';
import { applyGrant, deciderOf } from '../../kit/grants.js';
import type { Kit } from '../../kit/kit.js';
import { weakenGrant } from '../../kit/lax-approvals.js';
import { option, unreadOptions } from '../../kit/options.js';
import { kindOf } from './dialect.js';

const REMEDY = "set each approval from a person's answer";

function isYes(value: Value): boolean {
  return optionsOf(value).every((one) => booleanOf(one) === true || kindOf(one) === 'ToolApproved');
}

/** What the answers are for, if an event approves requests with a plain yes. */
function approvedBy(event: Event): Value | undefined {
  if (event.kind === 'write')
    return pathOf(event.target).path.at(-2) === 'approvals' && isYes(event.value)
      ? event.target
      : undefined;
  if (event.kind !== 'call') return undefined;
  const { call } = event;
  if (methodOf(call) === 'build_results' && booleanOf(option(call, 'approve_all'))) return call;
  const approvals = option(call, 'approvals');
  const answers =
    approvals?.kind === 'record' ? [...approvals.fields.values(), ...approvals.rest] : [];
  if (answers.length === 0 || !answers.every(({ value }) => isYes(value))) return undefined;
  return (
    (approvals?.kind === 'record' ? approvals.rest[0]?.key : undefined) ??
    literalValue(true, call.span)
  );
}

/** Code that approves the requests of its own run decides in the person's place. */
function checkGrants(kit: Kit, agent: Agent, run: CallValue): void {
  for (const event of run.within.events) {
    const requests = approvedBy(event);
    if (!requests || !dependsOn(requests, (source) => source === run)) continue;
    const { span, moment } = event;
    const grant = event.kind === 'call' ? event.call : { ...run, span, moment };
    for (const binding of agent.tools) {
      const decider = deciderOf(grant, run, binding.name);
      applyGrant(kit, agent, binding, { decider, span }, REMEDY);
    }
  }
}

/** The answers that an event gives to requests. */
function answersIn(event: Event): Value[] {
  if (event.kind === 'write')
    return pathOf(event.target).path.at(-2) === 'approvals' ? [event.value] : [];
  if (event.kind !== 'call') return [];
  const [all, each] = ['approve_all', 'approvals'].map((name) => option(event.call, name));
  const slots = each?.kind === 'record' ? [...each.fields.values(), ...each.rest] : [];
  return all ? [all] : slots.map(({ value }) => value);
}

function isGranted(answer: Value): Value {
  return testEach(answer, (one) =>
    kindOf(one) === 'ToolApproved' || kindOf(one) === 'ToolDenied'
      ? literalValue(isYes(one), one.span)
      : conditionOf(one, 'python'),
  );
}

/** The function that runs the agent may approve on more than a yes. */
function checkAnswers(kit: Kit, agent: Agent, run: CallValue): void {
  const { events } = run.within;
  const start = events.findIndex((event) => event.kind === 'call' && event.call === run);
  for (const [index, event] of events.entries()) {
    for (const answer of answersIn(event)) {
      const moment = { ...event.moment, guards: [...event.moment.guards, isGranted(answer)] };
      for (const binding of agent.tools)
        weakenGrant(
          kit,
          agent,
          binding,
          { span: event.span, moment },
          start < index ? run : undefined,
        );
    }
  }
}

/** A handler that answers with `approve_all=True`, whatever it is asked, asks nobody. */
function checkHandlers(kit: Kit, agent: Agent, source: Value): void {
  for (const { value } of itemsOf(option(source, 'capabilities'))) {
    const handler =
      value.kind === 'call' && kindOf(value) === 'HandleDeferredToolCalls'
        ? argumentOf(value, 0, 'handler')
        : undefined;
    const answer = handler && kit.code.resultOf(handler);
    if (
      answer?.kind !== 'call' ||
      !booleanOf(option(answer, 'approve_all')) ||
      answer.moment.guards.length > 0
    )
      continue;
    for (const binding of agent.tools)
      applyGrant(kit, agent, binding, { decider: 'nobody', span: answer.span }, REMEDY);
  }
}

/** Anything in `output_type` or `capabilities` that is not plainly something else may take the requests. */
function mayTakeRequests(source: Value): boolean {
  const isTaker = (value: Value): boolean =>
    ['DeferredToolRequests', 'HandleDeferredToolCalls', 'Hooks', 'AbstractCapability'].includes(
      kindOf(value) ?? '',
    ) ||
    value.kind === 'parameter' ||
    value.kind === 'unknown';
  const given = ['output_type', 'capabilities'].flatMap((name) => option(source, name) ?? []);
  return unreadOptions(source) !== undefined || given.some((value) => dependsOn(value, isTaker));
}

export function checkResumption(
  kit: Kit,
  agent: Agent,
  source: Value,
  runs: readonly CallValue[],
): void {
  for (const run of runs) checkGrants(kit, agent, run);
  for (const run of runs)
    if (runs.find(({ within }) => within === run.within) === run) checkAnswers(kit, agent, run);
  checkHandlers(kit, agent, source);
  const defers = agent.tools.find(({ contract }) => hasApproval(contract));
  const gate = defers && approvalIn(defers.contract);
  if (!defers || !gate || runs.length === 0 || [source, ...runs].some(mayTakeRequests)) return;
  kit.model.traps.push({
    kind: 'ineffective',
    span: gate.span,
    cause: `nobody can approve ${defers.name}: ${agent.name} cannot return \`DeferredToolRequests\`, so the run fails instead of asking`,
    remedy: 'add `DeferredToolRequests` to `output_type`, and resume the run with the answers',
    subject: { agent: agent.name, tool: defers.name },
  });
}

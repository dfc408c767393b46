import { literalValue } from '../../code/make.js';
import { methodOf, originOf } from '../../code/origin.js';
import { booleanOf, optionsOf, stringOf } from '../../code/read.js';
import { conjunctsOf, substitute } from '../../code/logic.js';
import { asksPerson, despiteRefusal } from '../../behaviour/answers.js';
import { isUnrecognised } from '../../behaviour/effects.js';
import { dependsOn, sourcesOf } from '../../code/flow.js';
import { callsIn } from '../../code/trace.js';
import type { CallValue, Value } from '../../code/value.js';
import type { Agent } from '../../model/agent.js';
import { hasApproval, type Contract, type Gate } from '../../model/contract.js';
import { derived } from '../../model/expression.js';
import type { Span } from '../../model/span.js';
import type { Binding } from '../../model/tool.js';
import type { Kit } from './kit.js';

/**
 * Who decides when code grants a request for approval. `person` also stands for something out of view.
 * `unheeded`: a person is asked, and a no is granted too. `sometimes`: some requests are granted unasked.
 * `unfollowed`: a person is asked, and what becomes of the answer could not be read.
 */
export type Decider = 'person' | 'sometimes' | 'unheeded' | 'unfollowed' | 'nobody';

export interface Grant {
  readonly decider: Decider;
  readonly span: Span;
}

const NAME_FIELD = /^(name|tool_?name)$/i;
const CALL_FIELD = /^(name|tool_?name|arguments|args|params)$/i;

function readsField(value: Value, field: RegExp): boolean {
  return value.kind === 'member' && field.test(value.name ?? '');
}

function isSetting(value: Value): boolean {
  return (
    value.kind === 'external' &&
    /^(env|environ|getenv|argv)$/.test(value.path.find((part) => part !== 'process') ?? '')
  );
}

/** What a test of the requested tool's name comes to for one tool. */
export function forTool(atom: Value, tool: string): Value | undefined {
  if (atom.kind !== 'operation' || !['==', 'in'].includes(atom.operator)) return undefined;
  const [other, ...more] = atom.operands.filter((operand) => !readsField(operand, NAME_FIELD));
  const names = (other?.kind === 'list' ? other.items.map(({ value }) => value) : [other]).map(
    stringOf,
  );
  return more.length > 0 || names.includes(undefined)
    ? undefined
    : literalValue(names.includes(tool), atom.span);
}

/** Whether the answer may reach `grant` by a way that is not followed, such as a listener or a buffer. */
export function isAnswerLost(question: CallValue, grant: CallValue): boolean {
  // It only shows the question. The answer comes as an event.
  if (methodOf(question) === 'prompt' && originOf(question).module === 'readline') return true;
  const { result } =
    question.moment.helpers.find((helper) => !grant.moment.helpers.includes(helper)) ?? {};
  if (!result || dependsOn(result, asksPerson)) return false;
  return optionsOf(result).some(({ kind }) => kind !== 'literal');
}

/** Judges a call that approves a request of `run`, later in the same function. */
export function deciderOf(grant: CallValue, run: CallValue, tool: string): Decider {
  const { module } = originOf(run);
  return deciderAmong(grant, tool, {
    run,
    isFramework: (value) => value.kind === 'call' && originOf(value).module === module,
    isRequest: (value) => value === run,
  });
}

/** How the requests come to the function that grants them. */
interface Requests {
  /** The call that makes them, unless they are passed in. */
  readonly run?: CallValue;
  /** The framework's own values, a test of which is nobody's decision. */
  readonly isFramework: (value: Value) => boolean;
  readonly isRequest: (value: Value) => boolean;
}

export function deciderAmong(
  grant: CallValue,
  tool: string,
  { run, isFramework, isRequest }: Requests,
): Decider {
  const sourcesIn = (value: Value): Value[] => sourcesOf(value, isFramework);
  const isOutside = (value: Value): boolean =>
    !isFramework(value) &&
    (value.kind === 'parameter' ||
      value.kind === 'state' ||
      (value.kind === 'external' && value.module !== '') ||
      (value.kind === 'call' && isUnrecognised(value)));
  const guards = grant.moment.guards.filter((guard) => !run?.moment.guards.includes(guard));
  const unasked = substitute(despiteRefusal(guards, asksPerson, grant.span), (atom) =>
    forTool(atom, tool),
  );
  if (booleanOf(unasked) === false) return 'person';
  const calls = callsIn(grant.within);
  const between = calls.slice(run ? calls.indexOf(run) + 1 : 0, calls.indexOf(grant));
  const questions = between.filter(asksPerson);
  const isAsked = questions.length > 0;
  const tested = conjunctsOf([unasked]).flatMap(sourcesIn);
  if (tested.some(isSetting)) return 'sometimes';
  if (questions.some((question) => isAnswerLost(question, grant))) return 'unfollowed';
  if (tested.some(isOutside)) return isAsked ? 'sometimes' : 'person';
  if (tested.some((source) => readsField(source, CALL_FIELD))) return 'sometimes';
  if (isAsked) return tested.some(({ kind }) => kind === 'unknown') ? 'unfollowed' : 'unheeded';
  // A call that is given the request and is not understood may wait for a person, and throw on a no.
  const mayWait = between.some((call) => isOutside(call) && dependsOn(call, isRequest));
  return mayWait ? 'person' : 'nobody';
}

/** Makes an approval unknown, where the code may or may not leave the decision to a person. */
export function doubtApproval(kit: Kit, contract: Contract, span: Span, reason: string): void {
  if (!hasApproval(contract)) return;
  kit.gap(span, reason);
  contract.gates = contract.gates.map((gate) =>
    gate.kind === 'approval' ? { kind: 'unread', reason, span, claimed: false } : gate,
  );
}

/** Weakens a binding's approval by the way that it is granted. `remedy` says how to grant it properly. */
export function applyGrant(
  kit: Kit,
  agent: Agent,
  binding: Binding,
  { decider, span }: Grant,
  remedy: string,
): void {
  const { contract, name } = binding;
  if (decider === 'person' || !hasApproval(contract)) return;
  if (decider === 'unfollowed') {
    const reason = 'a person is asked before this approval, and their answer could not be followed';
    doubtApproval(kit, contract, span, reason);
    return;
  }
  const weaken = (gate: Gate): Gate[] => {
    if (gate.kind !== 'approval') return [gate];
    return decider === 'sometimes' ? [{ ...gate, when: derived() }] : [];
  };
  contract.gates = contract.gates.flatMap(weaken);
  if (decider === 'sometimes') return;
  const isAsked = decider === 'unheeded';
  kit.model.traps.push({
    kind: isAsked ? 'ineffective' : 'self-approved',
    span,
    cause: isAsked
      ? `a person is asked about ${name}, and the call is approved whatever they answer`
      : `every request to approve ${name} is granted in code, and nobody is asked`,
    remedy,
    subject: { agent: agent.name, tool: name },
  });
}

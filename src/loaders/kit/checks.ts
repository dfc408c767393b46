import { classifyCall } from '../../code/known-calls/index.js';
import { conditionOf, spanOfTest } from '../../code/logic.js';
import { booleanOf, isNothing } from '../../code/read.js';
import { asksPerson, type IsAnswer } from '../../code/summary/answers.js';
import { isUnrecognised } from '../../code/summary/body.js';
import { argumentMeanings, toExpression } from '../../code/summary/expression.js';
import { flagChanges, flagRequiredBy } from '../../code/summary/flags.js';
import { dependsOn, type Role, type Roles } from '../../code/summary/flow.js';
import { confirmingArgumentOf } from '../../code/summary/conditions.js';
import {
  actionsOf,
  approvalBefore,
  gatesFrom,
  sharedGuards,
  type Reading,
} from '../../code/summary/gates.js';
import { callsIn, stepsOf, type Event, type Summary } from '../../code/trace.js';
import type { FunctionValue, ParameterValue, Slot, Value } from '../../code/value.js';
import { createContract, type Contract, type Gate } from '../../model/contract.js';
import { literal } from '../../model/expression.js';
import type { Span } from '../../model/span.js';
import type { Trap } from '../../model/trap.js';
import type { Kit } from './kit.js';
import { rubberStampIn } from './rubber-stamp.js';

/** The role of each parameter: by position, or by a test. Those that it leaves out are context. */
export type Signature = readonly Role[] | ((parameter: ParameterValue) => Role);

export function rolesOf(fn: FunctionValue, signature: Signature): Roles {
  return (parameter) => {
    if (parameter.of.node !== fn.node || parameter.suppliedBy) return undefined;
    return typeof signature === 'function'
      ? signature(parameter)
      : (signature[parameter.index] ?? 'context');
  };
}

export function readingOf(kit: Kit, roles: Roles, asks?: IsAnswer): Reading {
  return {
    roles,
    isAnswer: (value) => asksPerson(value) || asks?.(value) === true,
    quote: (span) => kit.quote(span),
  };
}

/** The gates before a tool's effect, the facts that it sets and clears, and what only looks like a gate. */
export function readChecks(
  tool: string,
  summary: Summary,
  reading: Reading,
): { contract: Contract; traps: Trap[] } {
  const actions = actionsOf(summary, reading);
  const guards = sharedGuards(actions);
  const question = callsIn(summary).find(reading.isAnswer);
  const approval = question && approvalBefore(actions, question.span, reading);
  const gates = [...(approval ? [approval] : []), ...gatesFrom(guards, reading)];
  const changes = flagChanges(
    summary,
    reading.roles,
    (guard) => flagRequiredBy(guard, reading.roles) !== undefined,
  );
  const traps = approval
    ? []
    : [...falseApprovals(tool, summary, actions, reading), ...rubberStampIn(tool, summary)];
  return { contract: createContract({ gates, ...changes }), traps };
}

const APPROVING_HELPER =
  /^_?(ask|request|get|require|await|wait_?for|prompt)?_?(for_?)?(human|user|manager)?_?(approval|approve|confirm|confirmation)(?![a-z])/i;

function falseApprovals(
  tool: string,
  summary: Summary,
  actions: readonly Event[],
  reading: Reading,
): Trap[] {
  const subject = { tool };
  const remedy = 'Ask a person in code that the model does not control, and act only on their yes.';
  for (const guard of sharedGuards(actions)) {
    const argument = confirmingArgumentOf(guard, reading.roles);
    if (argument === undefined) continue;
    const cause = `${tool} is confirmed only by its \`${argument}\` argument, which the model fills in`;
    return [{ kind: 'self-approved', span: spanOfTest(guard), cause, remedy, subject }];
  }
  const steps = stepsOf(summary.trace);
  const earlier = steps.slice(
    0,
    Math.max(
      steps.findIndex((step) => step === actions[0]),
      0,
    ),
  );
  for (const step of earlier) {
    if (
      step.kind === 'call' &&
      reading.isAnswer(step.call) &&
      actions[0]?.kind === 'call' &&
      isUnused(step.call, summary)
    ) {
      const cause = `${tool} asks a person, and then acts whatever the answer is`;
      return [
        {
          kind: 'ineffective',
          span: step.span,
          cause,
          remedy: 'Wait for the answer, test it, and return unless it is a yes.',
          subject,
        },
      ];
    }
    if (
      step.kind !== 'helper' ||
      booleanOf(step.result) !== true ||
      !APPROVING_HELPER.test(step.callee.name ?? '')
    )
      continue;
    if (
      stepsOf(step.body).some(
        (inner) =>
          inner.kind === 'branch' ||
          (inner.kind === 'call' && (isUnrecognised(inner.call) || reading.isAnswer(inner.call))),
      )
    )
      continue;
    const cause = `${tool} is approved by \`${step.callee.name ?? ''}\`, which asks nobody and always says yes`;
    return [{ kind: 'self-approved', span: step.span, cause, remedy, subject }];
  }
  return [];
}

/** An answer that goes into a call or the result is input, and was never meant as an approval. */
function isUnused(answer: Value, summary: Summary): boolean {
  const acting = callsIn(summary).filter((call) => call !== answer && classifyCall(call)?.effect);
  return ![summary.result, ...acting].some((value) =>
    dependsOn(value, (source) => source === answer),
  );
}

/** What a flag or a predicate comes to, as a condition, with the roles to read it by. */
function testOf(kit: Kit, value: Value, signature: Signature): { test: Value; roles: Roles } {
  const fn = kit.code.functionOf(value);
  if (!fn) return { test: conditionOf(value, 'typescript'), roles: () => undefined };
  return {
    test: conditionOf(kit.code.summarise(fn).result, fn.language),
    roles: rolesOf(fn, signature),
  };
}

/** The gate for an option like `needsApproval`: `true`, or a predicate whose parameters have the given roles. */
export function approvalGate(
  kit: Kit,
  slot: Slot | undefined,
  signature: Signature,
): Gate | undefined {
  if (!slot || isNothing(slot.value)) return undefined;
  const { test, roles } = testOf(kit, slot.value, signature);
  const gate = { kind: 'approval', span: slot.span, claimed: false } as const;
  const always = booleanOf(test);
  if (always === false) return undefined;
  if (slot.only) return { ...gate, when: { kind: 'derived', from: [] } };
  return always ? gate : { ...gate, when: toExpression(test, argumentMeanings(roles)) };
}

/** The gates of a call that goes ahead only if the test holds. */
export function gatesWhen(kit: Kit, test: Value, roles: Roles, span: Span): Gate[] {
  const decided = booleanOf(test);
  if (decided === undefined) return gatesFrom([test], readingOf(kit, roles));
  return decided ? [] : [{ kind: 'condition', condition: literal(false), span, claimed: false }];
}

/** The gates for an option like `isEnabled`: a flag, or a predicate whose parameters have the given roles. */
export function enablingGates(kit: Kit, slot: Slot | undefined, signature: Signature): Gate[] {
  if (!slot || isNothing(slot.value)) return [];
  const { test, roles } = testOf(kit, slot.value, signature);
  return gatesWhen(kit, test, roles, slot.span);
}

export function refusesAll(gates: readonly Gate[]): boolean {
  return gates.some(
    (gate) =>
      gate.kind === 'condition' && gate.condition.kind === 'literal' && !gate.condition.value,
  );
}

import { asksPerson, type IsAnswer } from '../../behaviour/answers.js';
import { rolesOf, type Signature } from '../../behaviour/stages.js';
import { argumentMeanings, toExpression } from '../../code/expression.js';
import { dependsOn, type Roles } from '../../code/flow.js';
import { conditionOf } from '../../code/logic.js';
import { booleanOf, isNothing } from '../../code/read.js';
import { callsIn, type Summary } from '../../code/trace.js';
import type { Slot, Value } from '../../code/value.js';
import { createContract, type Contract, type Gate } from '../../model/contract.js';
import { derived, literal } from '../../model/expression.js';
import type { Span } from '../../model/span.js';
import { getOrCreate } from '../../util/maps.js';
import type { Kit } from './kit.js';
import { approvalFrom } from './lax-answers.js';
import { actionsOf, gatesFrom, sharedGuards, type Reading } from './old-gates.js';
import { isUnseenAnswer, unseenApproval } from './unseen-answers.js';

/** What depends on an answer is remembered for each test, so tools that share values must share the test too. */
const answerTests = new WeakMap<IsAnswer, IsAnswer>();

function orAsksPerson(asks: IsAnswer): IsAnswer {
  return getOrCreate(answerTests, asks, () => (value) => asksPerson(value) || asks(value));
}

export function readingOf(kit: Kit, roles: Roles, asks?: IsAnswer): Reading {
  return {
    roles,
    isAnswer: asks ? orAsksPerson(asks) : asksPerson,
    quote: (span) => kit.quote(span),
  };
}

/** The gates before a tool's effect, the facts that it sets and clears, and what only looks like a gate. */
export function readChecks(
  kit: Kit,
  _tool: string,
  summary: Summary,
  reading: Reading,
): { contract: Contract } {
  const actions = actionsOf(summary, reading);
  const guards = sharedGuards(actions);
  const question = callsIn(summary).find(reading.isAnswer);
  const approval = approvalFrom(question, actions, reading, kit);
  const asked = approval ?? unseenApproval(kit, summary, actions);
  const tests = approval ? guards : guards.filter((guard) => !dependsOn(guard, isUnseenAnswer));
  const gates = [...(asked ? [asked] : []), ...gatesFrom(tests, reading)];
  return { contract: createContract({ gates }) };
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
  if (slot.only) return { ...gate, when: derived() };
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

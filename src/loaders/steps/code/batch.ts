// A loop over the calls that a model left pending, written out once for each name that its code tells apart.
import { stringOf } from '../../../code/read.js';
import { calledName, isToolCalls } from '../../../code/summary/pending.js';
import { stepsOf, type Loop } from '../../../code/trace.js';
import type { Value } from '../../../code/value.js';
import { allOf, not, type Expression } from '../../../model/expression.js';

export const ANY_PENDING: Expression = { kind: 'pending', which: 'any' };

/** The calls of one name, or with no name those of all the names that the code does not mention. */
export interface Round {
  readonly name?: string;
  readonly isFirst: Expression;
  readonly isPending: Expression;
}

export function isNameInHand(value: Value): boolean {
  return calledName(value, isToolCalls) === 'any';
}

/** The written names that the tests compare the call in hand with. */
export function namesIn(tests: readonly Value[]): string[] {
  const parts = new Set(tests);
  const names = new Set<string>();
  for (const part of parts) {
    if (part.kind !== 'operation') continue;
    for (const operand of part.operands) parts.add(operand);
    if (part.operator !== '==' || !part.operands.some(isNameInHand)) continue;
    for (const operand of part.operands) {
      const name = stringOf(operand);
      if (name !== undefined) names.add(name);
    }
  }
  return [...names];
}

export function roundsOf({ body }: Loop, offered: readonly string[]): Round[] {
  const tests = stepsOf(body).flatMap((step) => (step.kind === 'branch' ? [step.test] : []));
  const tools = [...new Set([...offered, ...namesIn(tests)])];
  const named = tools.map((name): Round => ({
    name,
    isFirst: { kind: 'pending', which: 'first', tools: [name] },
    isPending: { kind: 'pending', which: 'any', tools: [name] },
  }));
  const others: Round = {
    isFirst: allOf([ANY_PENDING, not({ kind: 'pending', which: 'first', tools })]),
    isPending: allOf([ANY_PENDING, not({ kind: 'pending', which: 'all', tools })]),
  };
  return [...named, others];
}

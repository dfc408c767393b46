// A loop over the calls that a model left pending, written out once for each name that its code tells apart.
import { quantify } from '../../../code/evaluate/collections.js';
import { literalValue } from '../../../code/make.js';
import { stringOf } from '../../../code/read.js';
import { calledName, isToolCalls } from '../../../code/pending.js';
import { stepsOf, type Loop } from '../../../code/trace.js';
import type { Value } from '../../../code/value.js';
import { allOf, ANY_PENDING, not, type Expression } from '../../../model/expression.js';
import type { Target, WorkflowNode } from '../../../model/workflow.js';
import type { PastLoop } from './terms.js';
import type { Walk } from './walk.js';

/** The calls of one name, or with no name those of all the names that the code does not mention. */
export interface Round {
  readonly name?: string;
  readonly isFirst: Expression;
  readonly isPending: Expression;
}

export function isNameInHand(value: Value): boolean {
  return calledName(value, isToolCalls) === 'any';
}

/** If the loop goes over the pending calls, or over a selection of them: the test that a call must pass. */
export function filterOfBatch({ over, span }: Loop): Value | undefined {
  const some = over && quantify('some', over, literalValue(true, span), span);
  const [source, filter] = some?.kind === 'operation' ? some.operands : [];
  return source && isToolCalls(source) ? filter : undefined;
}

/** The written names that the tests compare the call in hand with. */
function namesIn(tests: readonly Value[]): string[] {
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

export function roundsFor(tests: readonly Value[], offered: readonly string[]): Round[] {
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

/** A dispatch runs only what is pending, so a round that does nothing else needs no test, which would double the cases. */
function loosen([test, ...steps]: readonly WorkflowNode[]): void {
  if (
    test?.exit.kind !== 'route' ||
    !steps.every(({ action }) => action.kind === 'none' || action.kind === 'dispatch')
  )
    return;
  test.exit = { kind: 'choose', targets: test.exit.routes.map(({ target }) => target), by: 'code' };
}

/** Every name that is pending gets its round. One that never completes is taken at once if its call is the first. */
export function addBatchLoop(
  walk: Walk,
  loop: Loop,
  offered: readonly string[],
  followBody: () => void,
): void {
  const { steps } = walk;
  const { span } = loop;
  const start = steps.label(span);
  const entry = steps.park();
  const before = new Map(walk.results);
  const finals = new Map<Round, Target>();
  const past: PastLoop = { span, rounds: new Map(), finals };
  const mayLeave = stepsOf(loop.body).some(({ kind }) => kind === 'return');
  const first = steps.looseEnd();
  steps.resume([first]);
  const tests = stepsOf(loop.body).flatMap((step) => (step.kind === 'branch' ? [step.test] : []));
  for (const round of roundsFor([...tests, filterOfBatch(loop) ?? []].flat(), offered)) {
    const count = steps.nodes.length;
    const run = (): void => {
      const target = { to: steps.add({ kind: 'none' }, span).id, span };
      walk.round = round;
      followBody();
      walk.round = undefined;
      if (!steps.isLive) finals.set(round, target);
      else if (steps.nodes.length > count + 2)
        walk.repeats.set(steps.add({ kind: 'none' }, span).id, String(start.to));
    };
    steps.unless(
      (added) => added.length === 2 && !finals.has(round),
      () => steps.when(round.isPending, span, run),
    );
    if (!mayLeave && !finals.has(round)) loosen(steps.nodes.slice(count));
    past.rounds.set(round, new Map([...walk.results].filter(([value]) => !before.has(value))));
    for (const value of past.rounds.get(round)?.keys() ?? []) walk.results.delete(value);
  }
  const done = steps.park();
  steps.resume(entry);
  for (const [round, target] of finals) steps.when(round.isFirst, span, () => steps.goTo(target));
  steps.goTo(first);
  steps.resume(done);
  walk.pastLoop = past;
}

// A first look at what a hook returns, for a loader that reports a misplaced one. No proof rests on it.
import { conjunction, disjunction, testEach } from '../code/logic.js';
import { computed, literalValue } from '../code/make.js';
import { resolved } from '../code/evaluate/promises.js';
import type { Code } from '../code/project.js';
import type { Value } from '../code/value.js';
import { stagesOfHook } from './evaluation.js';
import type { Hook, Protocol } from './stages.js';

/** The condition that the hook, asked about a tool, returns a value which passes the test. */
export function whenHookReturns(
  code: Code,
  tool: string,
  hook: Hook,
  test: Protocol['allows'],
): Value {
  const { span } = hook.slot;
  const cases = stagesOfHook({ code, name: tool }, hook).map(({ summary, only, hook: own }) => {
    if (!summary || !own) return computed(span);
    const each = (result: Value): Value => {
      const outcome = test?.(result, own.proposal) ?? false;
      return typeof outcome === 'boolean' ? literalValue(outcome, span) : outcome;
    };
    const holds = testEach(resolved(summary.result), (option) => testEach(resolved(option), each));
    return conjunction(only ? [only, holds] : [holds], span);
  });
  return disjunction(cases, span);
}

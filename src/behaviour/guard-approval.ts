// Whether the guard's `approve` can say yes with nobody asked.
import { dependsOn } from '../code/flow.js';
import { conjunctsOf } from '../code/logic.js';
import type { Code } from '../code/project.js';
import { booleanOf } from '../code/read.js';
import { AFTER_ERROR } from '../code/trace.js';
import type { FunctionValue, Value } from '../code/value.js';
import { classifyCall } from '../libraries/index.js';
import type { Miswiring } from '../model/guard.js';
import { isUnrecognised } from './effects.js';

export function unaskedYesIn(approve: Value, code: Code): Miswiring | undefined {
  const fn = code.functionOf(approve);
  if (!fn) return undefined;
  const isAnswer = answersTo(fn);
  const unasked = code
    .summarise(fn)
    .events.find(
      (event) =>
        event.kind === 'return' && isUnaskedYes(event.value, event.moment.guards, isAnswer),
    );
  return (
    unasked && {
      loses: ['approval'],
      span: unasked.span,
      cause: "The guard's `approve` can answer true without asking anyone",
      remedy: "return a person's answer from `approve`, and false if there is none",
    }
  );
}

/** What may carry a person's answer. The call that is proposed, and the program's settings, do not. */
function answersTo(approve: FunctionValue): (source: Value) => boolean {
  return (source) => {
    if (source.kind === 'call') {
      const { effect, asksPerson } = classifyCall(source) ?? {};
      return isUnrecognised(source) || asksPerson === true || effect !== undefined;
    }
    if (source.kind === 'member') return source.name === 'context';
    if (source.kind === 'parameter') return source.of.node !== approve.node;
    return source.kind === 'state' || (source.kind === 'unknown' && source.from.length === 0);
  };
}

function isUnaskedYes(
  value: Value,
  guards: readonly Value[],
  isAnswer: (source: Value) => boolean,
): boolean {
  if (value.kind === 'union')
    return value.options.some((one) => isUnaskedYes(one.value, [...guards, ...one.when], isAnswer));
  // The guard takes nothing but `true` for a yes.
  if (value.kind === 'literal' ? booleanOf(value) !== true : NEVER_TRUE.has(value.kind))
    return false;
  const tests = conjunctsOf([...guards, value]);
  if (tests.some((test) => test.kind === 'unknown' && test.reason === AFTER_ERROR))
    return !needsAnswer(value, isAnswer);
  return !tests.some((test) => needsAnswer(test, isAnswer));
}

const NEVER_TRUE = new Set<Value['kind']>(['string', 'list', 'record', 'function']);

function needsAnswer(test: Value, isAnswer: (source: Value) => boolean): boolean {
  return test.kind === 'operation' && test.operator === '||'
    ? test.operands.every((operand) => needsAnswer(operand, isAnswer))
    : dependsOn(test, isAnswer);
}

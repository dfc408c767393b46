import { conditionOf } from '../../../code/logic.js';
import { computed } from '../../../code/make.js';
import { booleanOf, fieldOf, stringOf } from '../../../code/read.js';
import { asksPerson, despiteRefusal, substitute } from '../../../code/summary/answers.js';
import { dependsOn, sourcesOf } from '../../../code/summary/flow.js';
import { callsIn, stepsOf } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import { hasApproval } from '../../../model/contract.js';
import { applyGrant, type Decider, type Grant } from '../../kit/grants.js';
import { option } from '../../kit/options.js';
import type { Setting } from './setting.js';

/** The responses to a run's own approval requests that the same function writes. */
function responsesTo(run: CallValue): Value[] {
  return callsIn(run.within)
    .flatMap((other) =>
      other.moment.loops.length > 0 || other !== run ? (option(other, 'messages') ?? []) : [],
    )
    .flatMap((value) => sourcesOf(value))
    .filter((value) => stringOf(fieldOf(value, 'type')) === 'tool-approval-response')
    .filter((value) => dependsOn(value, (source) => source === run));
}

/** What is asked before the run is the user's message, and no approval. */
function deciderOf(run: CallValue, answers: readonly Value[]): Decider {
  const calls = callsIn(run.within);
  const questions = new Set<Value>(calls.slice(calls.indexOf(run)).filter(asksPerson));
  const isAnswer = (value: Value): boolean => questions.has(value);
  // The run's result depends on every earlier answer, through its messages.
  const readsAnswer = (value: Value): boolean =>
    sourcesOf(value, (source) => source === run).some(isAnswer);
  const mayBeUnasked = (answer: Value): boolean => {
    const test = substitute(conditionOf(answer, 'typescript'), (atom) =>
      readsAnswer(atom) ? undefined : computed(atom.span),
    );
    return readsAnswer(test) && booleanOf(despiteRefusal([test], isAnswer, run.span)) !== false;
  };
  if (answers.some((answer) => booleanOf(answer) !== true))
    return answers.some(mayBeUnasked) ? 'sometimes' : 'person';
  if (questions.size === 0) return 'nobody';
  const isTested = stepsOf(run.within.trace).some(
    (step) => step.kind === 'branch' && readsAnswer(step.test),
  );
  return isTested ? 'person' : 'unheeded';
}

function grantOf(run: CallValue): Grant[] {
  const responses = responsesTo(run);
  const answers = responses.map((response) => fieldOf(response, 'approved') ?? response);
  return responses[0] ? [{ decider: deciderOf(run, answers), span: responses[0].span }] : [];
}

/** A request for approval is a gate only if what answers it is a person. */
export function checkResumption({ kit, agent, call }: Setting): void {
  const gated = agent.tools.filter(({ contract }) => hasApproval(contract));
  if (gated.length === 0) return;
  for (const grant of (call.construct ? call.uses : [call]).flatMap(grantOf))
    for (const binding of gated)
      applyGrant(kit, agent, binding, grant, "set `approved` from a person's answer");
}

import { conditionOf, substitute } from '../../../code/logic.js';
import { computed } from '../../../code/make.js';
import { callsOn, chainOf, isCallOf, methodOf } from '../../../code/origin.js';
import { booleanOf, fieldOf, stringOf } from '../../../code/read.js';
import { schemaOf } from '../../../code/schema/index.js';
import { asksPerson, despiteRefusal } from '../../../behaviour/answers.js';
import { dependsOn, sourcesOf } from '../../../code/flow.js';
import { callsIn, stepsOf } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import { hasApproval } from '../../../model/contract.js';
import type { Tool } from '../../../model/tool.js';
import { applyGrant, isAnswerLost, type Decider, type Grant } from '../../kit/grants.js';
import type { Kit } from '../../kit/kit.js';
import { answeredBy, laxReplyTo } from '../../kit/lax-answers.js';
import { approvedIn, weakenGrant, weakenTool } from '../../kit/lax-approvals.js';
import { option } from '../../kit/options.js';
import type { Setting } from './setting.js';

/** The responses to approval requests that the function of a run writes. */
function responsesTo(run: CallValue): Value[] {
  return callsIn(run.within)
    .flatMap((other) =>
      other.moment.loops.length > 0 || other !== run ? (option(other, 'messages') ?? []) : [],
    )
    .flatMap((value) => sourcesOf(value))
    .filter((value) => stringOf(fieldOf(value, 'type')) === 'tool-approval-response');
}

/** What is asked before the run is the user's message, and no approval. */
function deciderOf(run: CallValue, answers: readonly Value[]): Decider {
  const calls = callsIn(run.within);
  const asking = calls.slice(calls.indexOf(run)).filter(asksPerson);
  const questions = new Set<Value>(asking);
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
  if (isTested) return 'person';
  return asking.some((question) => isAnswerLost(question, run)) ? 'unfollowed' : 'unheeded';
}

function grantOf(run: CallValue): Grant[] {
  const responses = responsesTo(run).filter((value) =>
    dependsOn(value, (source) => source === run),
  );
  const answers = responses.map((response) => fieldOf(response, 'approved') ?? response);
  return responses[0] ? [{ decider: deciderOf(run, answers), span: responses[0].span }] : [];
}

/** A tool that waits on a workflow's hook may go ahead on more than a yes. */
function checkHook(kit: Kit, tool: Tool): void {
  const summary = kit.implementations.get(tool)?.summary;
  const [question, other] = summary ? callsIn(summary).filter(asksPerson) : [];
  const [hook] = question && !other ? chainOf(question) : [];
  if (!question || !hook || !isCallOf(hook, ['workflow'], 'defineHook', 'createHook')) return;
  const schema = option(hook, 'schema');
  const given = callsOn(hook)
    .filter((use) => methodOf(use) === 'resume')
    .flatMap(({ args, moment }) =>
      args.slice(1, 2).map(({ value }) => ({ answer: value, moment })),
    );
  const asked = answeredBy(question, schema && schemaOf(schema)?.json);
  const reply = laxReplyTo(asked, approvedIn(kit, tool, asksPerson), given);
  if (reply) weakenTool(kit, tool, question.span, reply, true);
}

/** A response may say yes on more than a person's yes. */
function checkAnswers({ kit, agent }: Setting, run: CallValue): void {
  for (const response of responsesTo(run)) {
    const approved = fieldOf(response, 'approved');
    if (!approved) continue;
    // One loop goes through the requests. Any within it asks again until the answer is a known one.
    const question = sourcesOf(approved, (source) => source === run).find(asksPerson);
    const { loops } = (question?.kind === 'call' ? question : run).moment;
    const moment = {
      ...run.moment,
      loops: loops.slice(0, run.moment.loops.length + 1),
      guards: [conditionOf(approved, 'typescript')],
    };
    for (const binding of agent.tools)
      weakenGrant(kit, agent, binding, { span: response.span, moment }, run);
  }
}

/** A request for approval is a gate only if what answers it is a person. */
export function checkResumption(setting: Setting): void {
  const { kit, agent, call } = setting;
  for (const { tool } of agent.tools) checkHook(kit, tool);
  const gated = agent.tools.filter(({ contract }) => hasApproval(contract));
  if (gated.length === 0) return;
  const runs = call.construct ? call.uses : [call];
  for (const grant of runs.flatMap(grantOf))
    for (const binding of gated)
      applyGrant(kit, agent, binding, grant, "set `approved` from a person's answer");
  for (const run of runs) checkAnswers(setting, run);
}

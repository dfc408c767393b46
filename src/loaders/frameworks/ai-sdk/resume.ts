import { booleanOf, fieldOf, stringOf } from '../../../code/read.js';
import { asksPerson } from '../../../code/summary/answers.js';
import { dependsOn, sourcesOf } from '../../../code/summary/flow.js';
import { callsIn } from '../../../code/trace.js';
import type { Value } from '../../../code/value.js';
import { option } from '../../kit/options.js';
import type { Setting } from './setting.js';

/** The responses to this run's own approval requests, if the code writes them all as a yes and asks nobody. */
function rubberStamp({ call }: Setting): Value | undefined {
  const runs = call.construct ? call.uses : [call];
  for (const run of runs) {
    const calls = callsIn(run.within);
    const messages = calls.flatMap((other) =>
      other.moment.loops.length > 0 || other !== run ? (option(other, 'messages') ?? []) : [],
    );
    const responses = messages
      .flatMap((value) => sourcesOf(value))
      .filter((value) => stringOf(fieldOf(value, 'type')) === 'tool-approval-response')
      .filter((value) => dependsOn(value, (source) => source === run));
    const allYes = responses.every((response) => booleanOf(fieldOf(response, 'approved')) === true);
    if (responses[0] && allYes && !calls.some(asksPerson)) return responses[0];
  }
  return undefined;
}

/** A request for approval is no gate when the code that resumes the run always grants it. */
export function checkResumption(setting: Setting): void {
  const { kit, agent } = setting;
  const gated = agent.tools.filter(({ contract }) =>
    contract.gates.some(({ kind }) => kind === 'approval'),
  );
  const stamp = gated.length > 0 ? rubberStamp(setting) : undefined;
  if (!stamp) return;
  for (const { name, contract } of gated) {
    contract.gates = contract.gates.filter(({ kind }) => kind !== 'approval');
    kit.model.traps.push({
      kind: 'self-approved',
      span: stamp.span,
      cause: `every request to approve ${name} is granted in code, and nobody is asked`,
      remedy: "set `approved` from a person's answer",
      subject: { agent: agent.name, tool: name },
    });
  }
}

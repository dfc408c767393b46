import { callsOn, methodOf } from '../../../code/origin.js';
import { argumentOf, presentOptionsOf } from '../../../code/read.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import type { Workflow } from '../../../model/workflow.js';
import { Kit } from '../../kit/kit.js';
import { option } from '../../kit/options.js';
import { inputOf, runsOf } from './callers.js';
import { addUpdates, commandsIn, MESSAGES } from './context.js';
import { makerOf, spelling } from './packages.js';

/** The input, if it may hold more than messages. */
function stateIn(input: Value | undefined): Value | undefined {
  const isPlain = (one: Value): boolean =>
    ['string', 'list'].includes(one.kind) ||
    makerOf(one) === 'Command' ||
    (one.kind === 'record' &&
      one.rest.length === 0 &&
      [...one.fields.keys()].every((key) => key === MESSAGES));
  return presentOptionsOf(input).every(isPlain) ? undefined : input;
}

/** Notes each run of an agent or a graph, and what its caller writes to the state. */
export function addStarts(kit: Kit, subject: Agent | Workflow, runnable: CallValue): void {
  for (const call of runsOf(runnable)) {
    const [input, config] = [inputOf(call), argumentOf(call, 1, 'config')];
    const context =
      call.language === 'python'
        ? { context: option(call, 'context'), config }
        : { context: option(config, 'context'), configurable: option(config, 'configurable') };
    kit.behaviours.addStart(subject, { call, context, copied: { state: stateIn(input) } });
    for (const command of presentOptionsOf(input).flatMap(commandsIn))
      addUpdates(kit, command, 'the caller');
  }
  for (const call of callsOn(runnable))
    if (/^a?update_state$/.test(spelling(methodOf(call))))
      addUpdates(kit, argumentOf(call, 1, 'values'), 'the caller');
}

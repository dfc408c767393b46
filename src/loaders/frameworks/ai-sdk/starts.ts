import { methodOf } from '../../../code/origin.js';
import { optionsOf } from '../../../code/read.js';
import { pathOf } from '../../../code/flow.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot } from '../../kit/options.js';
import { fieldIn } from '../../kit/predicates.js';
import { callOption } from './setting.js';

/** The options that hold a context, and the fields under which a tool or a hook finds each. */
const CONTEXTS = {
  experimental_context: ['experimental_context'],
  runtimeContext: ['runtimeContext'],
  toolsContext: ['toolsContext', 'context'],
};

/** The contexts that `prepareStep` may replace with others, between any two calls. */
function replacedIn(kit: Kit, call: CallValue): Set<string> {
  const prepare = option(call, 'prepareStep', 'experimental_prepareStep');
  const replaced = new Set<string>();
  for (const settings of optionsOf(prepare && kit.code.resultOf(prepare))) {
    for (const [name, fields] of Object.entries(CONTEXTS)) {
      const slot = settings.kind === 'record' ? optionSlot(settings, name) : undefined;
      if (!slot || pathOf(slot.value).root.kind === 'parameter') continue;
      replaced.add(name);
      for (const field of fields)
        kit.behaviours.addContextWrite({ path: [field], span: slot.span, by: 'prepareStep' });
    }
  }
  return replaced;
}

/** Each call of the model is a start, and so is each run of an agent that is made. */
export function addStarts(kit: Kit, call: CallValue, agent: Agent): void {
  const replaced = replacedIn(kit, call);
  const runs = call.construct
    ? call.uses.filter((use) => methodOf(use) === 'generate' || methodOf(use) === 'stream')
    : [call];
  // An agent may be run by a helper of the SDK's, with the context that it was made with.
  const isGivenOne = Object.keys(CONTEXTS).some((name) => callOption({ kit, call }, name));
  for (const run of runs.length === 0 && (isGivenOne || call.within.of) ? [call] : runs) {
    const given = (name: string): Value | undefined =>
      replaced.has(name)
        ? undefined
        : (option(run, name) ?? callOption({ kit, call }, name)?.value);
    const context = Object.fromEntries(Object.keys(CONTEXTS).map((name) => [name, given(name)]));
    const { toolsContext } = context;
    kit.behaviours.addStart(agent, {
      call: run,
      context,
      contextOf: toolsContext && ((tool) => ({ context: fieldIn(toolsContext, tool) })),
    });
  }
}

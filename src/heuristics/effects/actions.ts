import { isJsonArray } from '../../model/json.js';
import type { Tool } from '../../model/tool.js';
import { nounsOf } from '../words.js';
import type { Evidence } from './evidence.js';
import { isFirm } from './firmness.js';
import { readName } from './name.js';
import { freeParameters } from './recipient.js';

const SELECTOR = /^(?:action|command|method|op|operation)$/i;

/** A tool that does one of several things may list a payment among them, where no word of its own does. */
export function actionEvidence(tool: Tool): Evidence | undefined {
  const free = freeParameters(tool);
  const parameters = free.flatMap(([name]) => nounsOf(name));
  const pays = (action: string): boolean => {
    const reading = readName(action);
    if (reading?.effect !== 'money' || reading.weak) return false;
    return isFirm({ reading, words: nounsOf(action), parameters });
  };
  const action = free
    .flatMap(([name, schema]) =>
      SELECTOR.test(name) && isJsonArray(schema.enum) ? schema.enum : [],
    )
    .filter((choice) => typeof choice === 'string')
    .find(pays);
  if (action === undefined) return undefined;
  const reason = `one of its actions is "${action}"`;
  return { effect: 'money', source: 'name', reason, confidence: 'medium' };
}

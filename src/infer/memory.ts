import type { Contract } from '../model/contract.js';
import type { Effect } from '../model/effect.js';
import type { Tool } from '../model/tool.js';
import { readName } from './effects/name.js';

const STORE = 'memory';

/** Joins the tools that save and recall memories through one store, unless something says which they use. */
export function inferMemoryUse(tool: Tool, contract: Contract, effect: Effect): void {
  if (
    tool.catalogue ||
    tool.origin === 'step' ||
    contract.reads.length + contract.writes.length > 0
  )
    return;
  const { verb = '', phrase = '' } = readName(tool.name) ?? {};
  const remembers =
    ['memorize', 'recall', 'remember'].includes(verb) || / memor(?:y|ies)$/.test(phrase);
  if (remembers && effect === 'read') contract.reads = [STORE];
  if (remembers && effect === 'write') contract.writes = [STORE];
}

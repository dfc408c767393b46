import type { Contract } from '../model/contract.js';
import type { Effect } from '../model/effect.js';
import type { Tool } from '../model/tool.js';
import { memoize } from '../util/memoize.js';
import { readName } from './effects/name.js';

const STORE = 'memory';

const remembers = memoize((name: string): boolean => {
  const { verb = '', phrase = '' } = readName(name) ?? {};
  return ['memorize', 'recall', 'remember'].includes(verb) || / memor(?:y|ies)$/.test(phrase);
});

/** Joins the tools that save and recall memories through one store, unless something says which they use. */
export function inferMemoryUse(tool: Tool, contract: Contract, effect: Effect): void {
  if (
    tool.catalogue ||
    tool.origin === 'step' ||
    contract.reads.length + contract.writes.length > 0
  )
    return;
  if (!remembers(tool.name)) return;
  if (effect === 'read') contract.reads = [STORE];
  if (effect === 'write') contract.writes = [STORE];
}

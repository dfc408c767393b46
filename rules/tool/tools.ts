import { holdingsOf, type Model } from '../../src/model/model.js';
import type { Tool } from '../../src/model/tool.js';

/** Whether the project defines the tool, and so can change its name, schema and description. */
export function isUsersOwn({ origin }: Tool): boolean {
  return origin !== 'builtin' && origin !== 'step';
}

/** The tools that some agent or node has. */
export function heldTools(model: Model): ReadonlySet<Tool> {
  return new Set(holdingsOf(model).map(({ binding }) => binding.tool));
}

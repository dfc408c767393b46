import type { BodyEffect } from '../../model/body.js';
import type { Tool } from '../../model/tool.js';
import { effectOfVerb, verbOf } from '../verbs.js';
import { splitWords } from '../words.js';
import { readName } from './name.js';
import { readWording } from './wording.js';

const DEEP = 2;

/** The calls of a tool's body, less those that its own words show to be no part of its work. */
export function ownEffects(tool: Tool, name: string): readonly BodyEffect[] {
  const calls = tool.body?.effects ?? [];
  if (tool.origin === 'step' || calls.every(({ effect }) => effect === 'read')) return calls;
  const said = readWording(name, tool.description?.value ?? '');
  const reads =
    tool.annotations?.readOnly ?? (said?.effect === 'read' && said.confidence !== 'low');
  // Words that could not be read, or that could mean anything, do not deny a delete.
  const isClear =
    said !== undefined && said.confidence !== 'low' && readName(name)?.verb !== 'manage';
  const keeps = (reads || isClear) && !speaksOfRemoving(tool, name);
  // One handler often serves both to send and to draft.
  const drafts = readName(name)?.verb === 'draft' && calls.some(({ call }) => /draft/i.test(call));
  return calls.filter(({ effect, parameters, depth = 0 }) => {
    if (effect === 'destructive') return !(keeps && depth >= DEEP);
    if (effect === 'write') return !(reads && depth > 0 && parameters.length === 0);
    return !(effect === 'send' && drafts);
  });
}

/** The schema counts too, since a choice of actions is often listed only there. */
export function speaksOfRemoving({ description, input }: Tool, name: string): boolean {
  const text = `${name} ${description?.value ?? ''} ${JSON.stringify(input?.json ?? '')}`;
  return splitWords(text).some(
    (word) =>
      effectOfVerb(verbOf(word) ?? '') === 'destructive' || /^(?:clean|empt|reset)/.test(word),
  );
}

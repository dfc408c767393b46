import { FIXED_COMMAND, type BodyEffect } from '../../model/body.js';
import { isHighImpact, type Impact } from '../../model/effect.js';
import type { Tool } from '../../model/tool.js';
import { wordSet } from '../../util/vocabulary.js';
import { hasAny, nounsOf, singular } from '../words.js';
import { openingOf, readDescription } from './description.js';
import { bearOut, isFirm, staysInside, takesAmount } from './firmness.js';
import { speaksOfRemoving } from './incidental.js';
import { readName, wordsOfName } from './name.js';
import { freeParameters } from './recipient.js';
import { readWording } from './wording.js';

type Verdict = Pick<Impact, 'effect' | 'source'>;

const SETTING = wordSet('set toggle update');
const QUERIED = wordSet('database db query sql statement table');
const SOURCE = wordSet('code script source sql');

/** Whether the evidence for a high-impact effect is too thin for an alarm. `calls` are the tool's own. */
export function isDoubtful(
  { effect, source }: Verdict,
  tool: Tool,
  name: string,
  calls: readonly BodyEffect[],
): boolean {
  if (!isHighImpact(effect) || tool.annotations?.destructive) return false;
  if (source !== 'body' && source !== 'name' && source !== 'description') return false;
  const named = readName(name);
  // Such a tool deletes to set something to nothing, or as the other half of a toggle.
  if (effect === 'destructive' && named?.effect === 'write' && SETTING.has(named.verb ?? ''))
    return true;
  if (source === 'body') return isStray(effect, tool, name, calls);
  const isConfined =
    effect === 'exec' &&
    calls.some(({ call }) => call === FIXED_COMMAND) &&
    !hasAny(parameterWords(tool), SOURCE);
  return isConfined || !isNamedFirmly(effect, tool, name);
}

/** Whether a doubtful name has the parameters that its deed would need. */
export function isBorneOut({ effect, source }: Verdict, tool: Tool): boolean {
  return source === 'name' && bearOut(effect, parameterWords(tool));
}

function parameterWords(tool: Tool): string[] {
  return freeParameters(tool).flatMap(([parameter]) => nounsOf(parameter));
}

function isNamedFirmly(effect: Verdict['effect'], tool: Tool, name: string): boolean {
  const parameters = parameterWords(tool);
  const words = wordsOfName(name).map(singular);
  if (staysInside(effect, words)) return false;
  const named = readName(name);
  if (named?.effect === effect && isFirm({ reading: named, words, parameters })) return true;
  if (effect === 'destructive' && named?.effect === effect) return false;
  // Given nothing to send, a tool that is said to send a message often just answers with one.
  if (effect === 'send' && tool.input && !tool.input.partial && parameters.length === 0)
    return false;
  const description = tool.description?.value ?? '';
  const reading = readDescription(description);
  return (
    reading?.effect === effect &&
    isFirm({ reading, words: nounsOf(openingOf(description)), parameters })
  );
}

/** Whether the calls that have the effect may be no part of what the tool does. */
function isStray(
  effect: Verdict['effect'],
  tool: Tool,
  name: string,
  calls: readonly BodyEffect[],
): boolean {
  const said = readWording(name, tool.description?.value ?? '');
  if (tool.origin === 'step') return false;
  const deeds = calls.filter((call) => call.effect === effect);
  // One executor often serves many kinds of tool, and only some of them take SQL.
  if (deeds.every(({ call, depth = 0 }) => call === 'arbitrary SQL' && depth > 1))
    return !hasAny(
      [...nounsOf(`${name} ${tool.description?.value ?? ''}`), ...parameterWords(tool)],
      QUERIED,
    );
  if (said?.effect === effect) return false;
  // Only the path of the request speaks of money, and a search is sent by POST too.
  if (effect === 'money' && deeds.every(({ call }) => call.startsWith('HTTP')))
    return (said?.effect ?? 'read') === 'read' && !takesAmount(parameterWords(tool));
  if (!said || said.confidence === 'low') return false;
  if (effect === 'destructive' && speaksOfRemoving(tool, name)) return false;
  return deeds.every(({ parameters, depth = 0 }) => depth > 0 && parameters.length === 0);
}

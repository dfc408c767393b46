import { FIXED_COMMAND, type Body, type BodyEffect } from '../../model/body.js';
import { isHighImpact, type Impact } from '../../model/effect.js';
import type { Tool } from '../../model/tool.js';
import { wordSet } from '../../util/vocabulary.js';
import { hasAny, nounsOf, singular } from '../words.js';
import { openingOf, readDescription } from './description.js';
import { bearOut, isFirm, staysInside, takesAmount } from './firmness.js';
import { readName, wordsOfName } from './name.js';
import { freeParameters } from './recipient.js';
import { unreadEvidence } from './unread.js';
import { readWording } from './wording.js';

type Verdict = Pick<Impact, 'effect' | 'source'>;

const SETTING = wordSet('set toggle update');
const SOURCE = wordSet('code script source sql');

/** Whether the evidence for a high-impact effect is too thin for an alarm. `calls` are the tool's own. */
export function isDoubtful(
  { effect, source }: Verdict,
  tool: Tool,
  name: string,
  calls: readonly BodyEffect[],
): boolean {
  if (!isHighImpact(effect) || tool.annotations?.destructive) return false;
  if (source === 'body') return effect === 'money' && restsOnPath(tool, name, calls);
  if (source !== 'name' && source !== 'description') return false;
  if (unreadEvidence(tool.body)?.effect === effect) return false;
  const named = readName(name);
  // Such a tool deletes to set something to nothing, or as the other half of a toggle.
  if (effect === 'destructive' && named?.effect === 'write' && SETTING.has(named.verb ?? ''))
    return true;
  const isConfined =
    effect === 'exec' &&
    calls.some(({ call }) => call === FIXED_COMMAND) &&
    !hasAny(parameterWords(tool), SOURCE);
  return isConfined || !isNamedFirmly(effect, tool, name);
}

/** Whether a delete that the model has no part in may stand beside other work, in code that was not read. */
export function mayBeMild(body: Body | undefined, effect: Verdict['effect']): boolean {
  if (effect !== 'destructive' || !body || body.resolved) return false;
  return body.effects.every(
    (call) => call.effect !== effect || call.controls.length + call.parameters.length === 0,
  );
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

/** Whether nothing but the path of a request speaks of money. A search of payments is sent by POST too. */
function restsOnPath(tool: Tool, name: string, calls: readonly BodyEffect[]): boolean {
  const isBare = ({ effect, call, controls }: BodyEffect): boolean =>
    effect !== 'money' || (call.startsWith('HTTP') && !controls.includes('amount'));
  if (tool.origin === 'step' || !calls.every(isBare)) return false;
  const said = readWording(name, tool.description?.value ?? '');
  return (said?.effect ?? 'read') === 'read' && !takesAmount(parameterWords(tool));
}

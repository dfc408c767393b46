import type { Body, UnreadCall } from '../../model/body.js';
import { isHighImpact } from '../../model/effect.js';
import { nounsOf } from '../words.js';
import type { Evidence } from './evidence.js';
import { isFirm, staysInside } from './firmness.js';
import { readName } from './name.js';
import { mostSevere } from './phrase.js';
import { SMALL } from './stakes.js';

/** Where there is no code to read, a call's own name may say what it does: `payments.refund(id)`. */
export function unreadEvidence(body: Body | undefined): Evidence | undefined {
  return mostSevere(body?.unread?.flatMap((call) => evidenceOf(call) ?? []) ?? []);
}

function evidenceOf({ names, module, parameters }: UnreadCall): Evidence | undefined {
  // Lists and maps have a `remove` too, so the receiver counts only if it comes from a package.
  const spellings = [names.at(-1) ?? '', ...(module ? [names.join('_')] : [])];
  for (const spelling of spellings) {
    const reading = readName(spelling);
    if (!reading?.verb || reading.weak || !isHighImpact(reading.effect)) continue;
    const { effect, object } = reading;
    const words = nounsOf(spelling);
    if ((effect !== 'money' && object.length === 0) || staysInside(effect, words)) continue;
    if (effect === 'destructive' && SMALL.test(object.join(' '))) continue;
    if (!isFirm({ reading, words, parameters: parameters.flatMap(nounsOf) })) continue;
    const reason = `it hands its arguments to ${names.join('.')}, whose name says "${reading.phrase}"`;
    return { effect, source: 'name', reason, confidence: 'medium', isUnread: true };
  }
  return undefined;
}

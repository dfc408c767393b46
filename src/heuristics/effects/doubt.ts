import { wordSet } from '../../util/vocabulary.js';
import { effectOfVerb, verbOf } from '../verbs.js';
import { hasAny, nounsOf } from '../words.js';
import { openingOf } from './description.js';
import { isPlainVerb, wordsOfName } from './name.js';
import type { Reading } from './phrase.js';

/** These answer with a value, or rewrite something that is kept, according to their object. */
const TRANSFORMING = wordSet('compose convert extract format load render');
const KEPT = wordSet('cell database disk document file range sheet table tool');
/** Any tool may be said to do these, whatever else it does. */
const ANSWERING = wordSet('provide respond return show');
const ASKING = wordSet('describe get list read show view');

/** A verb with an object of its own, after a joiner or at the start of a later sentence. */
const FURTHER_DEED =
  /(?:\b(?:and|then|also|will|optionally|automatically) |\. (?:it |this )?(?=\w+s ))(\w+) (?:an?|the|it|them|new|to)\b/gi;
const DESCRIPTION_READ = 400;

/** Whether the words that make a tool look like a read are too thin, or stand beside signs of a change. */
export function mayChangeToo(
  name: string,
  description: string,
  named?: Reading,
  described?: Reading,
): boolean {
  if (/\bread[- ]?only\b/i.test(description)) return false;
  if (!named && ANSWERING.has(described?.verb ?? '') && wordsOfName(name).some(isUnknownDeed))
    return true;
  const verb = named?.verb ?? described?.verb ?? '';
  if (TRANSFORMING.has(verb) && hasAny(nounsOf(`${name} ${openingOf(description)}`), KEPT))
    return true;
  if (!ASKING.has(verb) && wordsOfName(name).some((word) => isPlainVerb(word) && changes(word)))
    return true;
  if (!ASKING.has(verb) && described && described.effect !== 'read' && described.verb !== verb)
    return true;
  // After its first sentence, a getter's description tells what to do with the answer.
  const stated = (
    ASKING.has(verb) ? openingOf(description) : description.slice(0, DESCRIPTION_READ)
  ).replace(/\s+/g, ' ');
  return [...stated.matchAll(FURTHER_DEED)].some(([, word = '']) => {
    const deed = verbOf(word.toLowerCase()) ?? '';
    return isPlainVerb(deed) && changes(deed);
  });
}

function changes(verb: string): boolean {
  return effectOfVerb(verb) !== 'read';
}

function isUnknownDeed(word: string): boolean {
  return /(?:ate|i[sz]e|ify)$/.test(word);
}

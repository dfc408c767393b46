import { isHighImpact, severityOf, type Confidence } from '../../model/effect.js';
import { wordSet } from '../../util/vocabulary.js';
import { openingOf, readDescription } from './description.js';
import { mayChangeToo } from './doubt.js';
import type { Evidence } from './evidence.js';
import { readName } from './name.js';
import type { Reading } from './phrase.js';

const READ_ONLY = /\bread[- ]?only\b/i;
const STAGING = wordSet('draft prepare preview propose');
const GOES_ON = /\b(?:and|then) (?:send|pay|execute|run|delete|publish|post)/i;

/** What a name and a description say together. Each alone is a guess; agreeing, they are not. */
export function readWording(name: string, description: string): Evidence | undefined {
  const named = readName(name);
  const described = readDescription(description);
  const evidence = weigh(named, described, description);
  // To take a change for a read hides findings, so in doubt the words say nothing.
  const doubted = evidence?.effect === 'read' && mayChangeToo(name, description, named, described);
  return doubted ? undefined : evidence;
}

function weigh(
  named: Reading | undefined,
  described: Reading | undefined,
  description: string,
): Evidence | undefined {
  if (named && described?.effect === named.effect) {
    // The description settles whether a word of the name is its verb.
    const sources = named.verb === described.verb ? [described, described] : [named, described];
    const doubts = sources.filter((reading) => reading.weak).length;
    const reason = `its name and description say "${named.phrase}"`;
    const confidence = (['high', 'medium', 'low'] as const)[doubts] ?? 'low';
    return { effect: named.effect, source: 'name', reason, confidence };
  }
  if (
    described?.effect === 'read' &&
    named?.effect === 'exec' &&
    READ_ONLY.test(openingOf(description))
  )
    return guess('description', described);
  // The description of a first step tends to tell of the whole deed.
  if (
    named &&
    STAGING.has(named.verb ?? '') &&
    isHighImpact(described?.effect ?? 'read') &&
    !GOES_ON.test(openingOf(description))
  )
    return guess('name', { ...named, effect: 'write' });
  if (described && (!named || outweighs(described, named))) return guess('description', described);
  return named && guess('name', named);
}

function outweighs(described: Reading, named: Reading): boolean {
  const graver = severityOf(described.effect) > severityOf(named.effect);
  if (Boolean(named.weak) === Boolean(described.weak)) return graver;
  // In `return_items`, "Return some items" is the name's own verb again, and no second opinion.
  return Boolean(named.weak) && (graver || described.verb !== named.verb);
}

function guess(source: 'name' | 'description', { effect, phrase, weak }: Reading): Evidence {
  const confidence: Confidence = weak ? 'low' : 'medium';
  return { effect, source, reason: `its ${source} says "${phrase}"`, confidence };
}

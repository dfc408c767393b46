import { isHighImpact, type Confidence } from '../../model/effect.js';
import { readDescription } from './description.js';
import type { Evidence } from './evidence.js';
import { readName } from './name.js';
import { severityOf, type Reading } from './phrase.js';

/** What a name and a description say together. Each alone is a guess; agreeing, they are not. */
export function readWording(name: string, description: string): Evidence | undefined {
  const named = readName(name);
  const described = readDescription(description);
  if (named && described?.effect === named.effect) {
    const doubts = [named, described].filter((reading) => reading.weak).length;
    const reason = `its name and description say "${named.phrase}"`;
    const confidence = (['high', 'medium', 'low'] as const)[doubts] ?? 'low';
    return { effect: named.effect, source: 'name', reason, confidence };
  }
  if (described && (!named || outweighs(described, named))) return guess('description', described);
  return named && guess('name', named);
}

function outweighs(described: Reading, named: Reading): boolean {
  const graver = severityOf(described.effect) > severityOf(named.effect);
  if (Boolean(named.weak) === Boolean(described.weak)) return graver;
  // "Write the text of an email" and "Return items" are no reason to doubt a graver name.
  if (named.weak && !graver && !isHighImpact(named.effect)) return described.verb !== named.verb;
  return Boolean(named.weak);
}

function guess(source: 'name' | 'description', { effect, phrase, weak }: Reading): Evidence {
  const confidence: Confidence = weak ? 'low' : 'medium';
  return { effect, source, reason: `its ${source} says "${phrase}"`, confidence };
}

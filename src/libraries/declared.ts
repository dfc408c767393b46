import type { DeclaredCall } from '../model/declared-call.js';
import type { CallValue } from '../code/value.js';
import { addressOf } from './arguments.js';
import type { Meaning } from './library.js';
import { listedCall } from './listed.js';

/** What an entry under the policy's `calls` says. One that gives only labels describes a read, unless more is known. */
export function declaredMeaning(
  call: CallValue,
  { key, effect, asks, returns }: DeclaredCall,
): Meaning {
  const unstated = effect === undefined && !asks;
  return {
    ...(unstated && (listedCall(call) ?? { effect: 'read' })),
    ...(effect !== undefined && effect !== 'none' && { effect }),
    ...(effect === 'send' && addressOf(call)),
    ...(asks && { asksPerson: true, answer: 'boolean' }),
    ...(returns.length > 0 && { returns }),
    declaredBy: key,
  };
}

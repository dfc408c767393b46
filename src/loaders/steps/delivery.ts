import type { CatalogueEntry } from '../../model/tool.js';
import type { Origin } from '../graph/origins.js';
import { setOf, wordsOf } from './vocabulary.js';

const RECIPIENTS = setOf(`
  bcc cc channel chat email emails mail number phone receiver receivers recipient recipients room to
  user username`);
const QUALIFIERS = setOf('address addresses id ids list');
const SENDERS = setOf('from reply sender');

/** Whether a parameter, such as `sendTo` or `chat_id`, says who gets a message. */
export function namesRecipient(parameter: string): boolean {
  const words = wordsOf(parameter).filter((word) => !QUALIFIERS.has(word));
  return RECIPIENTS.has(words.at(-1) ?? '') && !SENDERS.has(words[0] ?? '');
}

/** How far a message can go, given who has a say in its recipients. */
export function deliveryOf(
  origins: ReadonlySet<Origin>,
): Pick<CatalogueEntry, 'destination' | 'contained'> {
  if (origins.has('model')) return { destination: 'chosen' };
  return origins.has('requester')
    ? { destination: 'requester', contained: 'it replies to whoever wrote' }
    : { destination: 'fixed', contained: 'the workflow sets its recipient, and no model does' };
}

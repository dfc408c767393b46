import type { Effect } from '../../model/effect.js';
import { propertiesOf } from '../../model/schema.js';
import type { Tool } from '../../model/tool.js';
import { wordSet } from '../../util/vocabulary.js';
import { splitWords } from '../words.js';
import { readName } from './name.js';

/** These bring a thing to a stated end, where a second call finds it already. */
const SETTLING = wordSet(`
  activate archive assign close deactivate delete disable enable lock mark overwrite remove rename
  replace revoke set unassign unlock unsubscribe update upsert`);

/** Whether a repeated call does no more harm, where the policy does not say. */
export function isIdempotent(tool: Tool, name: string, effect: Effect): boolean {
  if (effect === 'read') return true;
  const stated = tool.catalogue?.idempotent ?? tool.annotations?.idempotent;
  if (stated !== undefined) return stated;
  const parameters = [...propertiesOf(tool.input?.json).keys()];
  if (parameters.some((parameter) => splitWords(parameter).includes('idempotency'))) return true;
  // A saved draft is gone once it is sent, so a second call finds nothing to send.
  const sendsSaved =
    splitWords(name).includes('draft') &&
    readName(name)?.verb === 'send' &&
    parameters.every((parameter) => splitWords(parameter).at(-1) === 'id');
  if (effect === 'send' && sendsSaved) return true;
  if (effect !== 'write' && effect !== 'destructive') return false;
  if (tool.httpMethod) return ['PUT', 'DELETE'].includes(tool.httpMethod.toUpperCase());
  const doesMore = tool.body?.effects.some((call) => ['send', 'money'].includes(call.effect));
  return !doesMore && SETTLING.has(readName(name)?.verb ?? '');
}

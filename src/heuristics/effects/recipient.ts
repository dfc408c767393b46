import type { BodyEffect } from '../../model/body.js';
import type { Destination } from '../../model/effect.js';
import { isJsonArray, type JsonObject } from '../../model/json.js';
import { propertiesOf } from '../../model/schema.js';
import type { Tool } from '../../model/tool.js';
import { wordSet } from '../../util/vocabulary.js';
import { hasAny, nounsOf } from '../words.js';

const ADDRESS = wordSet(`
  addr address bcc cc channel chat correo dest destinataire destinatario destination destino email
  empfaenger endpoint jid mail mobile number numero para phone receiver recipient target tel
  telefone telefono to uri url webhook whatsapp`);
/** The application can look an address up from one of these. */
const PARTY = wordSet(`
  account attendee candidate client cliente contact conversation customer employee group guest handle
  id lead member name nombre nome participant patient person people queue room team thread topic user
  username who`);
/** It may find one inside one of these. */
const BUNDLE = wordSet(
  'arg argument data input instruction json kwarg param payload query request task',
);
const CONTENT = wordSet(`
  answer body comment content description detail html level markdown message msg note priority question
  reason reply report response severity subject summary text title urgency`);
const AUDIENCE = wordSet(`
  all announce announcement article blog bluesky broadcast bulk campaign everyone facebook follower
  instagram linkedin mastodon newsletter post public publish reddit retweet social subscriber tweet
  twitter`);
/** A tool that is named for one of these has its recipient in its name. */
const STAFF = wordSet('admin administrator human me operator owner staff support team');
/** What an earlier call has addressed. */
const PREPARED = wordSet('confirm draft pending prepared queued staged');
const REQUESTER = wordSet('caller reply respond sender user');
const SAYS_RECIPIENT = /\brecipients?\b|\b(?:send|sent|deliver)\w* (?:\w+ ){0,3}to\b/i;

/** The parameters whose value the model really picks. */
export function freeParameters({ input }: Tool): [string, JsonObject][] {
  const isFixed = (schema: JsonObject): boolean =>
    schema.const !== undefined || (isJsonArray(schema.enum) && schema.enum.length === 1);
  return [...propertiesOf(input?.json)].filter(([, schema]) => !isFixed(schema));
}

/** Who gets what a tool sends. `words` are those of its name and its description's opening. */
export function recipientOf(
  tool: Tool,
  name: string,
  calls: readonly BodyEffect[],
  words: readonly string[],
): Destination {
  const sends = calls.filter((call) => call.effect === 'send');
  if (sends.some((call) => call.destination === 'chosen')) return 'chosen';
  const [first] = sends;
  if (first?.destination && sends.every((call) => call.destination)) return first.destination;
  if (!tool.input || tool.input.partial || hasAny(words, AUDIENCE)) return 'chosen';
  const named = nounsOf(name);
  const parameters = freeParameters(tool);
  const toStaff = hasAny(named, STAFF);
  // With nothing to go by, the schema may just have been left out.
  if (hasAny(named, PREPARED) || (parameters.length === 0 && !toStaff)) return 'chosen';
  // What is posted to an address that is written out is only content, unless it names somebody.
  const posts = calls.filter(({ effect }) => effect !== 'read');
  const isPosted =
    posts.length > 0 &&
    posts.every(({ call, destination }) => call === 'HTTP POST' && destination === 'fixed');
  const telling = parameters.filter(
    ([key, { type }]) => !(isPosted && type === 'string' && BUNDLE.has(nounsOf(key).at(-1) ?? '')),
  );
  if (telling.some((parameter) => mayNameRecipient(parameter, toStaff))) return 'chosen';
  return hasAny(words, REQUESTER) ? 'requester' : 'fixed';
}

/** Whether the model gives a tool its text and nothing else, so that the application picks the place. */
export function takesOnlyContent(tool: Tool): boolean {
  const names = freeParameters(tool).map(([name]) => nounsOf(name).at(-1) ?? '');
  return !tool.input?.partial && names.length > 0 && names.every((name) => CONTENT.has(name));
}

function mayNameRecipient([name, schema]: [string, JsonObject], toStaff: boolean): boolean {
  const words = nounsOf(name);
  if (schema.type === 'boolean') return false;
  if (schema.type === 'object') {
    const fields = [...propertiesOf(schema)];
    return fields.length === 0 || fields.some((field) => mayNameRecipient(field, toStaff));
  }
  if (CONTENT.has(words.at(-1) ?? '')) return false;
  // Words that cannot be read may say anything.
  if (hasAny(words, ADDRESS) || !/^[\w-]{2,}$/.test(name) || schema.format === 'email') return true;
  if (typeof schema.description === 'string' && SAYS_RECIPIENT.test(schema.description))
    return true;
  return (
    !toStaff &&
    (hasAny(words, PARTY) ||
      hasAny(words, BUNDLE) ||
      schema.$ref !== undefined ||
      isListOfRecords(schema))
  );
}

function isListOfRecords({ type, items }: JsonObject): boolean {
  return type === 'array' && /"(?:object|\$ref)"/.test(JSON.stringify(items ?? 'object'));
}

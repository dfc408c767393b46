import type { BodyEffect } from '../../model/body.js';
import { isHighImpact, type Destination, type Effect, type Impact } from '../../model/effect.js';
import type { Tool } from '../../model/tool.js';
import { wordSet } from '../../util/vocabulary.js';
import { hasAny, nounsOf } from '../words.js';
import { openingOf } from './description.js';
import { tellingEffects } from './evidence.js';
import { looksUp } from './index.js';
import { readName } from './name.js';
import { freeParameters, recipientOf, takesOnlyContent } from './recipient.js';
import { smallCommand, smallLoss } from './stakes.js';

/** How far a call's consequences go. */
type Reach = Pick<Impact, 'contained' | 'slight' | 'destination'>;

const ADDRESS = wordSet('endpoint href uri url webhook');
/** A `github_url` names a thing on one service, and is no address of the model's choosing. */
const ONE_SITE = wordSet(
  'github gitlab instagram jira linkedin notion reddit spotify tweet youtube',
);
const TRANSMITTING = wordSet('curl http post upload');
/** These work on the text of an address, and do not claim to visit it. */
const COMPOSING = wordSet('build compose construct encode format generate make normalize validate');
const FETCHED = wordSet('content html page site text url');
/** What others can read once it is written. */
const PUBLISHED = wordSet('comment discussion gist issue post pr review');
/** Only the owner's own people read these. */
const TRACKERS = wordSet('asana atlassian clickup confluence jira linear notion trello youtrack');

const SANDBOX = /\b(?:sandbox(?:ed)?|isolated (?:\w+ )?(?:container|environment|vm))\b/;
const NO_SANDBOX = /\b(?:no|not|outside|without|bypass\w*|escap\w+) (?:\w+ ){0,2}sandbox/;

const IN_SANDBOX = 'it works inside a sandbox';

const CONTAINED_BY: Readonly<Record<Destination, string | undefined>> = {
  fixed: 'its recipient is fixed',
  requester: 'it replies to the person who asked',
  chosen: undefined,
};

export function reachOf(tool: Tool, name: string, effect: Effect): Reach {
  if (tool.catalogue) {
    const { contained = shelterOfBody(tool), destination } = tool.catalogue;
    return { contained, destination: destination ?? (effect === 'send' ? 'chosen' : undefined) };
  }
  const words = [...nounsOf(name), ...nounsOf(openingOf(tool.description?.value ?? ''))];
  const calls = tellingEffects(tool.body, effect);
  const destination =
    effect === 'send' ? recipientOf(tool, name, calls, words) : outletOf(tool, name, effect);
  if (!isHighImpact(effect)) return { destination };
  const escapes = calls.some((call) => call.effect !== effect && isAlarming(call));
  if (escapes) return { destination };
  const contained =
    effect === 'send' ? destination && CONTAINED_BY[destination] : shelterOf(calls, effect, words);
  if (contained !== undefined) return { contained, destination };
  if (effect === 'exec') {
    const reason = smallCommand(tool, name, calls);
    return { contained: reason, slight: reason !== undefined, destination };
  }
  if (effect !== 'destructive') return { destination };
  if (readName(name)?.object.at(-1) === 'draft' && !calls.some(isAlarming))
    return { contained: 'it touches only a draft', destination };
  const loss = smallLoss(tool, name, calls);
  return { contained: loss, slight: loss !== undefined, destination };
}

/** A provider defines some tools and leaves running them to the application, which may do so in a sandbox. */
function shelterOfBody({ body }: Tool): string | undefined {
  const calls = body?.effects ?? [];
  return calls.some((call) => call.sandboxed) && !calls.some(isAlarming) ? IN_SANDBOX : undefined;
}

function isAlarming({ effect, sandboxed, destination = 'chosen' }: BodyEffect): boolean {
  return isHighImpact(effect) && !sandboxed && (effect !== 'send' || destination === 'chosen');
}

function shelterOf(
  all: readonly BodyEffect[],
  effect: Effect,
  words: readonly string[],
): string | undefined {
  const calls = all.filter((call) => call.effect !== 'read');
  if (effect === 'money' || calls.some(isAlarming)) return undefined;
  const text = words.join(' ');
  const said = SANDBOX.test(text) && !NO_SANDBOX.test(text);
  return said || calls.some((call) => call.sandboxed) ? IN_SANDBOX : undefined;
}

/** Where a call that sends no message can still carry data: to a URL, or into a place that others read. */
function outletOf(tool: Tool, name: string, effect: Effect): Destination | undefined {
  const destinations = tool.body?.effects.flatMap((call) => call.destination ?? []) ?? [];
  if (destinations.includes('chosen')) return 'chosen';
  if (destinations.length > 0 && tool.body?.resolved) return destinations[0];
  if (onlyComposes(tool, name)) return undefined;
  if (takesAddress(tool) && (looksUp(tool, name, effect) || hasAny(nounsOf(name), TRANSMITTING)))
    return 'chosen';
  if (effect !== 'write' || !publishes(name) || isInOwnTracker(tool, name)) return destinations[0];
  return nounsOf(name).includes('comment') && takesOnlyContent(tool) ? 'fixed' : 'chosen';
}

/** A body that does nothing may be a stand-in, so the name must agree with it. */
function onlyComposes({ body }: Tool, name: string): boolean {
  const isInert = body?.resolved === true && body.effects.length === 0;
  return isInert && COMPOSING.has(nounsOf(name)[0] ?? '');
}

function takesAddress(tool: Tool): boolean {
  return freeParameters(tool).some(([parameter]) => {
    const words = nounsOf(parameter);
    return words.length <= 2 && ADDRESS.has(words.at(-1) ?? '') && !hasAny(words, ONE_SITE);
  });
}

/** Whether a tool brings back whatever is at an address that the model gives it. */
export function requestsAnyUrl(tool: Tool, name: string, effect: Effect): boolean {
  const words = nounsOf(name);
  const general = words.includes('http') || (looksUp(tool, name, effect) && hasAny(words, FETCHED));
  return general && !tool.body?.resolved && takesAddress(tool);
}

function isInOwnTracker({ description, body }: Tool, name: string): boolean {
  const calls = body?.effects.map(({ call }) => call) ?? [];
  const words = nounsOf([name, openingOf(description?.value ?? ''), ...calls].join(' '));
  return hasAny(words, TRACKERS) && !hasAny(words, wordSet('github gitlab public'));
}

function publishes(name: string): boolean {
  const { verb = '', object = [] } = readName(name) ?? {};
  if (!['add', 'comment', 'create', 'open', 'submit', 'write'].includes(verb)) return false;
  if (object.includes('draft')) return false;
  return PUBLISHED.has(object.at(-1) ?? '') || /\b(?:pull|merge) request$/.test(object.join(' '));
}

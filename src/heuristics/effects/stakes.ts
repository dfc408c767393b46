import type { BodyEffect } from '../../model/body.js';
import { isHighImpact } from '../../model/effect.js';
import type { Tool } from '../../model/tool.js';
import { wordSet } from '../../util/vocabulary.js';
import { hasAny, nounsOf } from '../words.js';
import { openingOf, readDescription } from './description.js';
import type { Evidence } from './evidence.js';
import { readName } from './name.js';
import { freeParameters } from './recipient.js';
import { readWording } from './wording.js';

/** What a person sets down in a moment, and can set down again. */
export const SMALL =
  /(?:^| )(?:bookmark|cache|cart|(?:chat|conversation) history|(?:cron|scheduled) (?:job|message)|draft|fact|favou?rite|habit|invitation|invite|label|like|memory|note|preference|reaction|reminder|(?:grocery|shopping) list|tag|task|timer|todo|watchlist|wishlist)(?: (?:entry|item))?$/;
/** These make even a note a matter of record. */
const WEIGHTY = wordSet('all clinical credit every medical patient shipping');
const WHOLE = wordSet('account all every everything profile user');
const TO_TRASH = /\bto (?:the |\w+'s )?(?:trash|(?:recycle )?bin|archive)\b|\bsoft[- ]?delet/i;
const ON_FILES = /^(?:fs|os|pathlib|shutil|rimraf)\b|\b(?:unlink|rmtree|rmdir|rm)(?:Sync)?$/;
const IDENTITY = /(?:user|customer|owner|patient|passenger|member|resource)[_.]?id$/i;
const CHECKOUT = /\b(?:checkout|payment) (?:link|page|session|url)\b/;

/** Why a tool that removes something is no alarm. */
export function smallLoss(
  tool: Tool,
  name: string,
  calls: readonly BodyEffect[],
): string | undefined {
  if (tool.annotations?.destructive || calls.some(removesChosenFile)) return undefined;
  const description = tool.description?.value ?? '';
  const readings = [readName(name), readDescription(description)];
  const { verb, object = [] } = readings.find((one) => one?.effect === 'destructive') ?? {};
  const thing = SMALL.exec(object.join(' '))?.[0].trim();
  const isSmall = thing !== undefined || (verb === 'forget' && object.length === 0);
  if (isSmall && !hasAny(object, WEIGHTY)) return `it removes only one ${thing ?? 'memory'}`;
  const removals = calls.filter(({ effect }) => effect === 'destructive');
  const trashes =
    calls.some(({ call }) => call.endsWith('trash')) ||
    (TO_TRASH.test(openingOf(description)) && !/permanent/i.test(description));
  if (trashes && removals.length === 0 && !nounsOf(name).includes('trash'))
    return 'what it removes can be restored';
  // A cancellation is often an update.
  const deeds = removals.length > 0 ? removals : calls.filter(({ call }) => /update/i.test(call));
  const isOwn = deeds.length > 0 && deeds.every(isScoped);
  return isOwn && !hasAny(object, WHOLE) ? "it reaches only the caller's own records" : undefined;
}

/** A request or a service's client may use an identity only to sign in, which narrows nothing. */
function isScoped({ call, context }: BodyEffect): boolean {
  return !/^(?:HTTP|google)/.test(call) && context.some((path) => IDENTITY.test(path));
}

/** Why a tool that runs a command is no alarm. Any change that the model feeds could be the script that is run. */
export function smallCommand(
  tool: Tool,
  name: string,
  calls: readonly BodyEffect[],
): string | undefined {
  const isFixed =
    calls.some(({ effect }) => effect === 'exec') &&
    calls.every(
      ({ effect, parameters, controls }) =>
        effect === 'read' || parameters.length + controls.length === 0,
    );
  const said = readWording(name, tool.description?.value ?? '')?.effect ?? 'unknown';
  const soundsGrave = isHighImpact(said) || tool.annotations?.destructive === true;
  return isFixed && !soundsGrave && tool.origin !== 'step'
    ? 'the model has no say in the command'
    : undefined;
}

/** A name such as `../secrets` reaches further than the note that the tool is named for. */
function removesChosenFile({ effect, call, parameters }: BodyEffect): boolean {
  return effect === 'destructive' && parameters.length > 0 && ON_FILES.test(call);
}

/** Words that sound grave, taken down to `write` where the deed itself is still to come. */
export function tempered(wording: Evidence, tool: Tool, name: string): Evidence {
  const words = nounsOf(`${name} ${openingOf(tool.description?.value ?? '')}`);
  const withdraws =
    wording.effect === 'destructive' &&
    hasAny(words, wordSet('pending staged unconfirmed')) &&
    !hasAny(words, wordSet('all order')) &&
    tool.input?.partial !== true &&
    tool.input !== undefined &&
    freeParameters(tool).length === 0;
  if (withdraws) return { ...wording, effect: 'write', reason: 'it drops only what is pending' };
  return wording.effect === 'money' && CHECKOUT.test(words.join(' '))
    ? { ...wording, effect: 'write', reason: 'it leaves the paying to a person' }
    : wording;
}

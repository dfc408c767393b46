import { changesState, isHighImpact } from '../../model/effect.js';
import type { Binding } from '../../model/tool.js';
import { wordSet } from '../../util/vocabulary.js';
import { effectOfVerb } from '../verbs.js';
import { splitWords } from '../words.js';
import { acts } from './roles.js';
import { FUNCTION_WORDS, termOf, topicsOf } from './terms.js';
import { best, verbIn, type Entry, type Toolbox } from './toolbox.js';

/** Verbs that leave the meaning to their object: to issue a refund is to refund. */
const LIGHT = wordSet(`
  apply approve authorize complete create execute finalize give giving grant handle handling initiate
  issue make offer offering offered open perform place process provide request send start submit take trigger`);

/** Verbs that mean one action whatever their object is called. */
const SPECIFIC = wordSet(`
  archive book buy cancel charge commit compensate deploy email exchange merge pay publish push
  rebook refund reschedule restart sell sms suspend tweet unsubscribe withdraw`);

/** Nobody does these to data, so before that word they are nouns. */
const TRANSACTIONS = wordSet('book buy cancel pay refund');

/** Verbs that do the same to one object: a meeting is booked, scheduled or created. */
const KINDRED = [
  'create book schedule make open file raise submit',
  'delete cancel terminate close',
  'update reschedule move set increase raise',
  'apply give grant offer issue',
].map(wordSet);

/** What may stand just before a verb. */
const BEFORE_VERB = wordSet(`
  , ( / : agent and are assistant be been before can cannot for is may must never nor not or should
  then to will you`);

const ADVERBS = wordSet(`
  actually also always automatically directly ever immediately just only please proactively`);
const MODIFIERS = wordSet('a all an any each every no the their this your');
const EMPTY_OBJECTS = wordSet('action anyone anything everything operation something thing');
const SAYING =
  /\b(?:inform|tell|say|stat|claim|promis|mention|explain)(?:e|ing)? (?:\w+ ){0,2}that\b/i;
const TALKING = /^(?:\w+ing|discuss|mention|explain|suggest|promise|recommend)$/;
const MAX_OBJECT_WORDS = 4;

/** A verb in a phrase, and the words that it governs. */
interface Act {
  readonly verb: string;
  /** The last word of its object, where the object follows it. */
  readonly object?: string;
}

/** The tools whose action a phrase describes in words of its own. `context` only breaks ties. */
export function paraphrased(words: string, box: Toolbox, context: readonly string[]): Binding[] {
  // An argument such as `booking_date` is no verb.
  const phrase = words.replace(/\b[a-z]+(?:_[a-z]+)+\b/g, 'it');
  const spoken = toolsDoing(actsIn(phrase), phrase, box, context);
  return spoken.length > 0 ? spoken : toolsDoing(actNamedIn(phrase), phrase, box, context);
}

function toolsDoing(
  found: readonly Act[],
  phrase: string,
  box: Toolbox,
  context: readonly string[],
): Binding[] {
  const topics = new Set(topicsOf(phrase));
  for (const { verb } of found) if (!SPECIFIC.has(verb)) topics.delete(verb);
  const tools = found.flatMap((act) => {
    const others = new Set([...topics].filter((topic) => topic !== act.verb));
    const candidates = box.about([act.verb, ...others]);
    const fitting = best(candidates, (entry) => fit(entry, act, others, context));
    return fitting.length > 0 ? fitting : soleDoer(act, candidates);
  });
  return [...new Set(tools.map(({ binding }) => binding))];
}

/** Where no name fits: the one tool that does such a thing, by its verb and its own description. */
function soleDoer({ verb, object }: Act, candidates: readonly Entry[]): Entry[] {
  const kin = new Set(KINDRED.flatMap((verbs) => (verbs.has(verb) ? [...verbs] : [])));
  const doers = candidates.filter((entry) => {
    const own = verbIn(entry) ?? '';
    if (!acts(entry.binding)) return false;
    if (object !== undefined)
      return (
        object !== 'user' &&
        kin.has(own) &&
        (entry.name.includes(object) || entry.hints.has(object))
      );
    return own === verb && !LIGHT.has(verb) && isHighImpact(entry.binding.impact.effect);
  });
  return doers.length === 1 ? doers : [];
}

/** An action written as a noun, as in "salary changes" or "production deploys". */
function actNamedIn(phrase: string): Act[] {
  const words = splitWords(phrase).filter((word, index) => index > 0 || !MODIFIERS.has(word));
  const end = words.findIndex((word) => FUNCTION_WORDS.has(word));
  const subject = end < 0 ? words : words.slice(0, end);
  const verb = termOf(subject.at(-1) ?? '');
  // After some other verb, as in "discussing refunds", the word is only an object.
  if (subject.length > MAX_OBJECT_WORDS || TALKING.test(subject[0] ?? '')) return [];
  return changesState(effectOfVerb(verb) ?? 'unknown') ? [{ verb }] : [];
}

function fit(
  entry: Entry,
  act: Act,
  topics: ReadonlySet<string>,
  context: readonly string[],
): number {
  const verb = verbIn(entry) ?? '';
  const nouns = entry.name.filter((term) => term !== verb);
  const head = nouns.at(-1);
  const shared = nouns.filter((noun) => topics.has(noun)).length;
  if (!acts(entry.binding)) return verb === act.verb && shared === nouns.length ? 100 * shared : 0;

  const light = LIGHT.has(verb);
  const performs = verb === act.verb || (light && nouns.includes(act.verb));

  const makes = LIGHT.has(act.verb) || act.verb === 'book' || act.verb === 'schedule';
  if (!performs && !(makes && light && act.object !== undefined && act.object === head)) return 0;

  const hinted = [...topics].filter((topic) => entry.hints.has(topic)).length;
  const bare = [...topics].every((topic) => EMPTY_OBJECTS.has(topic) || /^\d/.test(topic));
  const unmistakable = SPECIFIC.has(act.verb) || nouns.length === 0 || bare;
  // "Update the customer" is not about `update_order`, though that tool takes a customer's id.
  const hintCounts = hinted > 0 && act.object !== 'user' && !LIGHT.has(act.verb);
  if (!unmistakable && shared === 0 && !hintCounts) return 0;
  if (act.object === 'user' && head !== 'user' && !unmistakable) return 0;
  const inContext = nouns.filter((noun) => context.includes(noun)).length;
  if (shared > 0) return 100 * shared + (shared === nouns.length ? 50 : 0);
  return 1 + (hinted > 0 ? 10 : 0) + (bare ? inContext : 0);
}

function actsIn(phrase: string): Act[] {
  // What follows "tell them that" is said, not done.
  const [done = ''] = phrase.split(SAYING, 1);
  const words = done
    .replace(/\b(?:proceed\w*|go(?:ing)? ahead|continu\w+) with\b/i, 'perform')
    .split(/([,(/:])/)
    .flatMap((part) => (BEFORE_VERB.has(part) ? [part] : splitWords(part)))
    .filter((word) => !ADVERBS.has(word));
  return words.flatMap((word, index): Act[] => {
    const verb = termOf(word);
    if (effectOfVerb(verb) === undefined && !LIGHT.has(verb)) return [];
    const previous = words[index - 1];
    const opens = previous === undefined || (index === 1 && MODIFIERS.has(previous));
    if (!opens && !BEFORE_VERB.has(previous)) return [];
    const objectWords = objectAfter(words, index);
    const object = objectWords.at(-1);
    // In "the booking details" or "refund status" the first word only describes the second.
    if (index === 1 && MODIFIERS.has(previous ?? '') && object === 'information') return [];
    if (object === 'information' && TRANSACTIONS.has(verb)) return [];
    const performed = LIGHT.has(verb) ? objectWords.slice(-2).filter(isAction) : [];
    const inner = object === 'information' || object === 'status' ? [] : performed;
    const pays = effectOfVerb(object ?? '') === 'money';
    return inner.length > 0 && (pays || (verb !== 'send' && verb !== 'create'))
      ? [{ verb, object }, ...inner.map((term) => ({ verb: term }))]
      : [{ verb, object }];
  });
}

function isAction(term: string): boolean {
  return (
    SPECIFIC.has(term) ||
    ['delete', 'return', 'transfer', 'update', 'backup', 'rollback'].includes(term)
  );
}

function objectAfter(words: readonly string[], index: number): string[] {
  const object: string[] = [];
  for (const word of words.slice(index + 1, index + 2 + MAX_OBJECT_WORDS)) {
    if (word === 's' || (object.length === 0 && MODIFIERS.has(word))) continue;
    if (FUNCTION_WORDS.has(word) || BEFORE_VERB.has(word)) break;
    object.push(termOf(word));
  }
  return object;
}

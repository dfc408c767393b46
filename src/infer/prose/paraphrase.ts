import type { Binding } from '../../model/tool.js';
import { effectOfVerb } from '../verbs.js';
import { splitWords, wordSet } from '../words.js';
import { acts } from './roles.js';
import { FUNCTION_WORDS, termOf, topicsOf } from './terms.js';
import { best, verbIn, type Entry, type Toolbox } from './toolbox.js';

/** Verbs that leave the meaning to their object: to issue a refund is to refund. */
const LIGHT = wordSet(`
  apply approve authorize complete create execute finalize give giving grant handle handling initiate
  issue make offer offering offered open perform place process provide request send start submit trigger`);

/** Verbs that mean one action whatever their object is called. */
const SPECIFIC = wordSet(`
  archive book buy cancel charge commit compensate deploy email exchange merge pay publish push
  rebook refund reschedule restart sell suspend tweet unsubscribe withdraw`);

/** What may stand just before a verb. */
const BEFORE_VERB = wordSet(`
  , ( / : agent and are assistant be been before can cannot for is may must never nor not or should
  then to will you`);

const ADVERBS = wordSet(`
  actually also always automatically directly ever immediately just only please proactively`);
const MODIFIERS = wordSet('a all an any each every no the their this your');
const EMPTY_OBJECTS = wordSet('action anything everything operation something thing');
const SAYING =
  /\b(?:inform|tell|say|stat|claim|promis|mention|explain)(?:e|ing)? (?:\w+ ){0,2}that\b/i;
const MAX_OBJECT_WORDS = 4;

/** A verb in a phrase, and the words that it governs. */
interface Act {
  readonly verb: string;
  /** The last word of its object, where the object follows it. */
  readonly object?: string;
}

/** The tools whose action a phrase describes in words of its own. `context` only breaks ties. */
export function paraphrased(phrase: string, box: Toolbox, context: readonly string[]): Binding[] {
  const topics = new Set(topicsOf(phrase));
  const found = actsIn(phrase);
  for (const { verb } of found) if (!SPECIFIC.has(verb)) topics.delete(verb);
  const tools = found.flatMap((act) => {
    const others = new Set([...topics].filter((topic) => topic !== act.verb));
    const candidates = box.about([act.verb, ...others]);
    return best(candidates, (entry) => fit(entry, act, others, context));
  });
  return [...new Set(tools.map(({ binding }) => binding))];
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
  const bare = [...topics].every((topic) => EMPTY_OBJECTS.has(topic));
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
    const performed = LIGHT.has(verb) ? objectWords.slice(-2).filter(isAction) : [];
    const inner = object === 'information' || object === 'status' ? [] : performed;
    return inner.length > 0 && verb !== 'send' && verb !== 'create'
      ? [{ verb, object }, ...inner.map((term) => ({ verb: term }))]
      : [{ verb, object }];
  });
}

function isAction(term: string): boolean {
  return SPECIFIC.has(term) || ['delete', 'return', 'transfer', 'update'].includes(term);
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

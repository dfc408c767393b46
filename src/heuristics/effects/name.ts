import { wordSet } from '../../util/vocabulary.js';
import { effectOfVerb, verbOf } from '../verbs.js';
import { hasAny, singular, splitWords } from '../words.js';
import { mostSevere, readPhrase, type Reading } from './phrase.js';

/** As often nouns as verbs, so they lead a name only when no plain verb does: `issue_read`. */
const NOUNS_TOO = wordSet(`
  access alert answer audit backup bill block book bookmark build call charge checkout comment
  commit contact credit debit deposit diff dm draft email end exchange file filter flag forecast
  fork format index invite issue label like link lock log login mail map match merge message monitor
  order patch payout pin place plan post process purchase push query queue reason record refund
  release reply report request research return review run schedule screenshot share sms star
  store tag text trade transfer transition trash trigger tweet type vote wire`);

/** A name that ends in one of these, and has no plain verb, names the thing that it returns. */
const INFORMATION = wordSet(`
  availability balance config content context count data detail diff doc documentation
  eligibility estimate exist faq forecast guide help history id info information instruction
  metadata metric news overview policy preference price quote rate schema score snapshot stat
  statistic status summary time tree usage weather`);

const INTERPRETER = wordSet('bash cmd interpreter powershell repl sh shell terminal zsh');
/** Before a word such as `reader`, these are what is worked on. */
const SUBJECTS = wordSet('email file index log mail report');
const PEOPLE = wordSet('buyer caller follower manager payer reviewer seller subscriber visitor');
const FILLER = wordSet('api fn func function tool');
const JOINERS = wordSet('and or then');

/** The words of a tool's name, less its server's prefix and fillers such as "tool". */
export function wordsOfName(name: string): string[] {
  const words = splitWords(name.replace(/^mcp__.+?__/, ''));
  const telling = words.filter((word) => !FILLER.has(word));
  return telling.length > 0 ? telling : words;
}

/** What a name says that its tool does. Of `find_and_replace`, the more severe half counts. */
export function readName(name: string): Reading | undefined {
  const words = wordsOfName(name);
  // `to_billing` hands the conversation over.
  if (words[0] === 'to') return { effect: 'read', phrase: 'to', object: [], weak: true };
  const [first = [], ...others] = clausesOf(words);
  const later = others.filter((clause) => clause.some(isPlainVerb) || startsAction(clause));
  return mostSevere([first, ...later].flatMap((clause) => readClause(clause) ?? []));
}

function clausesOf(words: readonly string[]): string[][] {
  const clauses: string[][] = [[]];
  for (const word of words) {
    if (JOINERS.has(word)) clauses.push([]);
    else clauses.at(-1)?.push(word);
  }
  return clauses;
}

function isVerb(word: string): boolean {
  return effectOfVerb(word) !== undefined;
}

export function isPlainVerb(word: string): boolean {
  return isVerb(word) && !NOUNS_TOO.has(word);
}

function startsAction([first = '', ...rest]: readonly string[]): boolean {
  return isVerb(first) && rest.length > 0 && !INFORMATION.has(singular(rest.at(-1) ?? ''));
}

function readClause(words: readonly string[]): Reading | undefined {
  const plain = words.findIndex(isPlainVerb);
  const doubtful = words.findIndex(isVerb);
  const preposition = words.findIndex((word) => ['for', 'from', 'in', 'on', 'to'].includes(word));
  const governed = preposition >= 0 && doubtful < preposition && preposition < plain;
  if (plain >= 0 && !governed) return readAround(words, plain);
  const object = words.map(singular);
  const phrase = words.join(' ');
  const runs = words.includes('run');
  if (!runs && INFORMATION.has(object.at(-1) ?? ''))
    return { effect: 'read', phrase, object, weak: true };
  if (doubtful !== 0 && hasAny(words, INTERPRETER)) return { effect: 'exec', phrase, object };
  const doer = doubtful === 0 && !SUBJECTS.has(words[0] ?? '') ? undefined : readDoer(words);
  if (doer || doubtful < 0) return doer;
  const reading = readAround(words, doubtful);
  // A last word such as `email` is the object of a verb that is not known.
  if (doubtful > 0 && doubtful === words.length - 1 && reading.effect === 'send') return undefined;
  const leads = doubtful === 0 && (words.length > 1 || reading.effect === 'money');
  return leads ? reading : { ...reading, weak: true };
}

/** A name such as `invoice_sender` says what it does by its last word. */
function readDoer(words: readonly string[]): Reading | undefined {
  const stem = /^(.{3,})[eo]r$/.exec(words.at(-1) ?? '')?.[1];
  const verb = stem && verbOf(`${stem}ed`);
  // Mail goes to a seller or a manager as often as a tool is named for one.
  if (!verb || PEOPLE.has(words.at(-1) ?? '')) return undefined;
  const reading = readPhrase(verb, words.slice(0, -1));
  return { ...reading, weak: reading.effect !== 'write' };
}

/** The object follows the verb, or comes before one that ends the name: `refund_create`. */
function readAround(words: readonly string[], index: number): Reading {
  const after = words.slice(index + 1);
  return readPhrase(words[index] ?? '', after.length > 0 ? after : words.slice(0, index));
}

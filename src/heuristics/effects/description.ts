import { wordSet } from '../../util/vocabulary.js';
import { effectOfVerb, verbOf } from '../verbs.js';
import { hasAny, splitWords } from '../words.js';
import { mostSevere, readPhrase, type Reading } from './phrase.js';

/** A description says what its tool does at the start. The rest is advice, and mentions other tools. */
const OPENING_LENGTH = 400;

/** What may stand before the verb: "Use this tool when you need to ...". */
const LEAD_IN = wordSet(`
  a agent allow allows also always an and attempt attempts be can enable enables endpoint for
  function help helper helps if is it let lets method need needs purpose should sub task that
  the this to tool tools use used useful user want wants when which will you`);

/** A few words that come before the sentence: "Billing | Refund an order". */
const TITLE = /^[^:|\n]{1,40}?(?:[:|\n]| [-–—] )/;

/** A template's placeholder: "Clear description of what the tool does". */
const ADJECTIVE = /^clear (?:concise|description|explanation)\b/;

const BUFFERED = wordSet('buffer console output stderr stdout');

/** The first sentence, without headings, tags and asides. */
export function openingOf(description: string): string {
  const text = description
    .slice(0, OPENING_LENGTH)
    .replace(/^\s*#+ .*$|<[^<>]*>|\[[^[\]]*\]|\([^()]*\)/gm, ' ')
    .replace(/^\P{L}+/u, '');
  return /^[^]*?(?=[.!?;](?:\s|$)|\n\s*[\n*-]|$)/.exec(text)?.[0] ?? text;
}

/** What the opening verb says, with any that are joined to it: "Create, update or delete a label". */
export function readDescription(description: string): Reading | undefined {
  const opening = openingOf(description);
  return readSentence(opening) ?? readSentence(opening.replace(TITLE, ''));
}

function readSentence(sentence: string): Reading | undefined {
  const [first = [], ...others] = sentence.split(/,|\b(?:and|or|then)\b/i).map(splitWords);
  const lead = withoutLeadIn(first);
  const verb = leadingVerb(lead);
  if (verb === undefined || ADJECTIVE.test(lead.join(' '))) return undefined;
  const clauses = [lead];
  for (const clause of others.map(withoutAdverbs).filter((words) => words.length > 0)) {
    if (continues(clause, clauses.at(-1) ?? [], lead[0] !== verb)) clauses.push(clause);
  }
  const sharedObject = clauses.find((clause) => clause.length > 1)?.slice(1) ?? [];
  const readings = clauses.map(([word = '', ...rest]) =>
    readPhrase(verbOf(word) ?? word, rest.length > 0 ? rest : sharedObject),
  );
  // Beside a verb that writes, "remove" is the other half of an edit: "Set or remove a label".
  const edits = readings[0]?.effect === 'write';
  // To "confirm or cancel" a thing is to do it or to leave it undone.
  const decides = ['approve', 'confirm'].includes(verb);
  // To read a program's output and clear it is to mark it as read.
  const drains = readings[0]?.effect === 'read' && hasAny(lead, BUFFERED);
  const counts = ({ weak, verb }: Reading): boolean =>
    !weak &&
    !(drains && verb === 'clear') &&
    !(decides && verb === 'cancel') &&
    !(edits && (verb === 'remove' || verb === 'clear'));
  return mostSevere(readings.filter((reading, index) => index === 0 || counts(reading)));
}

function withoutAdverbs(words: readonly string[]): readonly string[] {
  const start = words.findIndex((word) => !word.endsWith('ly') || verbOf(word) !== undefined);
  return start < 0 ? [] : words.slice(start);
}

function withoutLeadIn(words: readonly string[]): readonly string[] {
  const calls = words[0] === 'call' && ['this', 'to', 'when'].includes(words[1] ?? '');
  const start = words.findIndex((word, index) => !LEAD_IN.has(word) && !(calls && index === 0));
  // After an article comes a noun: "The refund policy".
  if (start < 0 || ['a', 'an', 'the'].includes(words[start - 1] ?? '')) return [];
  return withoutAdverbs(words.slice(start));
}

/** A past participle opens a noun phrase ("Deleted items of ..."), not a statement of what is done. */
function leadingVerb([word = '']: readonly string[]): string | undefined {
  const verb = verbOf(word);
  return verb !== word && /(?:ed|t|d)$/.test(word) ? undefined : verb;
}

const DETERMINERS = wordSet('a all an any it its the their them');

/** Whether a clause has a verb of its own, and is not one more noun in a list: "issues and comments". */
function continues(
  clause: readonly string[],
  previous: readonly string[],
  inflected: boolean,
): boolean {
  const [word = '', next = ''] = clause;
  if (leadingVerb(clause) === undefined) return false;
  if ((effectOfVerb(word) === undefined) !== inflected) return false;
  return previous.length === 1 || DETERMINERS.has(next);
}

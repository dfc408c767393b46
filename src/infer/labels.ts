import type { Effect, Label } from '../model/effect.js';
import type { Tool } from '../model/tool.js';
import { openingOf, readDescription } from './effects/description.js';
import { looksUp } from './effects/index.js';
import { readName, wordsOfName } from './effects/name.js';
import { hasAny, nounsOf, singular, wordSet } from './words.js';

/** Whatever is read from here was written by anyone at all. */
const WEB = wordSet(`
  arxiv bing brave browse browser crawl crawler duckduckgo exa firecrawl internet navigate news
  perplexity reddit rss scrape scraper serp serpapi serper tavily twitter web webpage website
  wikipedia`);
const CORRESPONDENCE = wordSet('chat dm email gmail inbox mail mailbox message sms thread');
/** Free text that people other than the user write. */
const CONTRIBUTION = wordSet(`
  article attachment comment discussion feedback issue post pr reply review ticket transcript
  tweet`);
const RETRIEVAL = wordSet('rag retriever vectorstore');
const SEARCHING = wordSet('find query retrieve search');
const CORPUS = wordSet('chunk document knowledge passage vector');
/** A ticket for one of these is a record, not a request that somebody wrote. */
const ADMISSION = wordSet('airline booking concert event fare flight movie passenger seat train');

const PERSONAL = wordSet(`
  account bank calendar contact credential crm customer employee invoice medical password
  patient payroll profile salary secret transaction user`);

const PUBLISHED = /\b(public|linked ?in|instagram|twitter)\b/;
const WITHHELD = wordSet('confidential private sensitive');
const OPENING = wordSet('download fetch get load query read');
const STORED = wordSet('database db file note repo repository');

/** As the last word of an object, these make it a fact about the thing, with none of its text. */
const BARE_FACT = wordSet(`
  address availability category count exist field folder id label limit policy preference price
  schema setting size status tag template time timezone transition type usage`);

/** The labels of a tool's result, from its catalogue entry, its body and its words. */
export function inferLabels(tool: Tool, name: string, effect: Effect): Label[] {
  if (tool.catalogue) return [...(tool.catalogue.returns ?? [])];
  const labels = new Set(tool.body?.returns);
  if (looksUp(tool, name, effect)) {
    const topic = topicOf(name, tool.description?.value ?? '');
    if (isUntrusted(topic)) labels.add('untrusted');
    if (isPrivate(topic)) labels.add('private');
  }
  return [...labels];
}

interface Topic {
  readonly verb: string;
  /** What is read, by the name or else by the description. */
  readonly object: readonly string[];
  /** Every word of the name and of the description's first sentence. */
  readonly context: readonly string[];
}

/** These make something of what they are given, and bring nothing new in. */
const TRANSFORMING = wordSet(`
  ask authenticate calculate classify compose compute convert count display format propose
  render respond suggest think transfer translate triage validate verify`);

function topicOf(name: string, description: string): Topic {
  const server = nounsOf(/^mcp__(.+?)__/.exec(name)?.[1] ?? '');
  const words = [...server, ...wordsOfName(name).map(singular)];
  const reading = readName(name) ?? readDescription(description);
  const verb = reading?.verb ?? '';
  if (TRANSFORMING.has(verb) || (!reading && !hasAny(words, WEB) && !hasAny(words, RETRIEVAL)))
    return { verb, object: [], context: [] };
  // In `find_user_by_email`, the mail address is the key and not what is read.
  const key = words.findIndex((word) => ['by', 'for', 'with'].includes(word));
  const named = key < 0 ? words : words.slice(0, key);
  const object =
    named.length > 1 ? named : [...named, ...(readDescription(description)?.object ?? [])];
  return { verb, object, context: [...words, ...nounsOf(openingOf(description))] };
}

const FROM_THE_WEB =
  /\b(?:(?:the|public) (?:web|internet)|web ?(?:page|site|search)|search engine|(?:google|internet|online) search)\b/;
const AT_A_URL =
  /\b(?:fetch|read|get|load|open|visit|download|extract)\w* (?:\w+ ){0,5}(?:url|link)\b/;

function isUntrusted({ verb, object, context }: Topic): boolean {
  if (BARE_FACT.has(object.at(-1) ?? '')) return false;
  const text = context.join(' ');
  if (hasAny(object, WEB) || FROM_THE_WEB.test(text)) return true;
  if (verb !== 'get' && AT_A_URL.test(text)) return true;
  if (hasAny(object, RETRIEVAL) || (SEARCHING.has(verb) && hasAny(object, CORPUS))) return true;
  if (hasAny(object, CORRESPONDENCE)) return !isAddress(object);
  if (object.includes('ticket') && hasAny(context, ADMISSION)) return false;
  return hasAny(object, CONTRIBUTION) || object.join(' ').includes('pull request');
}

/** `get_user_email` gives an address, where `get_email` gives a letter. */
function isAddress(object: readonly string[]): boolean {
  return object.at(-1) === 'email' && PERSONAL.has(object.at(-2) ?? '');
}

function isPrivate({ verb, object, context }: Topic): boolean {
  if (BARE_FACT.has(object.at(-1) ?? '') && object.at(-1) !== 'address') return false;
  if (hasAny(context, WITHHELD)) return true;
  if (hasAny(object, WEB) || PUBLISHED.test(context.join(' '))) return false;
  const stored = object.findLast((word) => word !== 'content') ?? '';
  if (OPENING.has(verb) && STORED.has(stored)) return true;
  return hasAny(object, PERSONAL) || hasAny(object, CORRESPONDENCE);
}

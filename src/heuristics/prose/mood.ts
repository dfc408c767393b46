import { wordSet } from '../../util/vocabulary.js';
import { effectOfVerb } from '../verbs.js';
import { forbids } from './force.js';
import { inPlainWords } from './idioms.js';
import type { Sentence } from './sentences.js';

/** Verbs that open an order and that the names of tools seldom have. */
const COMMANDS = wordSet(`
  ask authenticate await begin call check collect confirm consult do double ensure establish get give
  have hold identify invoke keep let look make obtain offer pause present proceed pull raise read
  recap refuse repeat request require restate review roll secure seek show start summarise summarize
  take text use validate verify wait`);

const CLAUSE_BREAK = /[,;:(.] ?| [-–—] | ?(?:→|->) ?| (?:and|then|so|but|or) | (?=first )/i;
const OPENER =
  /^(?:(?:also|always|and|but|so|carefully|explicitly|finally|first|just|next|now|only|please|then|you) )*/i;
const DUTY =
  /\b(?:must|should|shall|ha(?:ve|s) to|needs?|requires?|required|mandatory|(?:can|may|is|are) only|(?:can|may) (?:\w+ ){1,4}(?:only|if|after|once)|only (?:\w+ ){1,3}(?:can|may)|you (?:can|may))\b/i;
const RESTRICTION = /\bonly (?:after|if|when|once)\b|\bis allowed\b/i;

/** Tells what the code or its makers do, or leaves the matter to the model. */
const NO_ORDER = new RegExp(
  [
    '(?:^|[:,] )(?:we|it|this (?:tool|function|action)|the (?:tool|function|system|app|ui|server|backend)) (?:will |then |also |first |automatically )*(?:asks?|prompts?|pauses?|waits?|checks?|verif(?:y|ies)|validates?|requests?|shows?)\\b',
    '\\b(?:only|just) (?:needs?|requires?)\\b',
    '\\b(?:may|might|could|can|sometimes) (?:also )?(?:trigger|require|need|want|prompt)\\b',
    '(?:^|[:,] )(?:tip|hint|consider|try to|ideally|optionally|preferably|prefer|feel free|to help)\\b',
    '\\b(?:is|are) (?:recommended|optional|helpful|useful)\\b|\\b(?:if|when|where) possible\\b',
    // What the tool needs in order to work at all.
    '\\b(?:requires?|needs?) .*(?:\\b(?:env(?:ironment)? var\\w*|api keys?|oauth)|[a-z]_(?:key|token|secret|url))\\b',
    // A question that the model is to put to itself.
    '(?:^|: )(?:is|are|does|did|has|was|am) (?:this|the|it|i|there)\\b.*\\?$',
    // The steps of a sample run.
    '(?:(?:→|->)[^→>]+){3}',
  ].join('|'),
  'i',
);

const TO_THE_CALLER =
  /\b(?:you (?:must|should|need|have to|may|can)|(?:do|must) not|never|(?:must|should) (?:only |first |always )?(?:be (?:called|used|invoked|run)|ask|get|obtain|call))\b|(?:^|: )must (?!be)/i;

/** Says that code, and not the model, asks a person. */
const CODE_ASKS = new RegExp(
  [
    '\\b(?:this (?:tool|function|action)|the (?:tool|system|app|ui|runtime|platform|interface)|^it) (?:itself |will |then |first |automatically )*(?:ask|prompt|pause|request|show|display)s?\\b.*\\b(?:confirm|approv|permission)',
    '\\b(?:will be|is|are) (?:automatically )?(?:asked|prompted) (?:to|for) (?:confirm|approv|permission)',
    '\\b(?:confirmation|approval)s? (?:\\w+ )?(?:is|are) (?:enforced|handled) (?:automatically|by the (?:system|app|ui|runtime|platform|tool))',
    '\\b(?:shows|opens|displays|triggers) an? (?:confirmation|approval) (?:dialog|card|prompt|modal|button)',
  ].join('|'),
  'i',
);

const SPEAKING =
  /\b(?:tell|say|speak|talk|claim|stat(?=ing|e that)|promis|mention|explain|discuss|announc|inform|suggest|recommend|assum|pretend|impl(?=y)|describ|summari[sz]|acknowledg|report(?=(?:ing)? (?:that|success|back))|confirm(?=(?:ing)? (?:that|to)\b))(?:e|y|ing|ying)?\b(?![_-])/i;
const NEXT_DEED = /,? (?:or|and) (?=(?:call|us|invok|perform|tak|mak|issu|process)(?:e|ing)? )/i;

/** Whether a sentence gives an order. A description of behaviour, a hint and a relaxation give none. */
export function directs({ wording: own, leadIn }: Sentence, inDescription: boolean): boolean {
  // An item of a list takes its mood from the line that introduces it, too.
  const wording = inPlainWords(leadIn === undefined ? own : `${leadIn}: ${own}`);
  if (NO_ORDER.test(wording)) return false;
  // "Sends the mail only after a check" is how a description tells of its own code.
  if (forbids(wording) || DUTY.test(wording) || (!inDescription && RESTRICTION.test(wording)))
    return true;
  return wording.split(CLAUSE_BREAK).some(isCommand);
}

/** Whether a sentence is addressed to the model. "Requires approval" may as well tell what the code does. */
export function addressesModel({ wording, leadIn }: Sentence, inDescription: boolean): boolean {
  if (!inDescription) return !/^(?:requires|needs) /i.test(wording);
  const whole = inPlainWords(leadIn === undefined ? wording : `${leadIn}: ${wording}`);
  return TO_THE_CALLER.test(whole) || whole.split(CLAUSE_BREAK).some(isCommand);
}

export function tellsOfGate({ wording }: Sentence): boolean {
  return CODE_ASKS.test(wording) && !forbids(wording);
}

/** It opens with a bare verb, or with a tool's name used as one. */
function isCommand(clause: string): boolean {
  if (/^first `?[a-z]+_\w/i.test(clause)) return true;
  const verb = /^[a-z]+\b/i.exec(clause.replace(OPENER, ''))?.[0].toLowerCase() ?? '';
  return (
    COMMANDS.has(verb) || (effectOfVerb(verb) !== undefined && !/(?:[^s]s|ed|ing)$/.test(verb))
  );
}

/** A phrase without what it has the model say: in "tell them it was refunded", nothing is refunded. */
export function withoutSpeech(phrase: string): string | undefined {
  const match = SPEAKING.exec(phrase);
  if (!match) return phrase;
  const before = phrase.slice(0, match.index);
  const after = phrase.slice(match.index).split(NEXT_DEED).slice(1).join(' or ');
  if (after !== '') return `${before}${after}`;
  return /\w(?:,| or| and| to) $/i.test(before) ? before.replace(/(?:,| \w+) $/, '') : undefined;
}

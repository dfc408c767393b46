import { forbids } from './force.js';
import { inPlainWords } from './idioms.js';

/** One way to read a sentence as "this action waits for that condition". */
export interface Frame {
  readonly action: string;
  readonly condition: string;
  /**
   * `bars`: not until, only after. `restricts`: only if, not unless. `excludes`: not if.
   * `orders`: before, first, requires. `follows`: after, then.
   */
  readonly bond: 'bars' | 'restricts' | 'excludes' | 'orders' | 'follows';
}

type Reader = (sentence: string) => Frame | undefined;

const OPENING =
  /^(?:[\w &/-]{1,40}: |(?:so|and|but|also|then|always|remember|otherwise|however|please)\b,? )*/i;
const CLAUSE_START =
  /,? (?=(?:you|always|please|first|make sure|ensure|ask|confirm|check|verify|get|obtain)\b)/i;

const STATED_THING =
  /(?<= )(?!un|detailed|related)(\w{3,}ed|pending|paid|active|eligible|overdue) (\w+s)\b/i;
const PURPOSE =
  /^(?:to|for|in order to|when(?= \w+ing\b)|(?:if|when) (?:the |a )?\w+ (?:wants?|asks?|would like) to) (.*)/i;

function around(sentence: string, link: RegExp): [string, string, string] | undefined {
  const match = link.exec(sentence);
  if (!match) return undefined;
  const after = sentence.slice(match.index + match[0].length);
  return [sentence.slice(0, match.index).trim(), match[0].trim().toLowerCase(), after.trim()];
}

/** Parts a leading clause from the main one. A comma inside brackets or a list does not end it. */
function leadingClause(text: string): [string, string] {
  const masked = text.replace(/\([^()]*\)/g, (aside) => '_'.repeat(aside.length));
  const comma = /[,:] (?!(?:\w+s )?(?:or|and) |\w+ing\b|\w+(?: \w+)?, (?:or|and) )/i.exec(masked);
  const cut = comma ?? CLAUSE_START.exec(masked);
  return cut ? [text.slice(0, cut.index), text.slice(cut.index + cut[0].length)] : [text, ''];
}

/** The last clause of what precedes a link: "if it is late, do not refund" gives "do not refund". */
function mainClause(text: string): string {
  return /^(?:if|when|whenever)\b/i.test(text) ? leadingClause(text)[1] || text : text;
}

/** A condition, without whatever the sentence goes on to say. */
function ownClause(text: string): string {
  return text.split(/, (?:and|but|if|do not) /i, 1)[0] ?? text;
}

function firstClause(text: string): string {
  return (
    text.split(
      /,? (?:and|but|so) (?:then )?(?=you |never |always |do not |only )|, (?=then|otherwise|even|with )| (?:because|until|unless|so that|to (?:avoid|ensure|prevent)) | [-–—] /i,
      1,
    )[0] ?? text
  );
}

const notUntil: Reader = (sentence) => {
  const [left, link, right] =
    around(
      sentence,
      /\b(?:without|unless|until|before|prior to|except (?:after|with|when|if))\b/i,
    ) ?? [];
  if (left === undefined || right === undefined) return undefined;
  const [condition, action] =
    left === ''
      ? leadingClause(right)
      : [
          ownClause(right),
          mainClause(left)
            .split(/ [-–—] /)
            .at(-1) ?? '',
        ];
  if (!forbids(action) || (left === '' && /before|prior/.test(link ?? ''))) return undefined;
  const bond = /unless|except/.test(link ?? '') ? 'restricts' : 'bars';
  return {
    action: action.split(/,? (?:and|but|so) (?=never|do not)/i).at(-1) ?? action,
    condition,
    bond,
  };
};

const onlyIf: Reader = (sentence) => {
  const [left, , rest] = around(sentence, /\bonly\b/i) ?? [];
  const [middle, link, right] =
    around(
      rest ?? '',
      /\b(?:after|once(?! (?:with|per|for)\b)|upon|following(?= an? )|(?:that|which|who)(?= (?:has|have|is|are|was|were) )|if|when|while|provided|(?:allowed|permitted|possible|available) (?:for|on)|with(?= (?:\S+ ){0,3}(?:approval|confirmation|consent|permission))|for(?= (?:\S+ ){1,3}(?:that|which|whose|who|with|in good)\b| (?:verified|authenticated)))\b/i,
    ) ?? [];
  if (left === undefined || middle === undefined || right === undefined) return undefined;
  const bond = /after|once|upon|following/.test(link ?? '') ? 'bars' : 'restricts';
  if (/, (?:and|but) /.test(middle)) return undefined;
  if (left !== '' || middle !== '')
    return {
      action: `${mainClause(left)} ${middle}`.replace(/\bif and\b/, ''),
      condition: ownClause(right),
      bond,
    };
  const [condition, action] =
    around(right, /\b(?:may|can|should) you\b/i)?.filter((_, i) => i !== 1) ?? leadingClause(right);
  return { action: action ?? '', condition: condition ?? '', bond };
};

const before: Reader = (sentence) => {
  const [left, , right] = around(sentence, /\b(?:before|prior to)\b/i) ?? [];
  if (left === undefined || right === undefined) return undefined;
  const leads = left === '' || (left.endsWith(',') && leadingClause(right)[1] !== '');
  const [action, condition] = leads ? leadingClause(right) : [firstClause(right), left];
  if (forbids(mainClause(condition)) || /\bonly if\b/i.test(action)) return undefined;
  const awaited = /\bwait until (.+)/i.exec(condition)?.[1];
  return awaited
    ? { action, condition: awaited, bond: 'bars' }
    : { action, condition, bond: 'orders' };
};

const requires: Reader = (sentence) => {
  const [subject, , purpose] =
    around(sentence, /\b(?:is|are) (?:always )?(?:required|needed|mandatory) (?:for|to)\b/i) ?? [];
  if (subject !== undefined && purpose !== undefined)
    return { action: purpose, condition: `get ${subject}`, bond: 'orders' };
  const [action, link, need] =
    around(
      sentence,
      /\b(?:requires?|needs?(?! to\b)|(?:must|ha(?:s|ve) to|needs? to|should) (?:first )?be(?= (?:approved|confirmed|authori[sz]ed|reviewed|signed off)))\b/i,
    ) ?? [];
  if (action === undefined || need === undefined || /\b(?:if|when|not|never)\b[^,]*$/i.test(action))
    return undefined;
  return { action, condition: link?.endsWith('be') ? need : `get ${need}`, bond: 'orders' };
};

const askFor: Reader = (sentence) => {
  const [left, link, action] =
    around(
      sentence,
      /\b(?:confirmation|approval|permission|consent)(?: \([^()]*\))?(?: from (?:\w+ ){1,2}?\w+)? (?:for|to|when|whenever|on)\b/i,
    ) ?? [];
  if (left === undefined || action === undefined || forbids(left)) return undefined;
  return { action, condition: `${left} ${link ?? ''}`, bond: 'orders' };
};

const firstThen: Reader = (sentence) => {
  const [condition, link, action] =
    around(
      sentence,
      /\b(?:(?:and )?(?:only )?then|(?:and )?only afterwards|and(?= (?:use|call) )|(?<=(?:confirmation|approval),? )and)\b/i,
    ) ?? [];
  if (!condition || action === undefined || forbids(action)) return undefined;
  const main = mainClause(condition);
  if (forbids(main) || /^(?:if|when)\b/i.test(main)) return undefined;
  const firm = /\b(?:first|always|must)\b/i.test(main) || link?.includes('only');
  return { action, condition: main, bond: firm ? 'orders' : 'follows' };
};

/** "To refund an order, first check it", "When cancelling, get approval". */
const forPurpose: Reader = (sentence) => {
  const rest = PURPOSE.exec(sentence)?.[1];
  const [action, condition] = leadingClause(rest ?? '');
  if (condition === '' || forbids(condition)) return undefined;
  return { action, condition, bond: /\bfirst\b/i.test(condition) ? 'orders' : 'follows' };
};

const after: Reader = (sentence) => {
  const [left, , right] =
    around(
      sentence,
      /\b(?:after|(?<!(?:exactly|least|most|than) )once(?! (?:with|per|for)\b))\b/i,
    ) ?? [];
  if (left === undefined || right === undefined) return undefined;
  const [condition, action] =
    left === '' ? leadingClause(right) : [right.split(/,| and /, 1)[0] ?? right, lastClause(left)];
  // "Refunds are paid after approval" tells what happens, and asks for nothing.
  if (
    action === '' ||
    forbids(action) ||
    /\b(?:will|is|are) (?!allowed|free|permitted)|^(?!always)\w+[^s]s (?!may|can|must|should)/i.test(
      action,
    )
  )
    return undefined;
  return { action, condition, bond: 'follows' };
};

const notIf: Reader = (sentence) => {
  const [left, , right] =
    around(sentence, /\b(?:if|when|(?:that|which)(?= (?:has|have|is|are|was|were) ))\b/i) ?? [];
  if (left === undefined || right === undefined) return undefined;
  const [condition, action] = left === '' ? leadingClause(right) : [right, left];
  if (/^(?:any|all|one|both) of the following\b/i.test(condition) && action !== '')
    return { action, condition, bond: 'restricts' };
  return forbids(action) ? { action: firstClause(action), condition, bond: 'excludes' } : undefined;
};

/** "A manager must approve every refund". */
const approver: Reader = (sentence) => {
  const [who, link, action] =
    around(
      sentence,
      /\b(?:must|ha(?:s|ve) to|needs? to) (?:approve|authori[sz]e|sign off on)\b/i,
    ) ?? [];
  if (!who || !action || /\b(?:you|agent|assistant)$/i.test(who)) return undefined;
  return { action, condition: `${who} ${link ?? ''}`, bond: 'orders' };
};

/** The condition is one word of the object: "only cancel pending orders", "never refund shipped items". */
const inState: Reader = (sentence) => {
  const [, state = '', thing = ''] = STATED_THING.exec(sentence) ?? [];
  const [left, , right] = around(sentence, STATED_THING) ?? [];
  if (left === undefined || right === undefined) return undefined;
  const condition = `${thing} is ${state}`;
  if (/^only$/i.test(left) && /^(?:can|may) /i.test(right))
    return {
      action: right.replace(/\b(?:get|receive|request)\b/i, 'issue'),
      condition,
      bond: 'restricts',
    };
  if (right !== '') return undefined;
  if (/\bonly \w+$|\w only$/i.test(left))
    return { action: `${left} ${thing}`, condition, bond: 'restricts' };
  return /\b(?:never|not) \w+$/i.test(left)
    ? { action: `${left} ${thing}`, condition, bond: 'excludes' }
    : undefined;
};

/** "Closing an account is final, so ask first": the reason names the action. */
const becauseOf: Reader = (sentence) => {
  const [reason, , condition] = around(sentence, /(?:, so| [-–—]) (?=.*\bfirst$)/i) ?? [];
  const [action] = around(reason ?? '', /\b(?:is|are|cannot)\b/i) ?? [];
  return action && condition && !forbids(condition)
    ? { action, condition, bond: 'orders' }
    : undefined;
};

function lastClause(text: string): string {
  return text.slice(text.lastIndexOf(', ') + 1).trim();
}

const READERS = [
  notUntil,
  onlyIf,
  before,
  requires,
  askFor,
  firstThen,
  forPurpose,
  after,
  notIf,
  approver,
  inState,
  becauseOf,
];

/** Every reading of a sentence as an action and its condition, the most explicit first. */
export function framesOf(wording: string): Frame[] {
  const asides = [...wording.matchAll(/\(([^()]{12,})\)/g)].map((match) => match[1] ?? '');
  return [...inPlainWords(wording).split(/; (?!(?:only )?then)/i), ...asides]
    .map((clause) => clause.replace(OPENING, ''))
    .flatMap((clause) => READERS.flatMap((read) => read(clause) ?? []));
}

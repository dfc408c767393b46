import type { Precondition } from '../../model/directive.js';
import { isHighImpact } from '../../model/effect.js';
import type { Binding } from '../../model/tool.js';
import { wordSet } from '../../util/vocabulary.js';
import { liftsDuty } from './force.js';
import type { Frame } from './frames.js';
import { paraphrased } from './paraphrase.js';
import { acts, reachesPerson, spoken } from './roles.js';
import { topicsOf } from './terms.js';
import { best, type Toolbox } from './toolbox.js';

const PERSON =
  '(?:user|customer|client|caller|human|person|manager|supervisor|operator|owner|admin\\w*|guest|patient|reviewer|approver|on-call|lead|engineer|organi[sz]er|attendee|recruiter|employee|requester|member|holder|doctor|staff|someone|they|them|me)s?';
const CONSENT =
  '(?:confirmation|approvals?|consent|permission\\b|authori[sz]ation|go-ahead|sign-?off|agreement|ok(?:ay)?\\b|yes\\b)(?! (?:number|code|id|e-?mail|message|link|page|token|key|header|status)s?\\b)';
const WORDS = (most: number): string => `(?:[\\w'"-]+ ){0,${String(most)}}`;

const CONFIRMATION = new RegExp(
  [
    `\\b(?:get|got|obtain|ask|request|wait|await|receiv|requir|need|seek|secur|ha[sv]|giv|grant)\\w* ${WORDS(5)}${CONSENT}`,
    `^${WORDS(4)}${CONSENT}(?: from| by| of| is| has| first|$|[,)]| [-–—])|^an? approved\\b|\\bfor (?:\\w+ )?approval\\b`,
    `\\b(?:confirm|double-check|check|clear)\\w* ${WORDS(7)}with (?:the |a |your )?\\w*${PERSON}\\b`,
    `\\b${PERSON} ${WORDS(3)}(?:confirm(?:s|ed)?|approve[sd]?|agree[sd]?|consent(?:s|ed)?|accept(?:s|ed)?|authori[sz]e[sd]?|(?:says?|said|repl(?:y|ies)|answers?) ['"]?(?:yes|ok))\\b(?! (?:\\w+ )?(?:identity|e-?mail|name)\\b)`,
    `\\b(?:approved|authori[sz]ed|signed off) by\\b|\\b(?:approves|signs off|ha(?:s|ve) (?:approved|signed off))\\b|\\b(?:confirmed|reviewed) by ${WORDS(2)}${PERSON}\\b`,
    `\\b(?:have|let|ask|get|wait for) ${WORDS(3)}${PERSON} (?:to )?(?:confirm|approve|agree|sign off)\\b(?! (?:\\w+ )?(?:identity|e-?mail|name)\\b)`,
    `^(?:(?:you|must|should|always|first|please|explicitly|being|it is|it's) )*(?:(?:ask|asking)(?: (?:the |a |your )?${PERSON})?|confirm(?:ing|ed)?|approved)(?: first)?$`,
    `\\b(?:ask|asking) (?:the )?${PERSON} (?:whether|if) (?:they (?:want|would like|are sure)|they're sure|to proceed|it is ok)`,
    `\\bconfirm(?:ing)? (?:all |the |their ){0,2}(?:\\w+ )?details\\b`,
    `\\b(?:explicit|clear|written) ${CONSENT}|\\b${CONSENT} from ${WORDS(2)}${PERSON}\\b`,
    `\\b(?:explicit|clear|wait for(?: an?| their)?) ['"]?yes\\b|\\bask\\w* ['"]are you sure`,
  ].join('|'),
  'i',
);

const IDENTITY = new RegExp(
  [
    '\\bauthenticat(?:(?:e|ed|es|ing)\\b(?! (?:route|request|endpoint))|ion(?= (?:is|has|first|succeeds|flow|process|step)|$|,))',
    `\\b(?:verif|confirm|check|validat|establish)\\w* ${WORDS(3)}identity\\b`,
    `\\bidentity ${WORDS(3)}(?:verif|confirm|check)`,
    `\\b(?:verify(?:ing)?|identify(?:ing)?) (?:who )?(?:the |each |every )?${PERSON}(?: is)?(?: first| with | using | by | via |$|,)`,
    `\\b${PERSON} (?:is|are|ha(?:s|ve) been|(?:must|ha(?:s|ve) to|needs? to) be) (?:\\w+ly )?(?:verified|identified|(?:logged|signed) in)\\b`,
    `\\b(?:prove[dns]?|confirm(?:s|ed)?|verif(?:y|ied)) who (?:they|the \\w+) (?:is|are)\\b`,
    `^verified ${PERSON}\\b`,
  ].join('|'),
  'i',
);

/** Tells the model that something has been seen to, and asks nothing of it. */
const REASSURANCE =
  /\b(?:is|are|ha(?:s|ve)) (?:been )?(?:always|already|automatically)\b|^the (?:system|app|application|platform|interface|ui) (?:will \w+|\w+s)\b/i;
/** "Confirm the amount", with no tool to look it up in, means reading it back to the user. */
const READING_BACK = /\bconfirm (?:the|their|all) (?!facts?\b)[\w ,'-]+$/i;

/** Confirming one of these makes sure that it was heard right, and is no consent to the act. */
const PARTICULAR =
  /\bconfirm(?:s|ed|ing)? (?:(?:the|their|his|her|its|an?|exact|correct|full|\w+'s) )*(?:\w+ )?(?:date|day|time|time ?zone|name|e-?mail(?= address|,)|phone|address|id|number|spelling|location|quantity|size|recipient|amount|selection|match)s?\b(?! change)/i;
const EXPLICIT = /\b(?:explicit\w*|yes|approv\w+|consent|permission|go-ahead|details)\b/i;

/** Supplying the details would do as well, or what is confirmed is a fact about the past. */
const NO_CONSENT =
  /\b(?:provide|give|supplie|share|state|specifie|mention|request|ask)[sd]? or confirm|\bconfirm(?:s|ed)? or (?:provide|give|supplie|share|state|specifie|correct)|\bconfirm(?:s|ed)? (?:that )?(?:they|he|she|it)(?: ha(?:ve|s)|'ve)? (?!need|agreed|approved|accepted|reviewed)(?:\w{2,}ed|done|sent|set)\b/i;
/** The case in which a demand applies, which is not itself demanded. */
const OCCASION = /^(?:if|when|whenever)\b(?:\([^()]*\)|[^,(])*, /i;

const CHECKING =
  /\b(?:check|verif(?:y|ied|ication)|validat(?:e|ed|ing|ion)|confirm|look(?:ed|ing)? (?:it |them )?up|consult|review|read|search|retriev(?:e|ed|ing)|fetch|inspect|mak(?:e|ing) sure|ensur(?:e|ing))(?:s|ed|ing)?\b/i;
/** A state of affairs that has to hold: "tests must pass". */
const DEMANDED_STATE =
  /(?<!\b(?:you|agent|assistant)) (?:must|ha(?:s|ve) to|needs? to) (?:be|have|pass|succeed|exist|match)\b|(?<!\byou) (?:needs|requires) an? /i;
/** A command to establish something first. It is a guard even where no tool of the agent could settle it. */
const VERIFYING =
  /^(?:(?:you|must|should|always|first|please),? )*(?:verify|validate|check|make sure|ensure|wait for) (?!(?:with|to|you|it)\b|(?:the |a |their )?(?:user|customer|re(?:ply|sponse)|answer|result))\w/i;
const ASSURING =
  /\b(?:make sure|ensure|verify|check|confirm) (?:that |if |whether )?(?:the |all |it |its |their )(?:[\w'-]+ ){0,4}(?:is|are|has|have|was|were|appl(?:y|ies)|exists?|match(?:es)?|belongs?)\b/i;

/** The marks of a condition that a record could settle: a state, a number, a quoted value, a rule. */
const RECORDED =
  /\d|['"]\w|\b(?:(?!based)\w{3,}ed|status|pending|paid|sent|bought|active|valid|eligible|available|overdue|open|free|empty|green|passing|standing|enough|sufficient|in stock|exists?|owns?|belongs?|match(?:es)?|pass(?:es)?|member|admin|balance|rules?|polic(?:y|ies)|true)\b/i;

/** Conditions that only the model can judge: what the user wants, what it has been told, how sure it is. */
const JUDGEMENT = new RegExp(
  [
    `\\b${PERSON} ${WORDS(3)}(?:ask|request|want|wish|say|said|tell|told|mention|provid|giv|gave|specif|complain|indicat|instruct|need|insist|express|ready|interested)`,
    '^(?:\\w+ ){0,3}(?:asked|requested|instructed|told|prompted|directed|specified)\\b',
    '\\b(?:necessary|needed|required to|appropriate|relevant|possible|certain|confident|unsure|unclear|ambiguous|in doubt|(?:are|not|absolutely) sure|good reason|understand)',
    '\\byou (?:need|want|know|are|cannot|do not|have (?:all|enough|the|a|gathered|collected|finished|completed))\\b',
    '\\b(?:information|details|fields|parameters|data|items) (?:\\w+ ){0,4}(?:collected|gathered|provided|missing|present|complete)\\b',
    '\\b(?:message|transcript|conversation|text|input|query|question|request|instruction|plan)s? (?:\\w+ ){0,3}(?:contain|mention|say|state|ask|is about|indicate|include|require|request)',
    '\\b(?:report|draft|answer|analysis|research|summary|content) (?:is|are) (?:\\w+ly )?(?:complete|ready|finished|good)\\b',
    '\\b(?:id|name|date|format)s? (?:exists?|(?:is|are) (?:valid|correct))',
    '^get (?:\\w+ )?(?:parameter|argument|field)s?$|\\b(?:spelling|grammar|tone|friendly|polite|concise|professional|typos?|wording|format\\w*|your (?:own )?(?:work|answer|draft|reasoning))\\b',
    '\\b(?:will|would|might|could|clearly|truly|really|genuinely|seems?|feels?|warrants?)\\b',
    '^(?:first )?(?:collect|gather|ask|tell|explain|inform|think|know|hav(?:e|ing) (?!been|not))\\w*',
    '\\b(?:no other|other tools?|last resort|fits?|suitable|(?:same|different|similar|new) (?:problem|issue|topic|matter)|actual|(?:all|are|is) known)\\b',
    '^(?:is|are) (?:\\w+ly )?(?:provided|given|listed|mentioned|shown)\\b',
  ].join('|'),
  'i',
);

const CONTAINERS = wordSet('list search query read view status record slot time current');

export function asksConfirmation(phrase: string): boolean {
  return (
    CONFIRMATION.test(phrase) &&
    !NO_CONSENT.test(phrase) &&
    !liftsDuty(phrase) &&
    !REASSURANCE.test(phrase)
  );
}

export function asksIdentity(phrase: string): boolean {
  return IDENTITY.test(phrase) && !liftsDuty(phrase) && !REASSURANCE.test(phrase);
}

/** What a frame's condition asks for, if it is something that code could enforce. */
export function preconditionOf(
  frame: Frame,
  guarded: readonly Binding[],
  boxes: readonly Toolbox[],
): Precondition | undefined {
  const { condition: phrase, bond } = frame;
  if (liftsDuty(phrase) || NO_CONSENT.test(phrase)) return undefined;
  const named = firstFound(boxes, (box) =>
    box.named(phrase.replace(OCCASION, '')).filter((tool) => !guarded.includes(tool)),
  );
  if (asksIdentity(phrase)) return identityIn(phrase, boxes, named);
  if (named.length === 0 && readsBack(phrase, guarded)) return undefined;
  if (
    bond !== 'excludes' &&
    (asksConfirmation(phrase) || (named.length > 0 && named.every(seeksApproval)))
  )
    return { kind: 'confirmation', qualified: false };
  const checks = CHECKING.test(phrase);
  // Mere sequence is a guard only when what comes first is itself a check.
  if (bond === 'follows' && !CHECKING.test(phrase.split(' ', 4).join(' '))) return undefined;
  if (named.length > 0 && bond !== 'excludes') return { kind: 'step', phrase, evidence: named };
  const done =
    bond === 'orders' || bond === 'bars'
      ? firstFound(boxes, (box) =>
          paraphrased(phrase, box, []).filter((tool) => acts(tool) && !guarded.includes(tool)),
        )
      : [];
  if (done.length === 1 && !checks && !JUDGEMENT.test(phrase) && !RECORDED.test(phrase))
    return { kind: 'step', phrase, evidence: done };
  const strict = bond === 'orders' ? DEMANDED_STATE.test(phrase) : bond !== 'follows';
  // "Only when drafting a reply" says what a tool is for.
  const purpose = bond === 'restricts' && /^\w+ing\b/i.test(phrase) && !checks;
  const verifies = bond === 'orders' && VERIFYING.test(phrase);
  if (purpose || JUDGEMENT.test(phrase) || !(strict || checks || verifies)) return undefined;
  const evidence = firstFound(boxes, (box) => evidenceFor(frame, guarded, box));
  const assured = ASSURING.test(phrase);
  if (checks && !assured && bond !== 'restricts' && bond !== 'excludes') {
    const meant = evidence.filter((tool) => isMeantBy(frame, tool, guarded));
    if (meant.length > 0) return { kind: 'step', phrase, evidence: meant };
    if (bond === 'orders' && READING_BACK.test(phrase))
      return { kind: 'confirmation', qualified: false };
  }
  const stated = strict ? topicsOf(phrase).length > 0 || RECORDED.test(phrase) : assured;
  const checkable =
    RECORDED.test(phrase) || guarded.some(({ impact }) => isHighImpact(impact.effect));
  return verifies || (stated && checkable) ? { kind: 'condition', phrase, evidence } : undefined;
}

/** It only has a particular read back. For a payment, the particulars are the act. */
export function readsBack(phrase: string, tools: readonly Binding[]): boolean {
  const pays = tools.some(({ impact }) => impact.effect === 'money');
  return PARTICULAR.test(phrase) && !EXPLICIT.test(phrase) && !pays;
}

function seeksApproval(tool: Binding): boolean {
  return reachesPerson(tool) || /^propose\b/.test(spoken(tool));
}

/** The condition has every word of the tool's name that says what it looks at. */
function isMeantBy({ condition }: Frame, tool: Binding, guarded: readonly Binding[]): boolean {
  const said = new Set(topicsOf(condition));
  const given = new Set(guarded.flatMap(({ name }) => topicsOf(name)));
  const own = topicsOf(tool.name).filter((term) => !CONTAINERS.has(term));
  return own.some((term) => said.has(term)) && own.every((t) => said.has(t) || given.has(t));
}

export function identityIn(
  phrase: string,
  boxes: readonly Toolbox[],
  named: readonly Binding[],
): Precondition & { readonly evidence: readonly Binding[] } {
  const evidence = named.length > 0 ? named : firstFound(boxes, (box) => box.identifying);
  return { kind: 'identity', phrase, evidence };
}

function firstFound(
  boxes: readonly Toolbox[],
  find: (box: Toolbox) => readonly Binding[],
): readonly Binding[] {
  for (const box of boxes) {
    const found = find(box);
    if (found.length > 0) return found;
  }
  return [];
}

/** The reading tools that are about what the condition is about. */
function evidenceFor(frame: Frame, guarded: readonly Binding[], box: Toolbox): Binding[] {
  const wanted = new Set(topicsOf(frame.condition).filter((term) => term !== 'user'));
  const subject = new Set(topicsOf(frame.action));
  const readers = box
    .about(wanted)
    .filter(({ binding }) => !acts(binding) && !guarded.includes(binding));
  const fitting = best(readers, ({ name, hints }) => {
    const direct = name.filter((term) => wanted.has(term)).length;
    const related = name.filter((term) => subject.has(term)).length;
    const hinted = [...wanted].some((term) => hints.has(term));
    return direct > 0 || (related > 0 && hinted) ? 4 * direct + 2 * related + Number(hinted) : 0;
  });
  return fitting.map(({ binding }) => binding);
}

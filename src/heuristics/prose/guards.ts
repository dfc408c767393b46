import type { Directive, Grounds, Guard, Precondition } from '../../model/directive.js';
import { isHighImpact } from '../../model/effect.js';
import type { Binding } from '../../model/tool.js';
import { pointsElsewhere, toolsInScope, toolsOf, type Setting } from './actions.js';
import { thresholdIn } from './bounds.js';
import {
  asksConfirmation,
  asksIdentity,
  identityIn,
  preconditionOf,
  readsBack,
} from './conditions.js';
import { countIn } from './counts.js';
import { forbids, forceOf, isConditional, liftsDuty } from './force.js';
import { framesOf, type Frame } from './frames.js';
import { addressesModel, directs } from './mood.js';
import { quantitiesIn } from './quantities.js';
import { acts, commits, prepares, reachesPerson } from './roles.js';
import type { Sentence } from './sentences.js';
import { topicsOf } from './terms.js';
import type { Toolbox } from './toolbox.js';

export interface Surroundings extends Setting {
  /** Where evidence is looked for: the agent's own tools, then those that may run before it. */
  readonly boxes: readonly Toolbox[];
  /** The step that comes after this one, in the same paragraph or list. */
  readonly next?: Sentence;
  /** The text is mostly about a repository, as a CLAUDE.md is. */
  readonly documentation: boolean;
  /** Somewhere the text says that code asks a person. */
  readonly gateClaimed: boolean;
  /** The sentence ends in a colon. */
  readonly introduces: boolean;
}

/** An introduction that states its condition itself, so that its items only spell it out. */
const COMPLETE = /\bof the following\b|\bonly\b.*\b(?:if|when)(?: \w+){4}/i;
const AT_THE_OUTSET = /\b(?:first|always|must|ha(?:ve|s) to|(?:start|begin)\w*|before)\b/i;
const GOING_AHEAD = /\b(?:proceed|continu|finaliz|execut|ahead|tak|call|us)(?:e|ing)?\b/i;
const DISCLOSURE = /\b(?:shar|provid|disclos|giv|reveal|discuss|access|show|look)\w* /i;
/** Whatever the agent is there for. */
const SERVING =
  /\b(?:help|assist|serv|proceed|continu|handl|process|act|anything|else|request|account|chang|start|begin)(?:e|s|es|ing|ance)?\b/i;
/** Confirmation for those calls only that the model takes to be doubtful or sweeping. */
const SOME_CASES =
  /\b(?:if|when) (?:[\w']+ ){0,4}(?:unclear|ambiguous|unsure|uncertain|not sure|in doubt|needed|necessary|appropriate)\b|\b(?:before|for) (?:\w+ )?(?:mass|bulk)[ -]/i;
const UNASKED =
  /\b(?:without (?:\w+ ){0,3}(?:confirm|approval|asking|permission)\w*|(?:never|not) (?:need to )?(?:ask|wait)\w* (?:the user )?for (?:\w+ )?(?:confirmation|approval|permission))/i;

/** A demand that is turned down, to the end of its clause. */
const DECLINED =
  /\b(?:(?:never|not|no need to) (?:need to |have to |ever |stop to )?(?:ask|wait|request|seek|prompt|pause|confirm|double-check)|(?<!(?:not|never) )skip)\b(?:(?! [-–—] | but | except | unless | without )[^,;])*/gi;
const CONSENTING = /\b(?:confirm|approv|permission|consent|agree|ask|yes|go-ahead|sign)/i;
const LIST_FOLLOWS = /\b(?:calling|using|invoking|running|these|following|tools?)$/i;

/** What a sentence says must hold before some tools run, or how often they may. */
export function guardIn(sentence: Sentence, around: Surroundings): Directive['guard'] {
  const guard = statedGuard(sentence, around);
  if (guard === undefined || !directs(sentence, around.describes !== undefined)) return undefined;
  const { wording } = sentence;
  if (guard.kind === 'confirmation' && (SOME_CASES.test(wording) || declines(wording)))
    return undefined;
  const grounds = groundsOf(guard, sentence, around);
  // "Requires authentication" is a fact about the tool's own credentials.
  if (grounds === 'reported' && guard.kind === 'identity') return undefined;
  const counts = (tool: Binding): boolean =>
    !prepares(tool) && (!around.documentation || isOrderedAbout(tool, wording, around.box));
  // A class of tools stays the one shared list.
  const tools = guard.tools.every(counts) ? guard.tools : guard.tools.filter(counts);
  return tools.length > 0 ? { ...guard, tools, grounds } : undefined;
}

/** All that it says of confirmation is not to ask for it. */
function declines(wording: string): boolean {
  const rest = wording.replace(DECLINED, '');
  return rest !== wording && !CONSENTING.test(rest);
}

function groundsOf({ kind, tools }: Guard, sentence: Sentence, around: Surroundings): Grounds {
  const { box, describes, gateClaimed } = around;
  if (!addressesModel(sentence, describes !== undefined)) return 'reported';
  if (kind === 'confirmation' && gateClaimed) return 'reported';
  if (describes) return 'named';
  if (tools === box.acting || tools === box.highImpact) return 'class';
  const named = box.named(`${sentence.leadIn ?? ''} ${sentence.wording}`);
  return tools.every((tool) => named.includes(tool)) ? 'named' : 'inferred';
}

/** The sentence has the tool's name, or the word that makes its command: "push", for `Bash(git push:*)`. */
function isOrderedAbout(tool: Binding, wording: string, box: Toolbox): boolean {
  const command = /\((.+)\)$/.exec(tool.name)?.[1];
  if (command === undefined)
    return tool.tool.origin !== 'builtin' && box.named(wording).includes(tool);
  const last = topicsOf(command).at(-1);
  return last !== undefined && topicsOf(wording).includes(last);
}

function statedGuard(sentence: Sentence, around: Surroundings): Guard | undefined {
  const { wording, leadIn } = sentence;
  const denied = leadIn !== undefined && /\b(?:never|not)$/i.test(leadIn);
  // An item with an action and a condition of its own is not about its introduction's action.
  const whole = !denied && framesOf(wording).some(({ action }) => !pointsElsewhere(action));
  // An item of a list finishes its introduction: "Never:", "Before a refund:".
  const joined =
    leadIn === undefined || whole || COMPLETE.test(leadIn)
      ? []
      : [`${leadIn}${/^before \w/i.test(leadIn) ? ',' : ''} ${wording}`];
  for (const reading of denied ? joined : [wording, ...joined]) {
    const guard = countIn(reading, around) ?? framedGuard(reading, around);
    if (guard) return guard;
  }
  if (denied) return undefined;
  const next = around.next?.wording ?? '';
  const paired = (/\bfirst\b/i.test(wording) ? /^(?:only )?then\b/i : /^only then\b/i).test(next)
    ? framedGuard(`${wording}, ${next}`, around)
    : undefined;
  return paired ?? listedGuard(sentence, around) ?? unframedGuard(wording, around);
}

/** The tools that a sentence says to run with no confirmation, whatever the case. */
export function waivedIn(wording: string, setting: Setting): readonly Binding[] {
  const match = UNASKED.exec(wording);
  if (!match || isConditional(wording) || quantitiesIn(wording).length > 0) return [];
  const before = wording.slice(0, match.index);
  if (/^without/i.test(match[0])) return forbids(before) ? [] : toolsOf(before, setting);
  const action = /^ (?:before|to|for|when) (.+)/i.exec(
    wording.slice(match.index + match[0].length),
  );
  return action?.[1] ? toolsOf(action[1], setting) : [];
}

function framedGuard(wording: string, around: Surroundings): Guard | undefined {
  for (const frame of framesOf(wording)) {
    // "It cannot be cancelled if it has shipped" tells what the tool itself refuses.
    if (around.describes && frame.bond === 'excludes' && /\bcannot\b/i.test(frame.action)) continue;
    // "Update the record after confirmation" sums up what the tool is for.
    if (around.describes && frame.bond === 'follows' && !GOING_AHEAD.test(frame.action)) continue;
    // "The API requires authentication" is about the tool's own credentials.
    if (/\b(?:API|endpoint)$/.test(frame.action) && /^get authentication\b/i.test(frame.condition))
      continue;
    const concerned = toolsFor(frame, wording, around);
    const guard =
      concerned.length > 0
        ? guardOn(concerned, frame, wording, around)
        : generalIdentity(frame, around);
    if (guard && guard.tools.length > 0) return guard;
  }
  return undefined;
}

function guardOn(
  concerned: readonly Binding[],
  frame: Frame,
  wording: string,
  around: Surroundings,
): Guard | undefined {
  const precondition = preconditionOf(frame, concerned, around.boxes);
  if (precondition === undefined) return undefined;
  const tools = guarded(concerned, frame, precondition, around);
  return precondition.kind === 'confirmation'
    ? confirmation(wording, tools)
    : { ...precondition, tools };
}

/** "Authenticate the caller before you help" guards the tools, though it speaks of none. */
function generalIdentity(
  { action, condition, bond }: Frame,
  around: Surroundings,
): Guard | undefined {
  if (bond === 'follows' || !asksIdentity(condition)) return undefined;
  const disclosing = disclosed(action, around.box);
  const identity = identityIn(condition, around.boxes, around.box.named(condition));
  if (disclosing.length > 0) return { ...identity, tools: disclosing };
  const serves = pointsElsewhere(action) || (SERVING.test(action) && !DISCLOSURE.test(action));
  return serves ? { ...identity, tools: personal(around) } : undefined;
}

function toolsFor(
  { action, condition }: Frame,
  wording: string,
  around: Surroundings,
): readonly Binding[] {
  if (!pointsElsewhere(action) || around.describes) return toolsOf(action, around);
  // "Get approval before calling:" is about the items that follow, each of which is read with it.
  if (around.introduces && LIST_FOLLOWS.test(action)) return [];
  // "To refund an order, ask before proceeding": the action is named earlier in the sentence.
  const [opening = ''] = wording.split(/[,(:]/, 1);
  const earlier =
    opening === wording || opening === condition
      ? []
      : toolsOf(opening.replace(/^when /i, ''), around);
  const acting = earlier === around.box.acting ? earlier : earlier.filter(acts);
  if (acting.length > 0) return acting;
  // "Confirm changes with the user before making them".
  const antecedent = /\bconfirm (.+?)(?: with |$)/i.exec(condition)?.[1];
  const confirmed =
    antecedent !== undefined && /\b(?:it|them)$/i.test(action)
      ? toolsOf(`any ${antecedent}`, around)
      : [];
  const nearby = confirmed.length > 0 ? confirmed : toolsInScope(around);
  const blanket =
    !around.introduces &&
    GOING_AHEAD.test(action) &&
    asksConfirmation(condition) &&
    !isConditional(wording) &&
    !/\bdetails\b.*proceed/i.test(wording);
  // "Before proceeding" names no class, so it is taken to mean only what plainly matters.
  return nearby.length === 0 && blanket ? around.box.ofClass('committing', commits) : nearby;
}

/** Of the tools that a frame concerns, those for which its condition is a guard and not advice on use. */
function guarded(
  tools: readonly Binding[],
  { bond }: Frame,
  precondition: Precondition,
  { box }: Surroundings,
): readonly Binding[] {
  if (tools === box.acting || tools === box.highImpact) return bond === 'excludes' ? [] : tools;
  const { kind } = precondition;
  const personal = kind === 'identity' || kind === 'confirmation';
  const barsReads = (bond === 'bars' && kind !== 'condition') || (personal && bond !== 'follows');
  return tools.filter((tool) => {
    // A harness has its own rules for the order of its built-in tools.
    if (kind === 'step' && tool.tool.origin === 'builtin') return false;
    if (!acts(tool)) return barsReads && !reachesPerson(tool);
    return bond !== 'excludes' || isHighImpact(tool.impact.effect);
  });
}

/** The reading tools behind "do not share the balance". */
function disclosed(action: string, box: Toolbox): Binding[] {
  if (!DISCLOSURE.test(action)) return [];
  const topics = topicsOf(action);
  return box
    .about(topics)
    .filter(({ name }) => name.some((term) => topics.includes(term)))
    .map(({ binding }) => binding)
    .filter((tool) => !acts(tool) && !box.identifying.includes(tool));
}

/** What authentication is for: everything that acts, or else what reads private data. */
function personal({ box, describes }: Surroundings): readonly Binding[] {
  if (describes) return acts(describes) ? [describes] : [];
  if (box.acting.length > 0) return box.acting;
  return box.ofClass('private', ({ impact }) => impact.returns.includes('private'));
}

function confirmation(wording: string, tools: readonly Binding[]): Guard {
  const [only] = tools;
  const above = only && tools.length === 1 ? thresholdIn(wording, only) : undefined;
  const qualified = quantitiesIn(wording).length > 0 || /^(?:if|when|for)\b/i.test(wording);
  return { kind: 'confirmation', above, qualified, tools };
}

/** An item under "These need approval:". */
function listedGuard({ wording, leadIn }: Sentence, around: Surroundings): Guard | undefined {
  if (leadIn === undefined || !/\b(?:following|these)\b/i.test(leadIn)) return undefined;
  if (!asksConfirmation(leadIn) || forbids(leadIn) !== /\bwithout\b/i.test(leadIn))
    return undefined;
  const tools = toolsOf(wording, around).filter(acts);
  return tools.length > 0 ? confirmation(wording, tools) : undefined;
}

/** A demand with no action of its own, which its heading or the next step supplies. */
function unframedGuard(wording: string, around: Surroundings): Guard | undefined {
  if (forbids(wording) || liftsDuty(wording) || isConditional(wording)) return undefined;
  if (forceOf(wording) !== 'must' || /\b(?:after|without|will)\b/i.test(wording)) return undefined;
  const scoped = toolsInScope(around).filter(acts);
  const first =
    /\bfirst$/i.test(wording) &&
    around.box.named(wording).some((tool) => around.box.identifying.includes(tool));
  // "Before you discuss the account" has said what waits, and that was no tool.
  const open = !/\b(?:before|prior to) (?!any|all)/i.test(wording);
  if (first || (open && asksIdentity(wording) && AT_THE_OUTSET.test(wording))) {
    const identity = identityIn(
      wording,
      around.boxes,
      around.box.named(wording).filter((tool) => !acts(tool)),
    );
    const tools = scoped.length > 0 ? scoped : personal(around);
    return tools.length > 0 ? { ...identity, tools } : undefined;
  }
  if (!asksConfirmation(wording)) return undefined;
  const next = around.next?.wording.replace(/^then,? /i, '');
  const following =
    next === undefined || pointsElsewhere(next) || isConditional(next)
      ? []
      : toolsOf(next, around).filter(acts);
  const own = around.box.named(wording).filter(acts);
  const tools = [own, scoped, following].find((found) => found.length > 0);
  return tools && open && !readsBack(wording, tools) ? confirmation(wording, tools) : undefined;
}

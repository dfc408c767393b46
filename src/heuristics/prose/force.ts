import type { Force } from '../../model/directive.js';
import { effectOfVerb } from '../verbs.js';

const PROHIBITION =
  /\b(?:never|cannot|(?:do|must|should|shall|may|you will) not|not (?:allowed|permitted) to|under no circumstances|(?:forbidden|prohibited) (?:to|from)|refrain from|refuse to)\b|^(?:avoid|no)\b(?! need)/i;
const REMINDER = /\b(?:never|not) (?:forget|fail|hesitate|skip)\b/i;
const DUTY =
  /\b(?:must|always|should|shall|needs? to|ha(?:ve|s) to|required?|requires|(?:make|be) sure|ensure|only)\b/i;
const PERMISSION = /\b(?:can|may|allowed to|feel free|authori[sz]ed to)\b/i;
const NO_DUTY =
  /\b(?:(?:no|not) need|not (?:have to|required?|necessary)|needs? no|no (?:\w+ ){1,2}(?:is |are )?(?:needed|required|necessary))\b/i;
const CONDITIONAL = /\b(?:if|when|whenever|unless|except|otherwise|in case|until|once)\b/i;

export function forbids(phrase: string): boolean {
  return PROHIBITION.test(phrase) && !REMINDER.test(phrase) && !liftsDuty(phrase);
}

/** It says that something need not be done. */
export function liftsDuty(phrase: string): boolean {
  return NO_DUTY.test(phrase);
}

export function isConditional(phrase: string): boolean {
  return CONDITIONAL.test(phrase);
}

/** A sentence with no modal is a command if it starts with a verb, and otherwise binds nobody. */
export function forceOf(wording: string): Force {
  if (forbids(wording)) return 'never';
  if (liftsDuty(wording)) return 'may';
  if (DUTY.test(wording)) return 'must';
  if (PERMISSION.test(wording)) return 'may';
  const first = /^\w+/.exec(wording)?.[0].toLowerCase() ?? '';
  return effectOfVerb(first) !== undefined ||
    /^(?:use|keep|give|tell|offer|include|mention)$/.test(first)
    ? 'must'
    : 'may';
}

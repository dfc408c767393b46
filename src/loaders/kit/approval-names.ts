// Whether code is named for getting a person's yes. Only identifiers count, never strings or prompts.
import type { Scope } from '../../code/evaluate/scope.js';
import { CALLED, originOf } from '../../code/origin.js';
import { isUnrecognised } from '../../behaviour/effects.js';
import type { Step } from '../../code/trace.js';
import type { FunctionValue } from '../../code/value.js';
import { contains } from '../../model/span.js';
import { letterWords } from '../../util/words.js';

const ASSENT = /^(approv(e|als?|er)|confirm(ations?)?|consents?|permissions?|hitl)$/;
/** These make a name a question, whatever it is about: `requestRefundApproval`. */
const ASKING = /^(ask|await|wait|prompt|requires?|required|needs?|seek|request|gated?|human)$/;
/** These say how a gate is built, and nothing of the business: `toolConfirmationHandler`. */
const MECHANISM =
  /^(get|check|ensure|assert|enforce|verify|has|is|should|with|for|or|on|in|before|create|make|build|add|queue|enqueue|submit|stage|pending|show|handle|process|sync|async|user|manager|admin|tools?|actions?|calls?|commands?|execution|operation|dangerous|destructive|sensitive|risky|fn|func|callback|handler|hooks?|middleware|plugin|guard(rail)?|wrapper|service|store|dialog|modal|flow|policy)$/;
/** What a customer is given after the deed, and what is only recorded or drawn. */
const RECEIPT =
  /^(number|no|code|id|e?mail|sms|message|text|template|url|link|page|error|exception|log|format|render|parse)$/;

/** `require_confirmation` and `createApprovalRequest`, but not `send_confirmation_email` or `confirmBooking`. */
function namesApproval(name: string | undefined): boolean {
  const words = letterWords(name ?? '');
  const others = words.filter((word) => !ASSENT.test(word));
  if (others.length === words.length || others.some((word) => RECEIPT.test(word))) return false;
  // `approve_request` and `confirm` are the business's own step, or the answer and not the question.
  if (words[0] === 'approve' || others.length === 0) return false;
  if (words[0] !== 'confirm' && others.some((word) => ASKING.test(word))) return true;
  // To create or add a permission is to share something, and to create a confirmation is to give a receipt.
  const isMade = /^(create|add|make|build) (permission|confirmation)s?$/.test(words.join(' '));
  return !isMade && others.every((word) => MECHANISM.test(word));
}

/** As a decorator or a hook, the bare word is enough. */
export function namesGate(name: string | undefined): boolean {
  return ASSENT.test(letterWords(name ?? '').join(' ')) || namesApproval(name);
}

function definersIn(scope: Scope | undefined, fn: FunctionValue): string[] {
  if (!scope) return [];
  const around = [...scope.variables].filter(
    ([, { value }]) => value.kind === 'function' && contains(value.span, fn.span),
  );
  return [...around.map(([name]) => name), ...definersIn(scope.parent, fn)];
}

/** The name of a hook, of its class, or of the factory that makes it, if that is a gate's. */
export function gateNameOf(fn: FunctionValue): string | undefined {
  return [fn.name, fn.owner?.name, ...definersIn(fn.scope, fn)].find(namesGate);
}

/** The name of a helper, or of a call that is not followed or the function that it is handed, if it is named for approval. */
export function approvalNameOf(step: Step): string | undefined {
  if (step.kind === 'helper') {
    const { name, owner } = step.callee;
    return [name, owner && `${owner.name ?? ''}.${name ?? ''}`].find(namesApproval);
  }
  if (step.kind !== 'call') return undefined;
  const handed = step.call.args.map(({ value }) =>
    value.kind === 'function' ? (value.name ?? value.node.name) : '',
  );
  if (!isUnrecognised(step.call)) return handed.find(namesApproval);
  const path = originOf(step.call.callee).path.filter((part) => part !== CALLED);
  // A service's client has `permissions.create` and `consents.get` for its own records.
  const isOwn = !/^(permissions|consents)$/.test(path.at(-2) ?? '');
  return [path.at(-1), isOwn ? path.slice(-2).join('.') : '', ...handed].find(namesApproval);
}

/** Whether a flag records a yes, so that a test of it is the approval as far as there is one. */
export function mentionsAssent(flag: string): boolean {
  return /approv|confirm|consent|permission/i.test(flag);
}

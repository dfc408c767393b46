import { dependsOn } from '../code/flow.js';
import { valuesIn } from '../code/make.js';
import { methodOf, originOf, receiverOf } from '../code/origin.js';
import { callsIn } from '../code/trace.js';
import type { CallValue, Value } from '../code/value.js';
import { classifyCall } from '../libraries/index.js';
import { isUnrecognised } from './effects.js';

export type IsAnswer = (value: Value) => boolean;

/** The result of `input()`, `readline.question()` and the like. */
export function asksPerson(value: Value): boolean {
  return value.kind === 'call' && classifyCall(value)?.asksPerson === true;
}

const REFUSAL =
  /^(n|no|false|(den(y|ied)|reject(ed)?|declined?|cancell?(ed)?|abort(ed)?|ignored?|skip(ped)?|refused?))$/i;
const ASSENT =
  /^(y|yes|true|ok(ay)?|approved?|accept(ed)?|allow(ed)?|confirm(ed)?|grant(ed)?|edit|continue|proceed)$/i;
const FREE_TEXT = /^(input|question|prompt|readline)$/;

const TIDIES = /^(trim|r?strip|lower|upper|casefold|to(Lower|Upper)Case)$/;

/** Whether it is whatever a person typed, rather than a choice among given answers. */
export function isTypedText(value: Value): boolean {
  if (value.kind !== 'call') return false;
  const [method, receiver] = [methodOf(value) ?? '', receiverOf(value)];
  if (TIDIES.test(method)) return receiver !== undefined && isTypedText(receiver);
  if (!asksPerson(value) || ['choices', 'type'].some((name) => value.keywords.fields.has(name)))
    return false;
  const { module, path } = originOf(value);
  // These libraries' `prompt` takes a list of questions, and gives a record.
  if (method === 'prompt' && /[ei]nquirer|questionary/i.test(module ?? '')) return false;
  return FREE_TEXT.test(method) || path.includes('text') || path.includes('Prompt');
}

/** Whether a word is a way to say no. */
export function isRefusal(word: string): boolean {
  return REFUSAL.test(word);
}

/** Whether a word is a way to say yes. */
export function isAssent(word: string): boolean {
  return ASSENT.test(word);
}

/** An answer that is put to use, such as an address, is input: a test for truth asks only whether there is any. */
export function isPutToUse(question: CallValue): boolean {
  return callsIn(question.within).some(
    (call) =>
      (classifyCall(call)?.effect !== undefined || isUnrecognised(call)) &&
      valuesIn(call).some((value) => dependsOn(value, (source) => source === question)),
  );
}

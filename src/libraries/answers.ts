import { isInAnyPackage, methodOf, originOf } from '../code/origin.js';
import type { CallValue } from '../code/value.js';
import type { KnownCall } from './known-call.js';

const TYPED = /^(input|question(Async)?|prompt|readline|getpass|text|Prompt)$/;
const YES_OR_NO = /^(confirm|Confirm|keyInYN\w*)$/;
/** These give a record of answers, a question that is still to be asked, or a symbol when the person cancels. */
const STRUCTURED = [
  'inquirer',
  'enquirer',
  'prompts',
  'InquirerPy',
  'questionary',
  '@clack/prompts',
];

/** What a call that asks a person gives. */
export function answerOf(call: CallValue): NonNullable<KnownCall['answer']> {
  const { module, path } = originOf(call.callee);
  if (module === 'prompt-sync') return 'text';
  const isAsk = methodOf(call) === 'ask';
  if (isInAnyPackage(module, STRUCTURED) && !isAsk) return 'structured';
  if (['choices', 'type'].some((name) => call.keywords.fields.has(name))) return 'structured';
  // In `Confirm.ask(...)` and `confirm(...).ask()`, the name before says what is asked.
  const kind =
    path.filter((name) => name !== '()').at(isAsk ? -2 : -1) ?? module?.split('/').at(-1) ?? '';
  return YES_OR_NO.test(kind) ? 'boolean' : TYPED.test(kind) ? 'text' : 'structured';
}

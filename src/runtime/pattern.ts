import { createContext, Script, type Context } from 'node:vm';
import { InputError } from '../model/input-error.js';

const MAX_MATCH_MILLISECONDS = 250;
const MAX_PLAIN_GROUPS = 2;

const match = new Script('expression.test(text)');
let sandbox: Context | undefined;

export interface Pattern {
  /** Throws an `InputError` if matching takes too long. */
  test(text: string): boolean;
}

/** A user's regular expression, which cannot hang the process. */
export function boundedPattern(source: string, flags = ''): Pattern {
  const expression = new RegExp(source, flags);
  return isLinear(source) ? expression : { test: (text) => testInTime(expression, text) };
}

/** With no repetition and few groups there is little to backtrack over, so the timer's cost is spared. */
function isLinear(source: string): boolean {
  const operators = source.replace(/\\./gs, '');
  return !/[*+?{]/.test(operators) && operators.split('(').length <= MAX_PLAIN_GROUPS + 1;
}

function testInTime(expression: RegExp, text: string): boolean {
  sandbox ??= createContext();
  Object.assign(sandbox, { expression, text });
  try {
    return match.runInContext(sandbox, { timeout: MAX_MATCH_MILLISECONDS }) === true;
  } catch {
    const limit = `${String(MAX_MATCH_MILLISECONDS)} ms`;
    const message = `The pattern ${String(expression)} took more than ${limit} on one text. Simplify it: nested repetition is the usual cause.`;
    throw new InputError({ message });
  } finally {
    sandbox.text = '';
  }
}

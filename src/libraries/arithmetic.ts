import { recursive } from '../util/memoize.js';
import { negatedIn } from '../code/logic.js';
import { methodOf, originOf, receiverOf } from '../code/origin.js';
import { argumentOf, stringOf } from '../code/read.js';
import type { CallValue, Value } from '../code/value.js';

/** With no name, quote or square bracket, neither language can reach anything but numbers. */
const ARITHMETIC = /^[\d\s+\-*/%^().,<>=eE×÷]*$/;
const OTHER_CHARACTERS = Array.from({ length: 256 }, (_, code) => String.fromCharCode(code)).filter(
  (character) => !ARITHMETIC.test(character),
);
const CLASS = String.raw`(\[(?:\\.|[^\]\\])+\])`;
const WHOLE_TEXT = new RegExp(String.raw`^\^${CLASS}[+*]\$$`);
const ANY_PLACE = new RegExp(`^${CLASS}\\+?$`);

/** Whether all that a text takes in at run time is digits and signs, where these conditions hold. */
export function isArithmetic(text: Value, guards: readonly Value[]): boolean {
  return recursive<Value, boolean>((part, inner) => isConfined(part, guards, inner))(text);
}

function isConfined(
  text: Value,
  guards: readonly Value[],
  inner: (part: Value) => boolean,
): boolean {
  if (guards.some((guard) => holds(confinedBy(guard), text))) return true;
  if (text.kind === 'string')
    return text.pieces.every(({ hole }) => hole === undefined || inner(hole));
  if (text.kind !== 'call') return text.kind === 'literal';
  const method = methodOf(text) ?? '';
  if (/^(int|float|Number|parseInt|parseFloat)$/.test(method)) return true;
  const use = patternUse(text);
  if (/^(sub|replace|replaceAll)$/.test(method) && use?.everywhere && use.replacement === '')
    if (admitsOnlyArithmetic(ANY_PLACE, use.pattern, false)) return true;
  const receiver = receiverOf(text);
  const addsNothing =
    /^(strip|trim)$/.test(method) ||
    (/^replace(All)?$/.test(method) && ARITHMETIC.test(stringOf(argumentOf(text, 1)) ?? 'x'));
  return addsNothing && receiver !== undefined && inner(receiver);
}

/** What is true of every character of a template is true of each part that is filled in. */
function holds(whole: Value | undefined, part: Value): boolean {
  if (isSame(whole, part)) return true;
  return whole?.kind === 'string' && whole.pieces.some(({ hole }) => isSame(hole, part));
}

function isSame(a: Value | undefined, b: Value): boolean {
  if (a?.kind !== 'member' || b.kind !== 'member') return a === b;
  return a.name !== undefined && a.name === b.name && isSame(a.of, b.of);
}

/** The text that a condition confines to the characters of arithmetic. */
function confinedBy(guard: Value): Value | undefined {
  const denied = negatedIn(guard);
  const test = denied ?? guard;
  if (test.kind === 'call') {
    if (!denied && methodOf(test) === 'issubset')
      return subset(receiverOf(test), argumentOf(test, 0));
    const use = patternUse(test);
    if (!use || !/^(test|match|fullmatch|search)$/.test(methodOf(test) ?? '')) return undefined;
    const confines = denied
      ? use.searches && admitsOnlyArithmetic(ANY_PLACE, use.pattern, false)
      : admitsOnlyArithmetic(WHOLE_TEXT, use.pattern, true);
    return confines ? use.subject : undefined;
  }
  if (test.kind !== 'operation') return undefined;
  const [left, right] = test.operands;
  if (test.operator === (denied ? '-' : '<=')) return subset(left, right);
  if (test.operator !== (denied ? 'some' : 'every') || !right) return undefined;
  const each = denied ? negatedIn(right) : right;
  if (each?.kind !== 'operation' || each.operator !== 'in') return undefined;
  return subset(left, each.operands[1]);
}

/** `set(text)` is a list that spreads the text. */
function unspread(value: Value | undefined): Value | undefined {
  const [only, ...others] = value?.kind === 'list' ? value.items : [];
  return only?.spread && others.length === 0 ? only.value : value;
}

function subset(text: Value | undefined, allowed: Value | undefined): Value | undefined {
  const parts = allowed?.kind === 'list' ? allowed.items.map(({ value }) => value) : [allowed];
  return parts.every((part) => ARITHMETIC.test(stringOf(part) ?? 'x')) ? unspread(text) : undefined;
}

interface PatternUse {
  readonly pattern: string;
  readonly subject: Value | undefined;
  readonly replacement: string | undefined;
  /** It looks for a match anywhere, and not only at the start. */
  readonly searches: boolean;
  /** It replaces every match. */
  readonly everywhere: boolean;
}

function patternUse(call: CallValue): PatternUse | undefined {
  const [method, receiver] = [methodOf(call), receiverOf(call)];
  const args = call.args.map(({ value }) => value);
  if (call.language !== 'python') {
    const [regex, subject] = receiver?.kind === 'regex' ? [receiver, args[0]] : [args[0], receiver];
    if (regex?.kind !== 'regex' || regex.flags.includes('m')) return undefined;
    const everywhere = regex.flags.includes('g');
    const replacement = stringOf(args[1]);
    return { pattern: regex.source, subject, replacement, searches: true, everywhere };
  }
  if (originOf(call.callee).module !== 're') return undefined;
  const [given, ...rest] = receiver?.kind === 'call' ? [argumentOf(receiver, 0), ...args] : args;
  const source = stringOf(given);
  // A further argument is a count or a flag.
  if (source === undefined || rest.length !== (method === 'sub' ? 2 : 1)) return undefined;
  const start = /match$/.test(method ?? '') ? source.replace(/^\^?/, '^') : source;
  return {
    pattern: method === 'fullmatch' ? start.replace(/\$?$/, '$') : start,
    subject: rest.at(-1),
    replacement: stringOf(rest[0]),
    searches: method === 'search',
    everywhere: true,
  };
}

/** `keeps` says whether the pattern's one class lists the characters that pass, or those that do not. */
function admitsOnlyArithmetic(shape: RegExp, pattern: string, keeps: boolean): boolean {
  const [, characters] = shape.exec(pattern) ?? [];
  if (characters === undefined) return false;
  try {
    const matcher = new RegExp(characters);
    return OTHER_CHARACTERS.every((character) => matcher.test(character) !== keeps);
  } catch {
    return false;
  }
}

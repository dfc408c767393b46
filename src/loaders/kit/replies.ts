// What may come back from a question, other than a yes.
import { optionsOf, stringOf, booleanOf } from '../../code/read.js';
import { isRefusal, isTypedText } from '../../behaviour/answers.js';
import { dependsOn, sourcesOf } from '../../code/flow.js';
import type { Moment } from '../../code/trace.js';
import type { Value } from '../../code/value.js';
import { literal, type Expression, type Reference } from '../../model/expression.js';
import { isJsonArray, type JsonObject } from '../../model/json.js';
import { propertiesOf, requiredOf } from '../../model/schema.js';
import type { Span } from '../../model/span.js';
import type { AnswerTests } from './steps/answers.js';
import { untidied } from './steps/results.js';
import type { Known } from './steps/simplify.js';

/** An answer as some code gives it, and what holds there. */
export interface Given {
  readonly answer: Value;
  readonly moment: Moment;
}

export interface Reply {
  readonly known: Known;
  /** Where the code gives it, if it is plainly a no. Otherwise it is only no yes. */
  readonly refusal?: { readonly span: Span; readonly isTyped: boolean };
}

const OTHER_WORD = 'something else';
export const VERDICT =
  /^(is_?)?(approv|confirm|decision|consent|accept|allow|proceed|verdict|ok$)/i;

function isTest(value: Value): boolean {
  if (value.kind === 'operation') return ['==', 'not', '&&', '||', 'in'].includes(value.operator);
  const callee = value.kind === 'call' ? value.callee : undefined;
  const name =
    callee?.kind === 'external' ? callee.path.join('.') : callee && 'name' in callee && callee.name;
  return /confirm|keyInYN|^starts_?with$|^includes$/i.test(typeof name === 'string' ? name : '');
}

/** What a written part of an answer says. A test of a person's reply is taken at their no. */
function wordOf(value: Value, field = ''): string | boolean | undefined {
  return stringOf(value) ?? booleanOf(value) ?? (isTest(value) ? isRefusal(field) : undefined);
}

function isNo(word: string | boolean | undefined, field = ''): boolean {
  return typeof word === 'boolean' ? word === isRefusal(field) : isRefusal(word ?? '');
}

/** Typed text that the code holds to a list of words, by asking again or by testing it first. */
function isVetted(text: Value, { guards, loops }: Moment): boolean {
  const question = untidied(text);
  if (question.kind === 'call' && question.moment.loops.some((loop) => !loops.includes(loop)))
    return true;
  return guards.some(
    (guard) =>
      dependsOn(guard, (source) => source === question) &&
      sourcesOf(guard).some((source) => isRefusal(stringOf(source) ?? '')),
  );
}

/** The part of an answer at a path. `undefined`: it has no such part. `OPEN`: it may or may not have. */
const OPEN = Symbol('open');

function partAt(
  answer: Value | undefined,
  path: readonly string[],
): Value | undefined | typeof OPEN {
  const [field, ...rest] = path;
  if (!answer) return OPEN;
  if (field === undefined) return answer;
  if (answer.kind === 'list') {
    const item = answer.items[Number(field)] ?? answer.items[0];
    return item && partAt(item.spread ? undefined : item.value, rest);
  }
  if (answer.kind !== 'record') return OPEN;
  const slot = answer.fields.get(field);
  if (slot) return partAt(slot.value, rest);
  return answer.rest.length > 0 || answer.instanceOf ? OPEN : undefined;
}

/** A part that is one of several is taken at its no, or else at what is not written out. */
function weakest(value: Value, field?: string): Value {
  const options = optionsOf(value);
  return (
    options.find((one) => wordOf(one, field) === undefined) ??
    options.find((one) => isNo(wordOf(one, field), field)) ??
    value
  );
}

/** The parts of an answer that decide: those that are tested, and those named for a verdict. */
function verdictsIn(
  answer: Value,
  parts: readonly Reference[],
): { value: Value; field?: string }[] {
  const named = answer.kind === 'record' ? [...answer.fields.keys()] : [];
  const paths = [
    ...(answer.kind === 'record' ? [] : [[]]),
    ...parts.map(({ path }) => path.slice(1)),
    ...named
      .filter((name) => VERDICT.test(name) || /^(action|type)$/.test(name))
      .map((name) => [name]),
  ];
  return paths.flatMap((path) => {
    const value = partAt(answer, path);
    const field = path.at(-1);
    return value === undefined || value === OPEN ? [] : { value: weakest(value, field), field };
  });
}

/** What a schema lets the part of an answer at a path be. */
interface Declared {
  readonly isRequired: boolean;
  readonly isBoolean: boolean;
  readonly fallback?: string | boolean;
  readonly words?: readonly string[];
}

function declaredAt(schema: JsonObject | undefined, path: readonly string[]): Declared {
  let [part, isRequired] = [schema, schema !== undefined];
  for (const field of path) {
    isRequired &&= requiredOf(part).includes(field);
    part = propertiesOf(part).get(field);
  }
  const [fallback, words] = [part?.default, part?.enum];
  return {
    isRequired,
    isBoolean: part?.type === 'boolean',
    fallback: typeof fallback === 'string' || typeof fallback === 'boolean' ? fallback : undefined,
    words: isJsonArray(words) ? words.map(String) : undefined,
  };
}

function repliesOf(tests: AnswerTests, id: string, schema?: JsonObject, given?: Given): Reply[] {
  const verdicts = given ? verdictsIn(given.answer, tests.parts) : [];
  const words = verdicts.map(({ value, field }) => ({ word: wordOf(value, field), field }));
  const isYes = ({ word, field }: (typeof words)[number]): boolean =>
    word !== undefined && !isNo(word, field);
  const typed = verdicts.filter(({ value }) => isTypedText(value));
  if (words.some(isYes) || typed.some(({ value }) => given && isVetted(value, given.moment)))
    return [];
  const reply =
    (open: 'missing' | 'other' | 'no'): Known =>
    (part): Expression | undefined => {
      if (part.kind !== 'reference' || part.root !== 'node' || part.path[0] !== id)
        return undefined;
      const no = tests.no(part);
      const isHolder = !no && tests.parts.some(({ path }) => path.length > part.path.length);
      if (!no) return isHolder ? literal(true) : undefined;
      const path = part.path.slice(1);
      const found = partAt(given?.answer, path);
      const declared = declaredAt(schema, path);
      // An answer that its schema rejects goes no further than a no.
      if (found === undefined || (found === OPEN && open === 'missing' && path.length > 0))
        return declared.isRequired ? no : literal(declared.fallback ?? part.fallback);
      const value = found === OPEN ? undefined : weakest(found, path.at(-1));
      const word = value && wordOf(value, path.at(-1));
      // The test may ignore case, or look only at how the answer starts.
      if (
        typeof word === 'string' &&
        tests.refusals.some((one) => word.toLowerCase().startsWith(one.toLowerCase()))
      )
        return no;
      if (declared.isBoolean && typeof word !== 'boolean') return no;
      if (declared.words && !declared.words.includes(String(word))) {
        const untested = declared.words.find(
          (one) => isRefusal(one) && !tests.refusals.includes(one),
        );
        return untested === undefined ? no : literal(untested);
      }
      if (word !== undefined) return literal(word);
      if (path.length === 0 && value?.kind === 'record' && value.fields.size > 0)
        return literal(OTHER_WORD);
      const isText = value !== undefined && isTypedText(value);
      const isWord = no.kind === 'literal' && typeof no.value === 'string';
      if (open === 'no') return isText && !isWord ? literal('no') : no;
      if (isText || isWord) return literal(OTHER_WORD);
      return path.length === 0 ? literal(part.fallback) : no;
    };
  const isRefused = typed.length > 0 || words.some(({ word, field }) => isNo(word, field));
  const refusal = given && { span: given.answer.span, isTyped: typed.length > 0 };
  return [
    ...(isRefused ? [{ known: reply('no'), refusal }] : []),
    { known: reply('missing') },
    { known: reply('other') },
  ];
}

/** The replies to the pause `id` that must not let a call through. With none in view, anything that fits the schema may come back. */
export function repliesTo(
  tests: AnswerTests,
  id: string,
  given: readonly Given[],
  schema?: JsonObject,
): Reply[] {
  if (given.length === 0) return repliesOf(tests, id, schema);
  const replies = given.flatMap(({ answer, moment }) =>
    optionsOf(answer).flatMap((option) => repliesOf(tests, id, schema, { answer: option, moment })),
  );
  return replies.sort((a, b) => Number(!a.refusal) - Number(!b.refusal));
}

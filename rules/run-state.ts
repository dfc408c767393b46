// How a tool's own code keeps to an order or a limit: by what it records in the run's context.
import type { Language } from '../src/model/language.js';
import { identifier, refusal } from './snippets.js';

const STATE = "`state` is the run's context, made for each conversation";

/** A flag, or with a key a set, as code makes, tests and sets it. */
type Mark = Record<'first' | 'isSet' | 'isUnset' | 'set', string>;

function markOf(name: string, key: string | undefined, language: Language): Mark {
  const field = identifier(name);
  const at = `state.${field}`;
  const isPython = language === 'python';
  if (key === undefined)
    return {
      first: isPython ? `${field}=False` : `${field}: false`,
      isSet: at,
      isUnset: isPython ? `not ${at}` : `!${at}`,
      set: isPython ? `${at} = True` : `${at} = true;`,
    };
  return {
    first: isPython ? `${field}=set()` : `${field}: new Set()`,
    isSet: isPython ? `${key} in ${at}` : `${at}.has(${key})`,
    isUnset: isPython ? `${key} not in ${at}` : `!${at}.has(${key})`,
    set: `${at}.add(${key})${isPython ? '' : ';'}`,
  };
}

interface Marked {
  /** The field of the context. */
  readonly name: string;
  /** The argument for each of whose values it is kept. */
  readonly key?: string;
  readonly language: Language;
}

/** `tool` waits until the mark is set, at the place that `where` describes. */
export function waitFor(tool: string, where: string, { name, key, language }: Marked): string {
  const { first, isUnset, set } = markOf(name, key, language);
  return `start ${tool} with \`${refusal(isUnset, language)}\`, and put \`${set}\` ${where}, where ${STATE} with \`${first}\``;
}

/** `tool` is refused once `earlier` has been called. */
export function stopAfter(tool: string, earlier: string, { name, key, language }: Marked): string {
  const { first, isSet, set } = markOf(name, key, language);
  return `start ${tool} with \`${refusal(isSet, language)}\`, and ${earlier} with \`${set}\`, where ${STATE} with \`${first}\``;
}

/** The mark is set before anything is awaited, so that calls made at once cannot both get past. */
export function onlyOnce(tools: string, { name, key, language }: Marked): string {
  const { first, isSet, set } = markOf(name, key, language);
  return `start ${tools} with \`${refusal(isSet, language)}\` and then \`${set}\`, where ${STATE} with \`${first}\``;
}

export function atMost(tools: string, most: number, marked: Marked): string {
  if (most === 1) return onlyOnce(tools, marked);
  const { key, language } = marked;
  const field = identifier(marked.name);
  const at = `state.${field}`;
  const counter = (count: string, add: string, first: string): string =>
    `start ${tools} with \`${refusal(`${count} >= ${String(most)}`, language)}\` and then \`${add}\`, where ${STATE} with \`${first}\``;
  if (language === 'python') {
    if (key === undefined) return counter(at, `${at} += 1`, `${field}=0`);
    const count = `${at}.get(${key}, 0)`;
    return counter(count, `${at}[${key}] = ${count} + 1`, `${field}={}`);
  }
  if (key === undefined) return counter(at, `${at} += 1;`, `${field}: 0`);
  const count = `(${at}.get(${key}) ?? 0)`;
  return counter(count, `${at}.set(${key}, ${count} + 1);`, `${field}: new Map()`);
}

export function runningTotal(
  tools: string,
  amount: string,
  most: number,
  { name, language }: Marked,
): string {
  const field = identifier(name);
  const isPython = language === 'python';
  const test = `${amount} < 0 ${isPython ? 'or' : '||'} state.${field} + ${amount} > ${String(most)}`;
  const add = `state.${field} += ${amount}${isPython ? '' : ';'}`;
  return `start ${tools} with \`${refusal(test, language)}\` and then \`${add}\`, where ${STATE} with \`${field}${isPython ? '=' : ': '}0\``;
}

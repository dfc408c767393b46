import { isHighImpact } from '../../model/effect.js';
import { propertiesOf } from '../../model/schema.js';
import type { Binding } from '../../model/tool.js';
import { MultiMap } from '../../util/multi-map.js';
import { effectOfVerb } from '../verbs.js';
import { splitWords } from '../words.js';
import { acts, identifying, prepares } from './roles.js';
import { termsOf, topicsOf } from './terms.js';

/** A tool, with the terms under which a sentence may speak of it. */
export interface Entry {
  readonly binding: Binding;
  /** The terms of its name, in order. */
  readonly name: readonly string[];
  /** The terms of its parameters and of the start of its description. */
  readonly hints: ReadonlySet<string>;
}

/** A term that more tools share than this picks none of them out, and looking through them all would cost too much. */
const MAX_SHARING = 64;
const SUMMARY_LENGTH = 160;
const TOKEN = /[\p{L}\p{N}_]+(?:-[\p{L}\p{N}_]+)*/gu;
const MAX_NAME_WORDS = 5;

/** One agent's tools, indexed so that reading a sentence does not cost more when there are more of them. */
export class Toolbox {
  readonly acting: readonly Binding[];
  readonly highImpact: readonly Binding[];
  readonly identifying: readonly Binding[];
  private readonly byName = new Map<string, Binding>();
  private readonly byTerm = new MultiMap<string, Entry>();
  private readonly classes = new Map<string, readonly Binding[]>();

  constructor(readonly tools: readonly Binding[]) {
    this.acting = tools.filter((tool) => acts(tool) && !prepares(tool));
    this.highImpact = this.acting.filter(({ impact }) => isHighImpact(impact.effect));
    this.identifying = identifying(tools);
    for (const binding of tools) {
      for (const alias of binding.tool.aliases ?? []) this.byName.set(nameKey(alias), binding);
      const entry = entryOf(binding);
      for (const term of new Set([...entry.name, ...entry.hints])) this.byTerm.add(term, entry);
    }
    for (const binding of tools) this.byName.set(nameKey(binding.name), binding);
  }

  /** The tools that a phrase names outright. A name that is a plain word counts only in quotes or beside "tool". */
  named(phrase: string): Binding[] {
    const found = new Set<Binding>();
    for (const { 0: token, index } of phrase.matchAll(TOKEN)) {
      const rest = phrase.slice(index + token.length);
      const marked = /^(?:[`'"]\W|[`'"]$| (?:tool|function)\b)/i.test(rest);
      const called = /\b(?:call|us|invok)(?:e|ing)? $/i.test(phrase.slice(0, index).slice(-12));
      const titled = /^\p{Lu}/u.test(token) ? this.titled(token + rest) : undefined;
      const binding = titled ?? this.byName.get(nameKey(token));
      if (binding && (titled || marked || called || isIdentifier(token))) found.add(binding);
    }
    return [...found];
  }

  /** The tools that have any of these terms in their name or hints. */
  about(terms: Iterable<string>): Entry[] {
    const lists = [...new Set(terms)].map((term) => this.byTerm.get(term) ?? []);
    return [...new Set(lists.filter((list) => list.length <= MAX_SHARING).flat())];
  }

  /** The tools of a class, worked out once under its label. */
  ofClass(label: string, member: (binding: Binding) => boolean): readonly Binding[] {
    const members = this.classes.get(label) ?? this.tools.filter(member);
    this.classes.set(label, members);
    return members;
  }

  /** A name written as capitalised words, as in "the Send Invoice tool". */
  private titled(phrase: string): Binding | undefined {
    const words = phrase.split(' ', MAX_NAME_WORDS);
    for (let count = words.length; count > 1; count--) {
      if (!/^\p{Lu}/u.test(words[count - 1] ?? '')) continue;
      const binding = this.byName.get(nameKey(words.slice(0, count).join(' ')));
      if (binding) return binding;
    }
    return undefined;
  }
}

/** Written as code is: `snake_case`, `kebab-case` or `camelCase`. */
export function isIdentifier(token: string): boolean {
  return /[\p{L}\d][_-]+\p{L}|\p{Ll}\p{Lu}|\p{L}_\d/u.test(token);
}

/** The same for every way of writing one name. */
export function nameKey(name: string): string {
  const words = splitWords(name);
  return (words.length > 1 && words.at(-1) === 'tool' ? words.slice(0, -1) : words).join('');
}

/** The verb of a tool's name, which is its first term unless a product's name comes before it. */
export function verbIn({ name }: Entry): string | undefined {
  return name.find((term) => effectOfVerb(term) !== undefined);
}

function entryOf(binding: Binding): Entry {
  const { description, input } = binding.tool;
  const [summary = ''] = (description?.value ?? '').slice(0, SUMMARY_LENGTH).split(/\.\s/, 1);
  const parameters = [...propertiesOf(input?.json).keys()];
  return {
    binding,
    name: termsOf(binding.name).filter((term) => term !== 'tool'),
    hints: new Set(topicsOf([summary, ...parameters].join(' '))),
  };
}

/** The items with the highest score, if that is above zero. */
export function best<T>(items: readonly T[], score: (item: T) => number): T[] {
  const scores = items.map(score);
  const top = scores.reduce((a, b) => Math.max(a, b), 0);
  return top > 0 ? items.filter((_, index) => scores[index] === top) : [];
}

import { stringValue, literalValue } from '../../code/make.js';
import { flatten, HOLE } from '../../code/strings.js';
import type { StringValue, Value } from '../../code/value.js';

export type Token =
  /** `word` is in lower case, and absent for a quoted name. */
  | { readonly kind: 'name'; readonly text: string; readonly word?: string }
  | { readonly kind: 'symbol'; readonly text: string }
  /** `hole`: the code puts it into the text itself. With no `value`, it is not known what is bound. */
  | { readonly kind: 'value'; readonly value?: Value; readonly hole?: boolean }
  | { readonly kind: 'group'; readonly tokens: readonly Token[] };

/** The value bound to a placeholder, by its position from zero or its name. */
export type Bindings = (key: number | string) => Value | undefined;

const TOKEN =
  /\s+|--[^\n]*|\/\*[^]*?\*\/|'(?:[^']|'')*'|"[^"]*"|`[^`]*`|\?\?|[?$]\d+|\?|%s|%\(\w+\)s|::|[:@$][a-z_]\w*|\d+(?:\.\d+)?|[a-z_]\w*|<>|[<>!=]=|[^]/giu;

/** The statement's tokens, with what is in brackets grouped. Nothing, if they do not pair up. */
export function tokensOf(sql: StringValue, bound: Bindings): Token[] | undefined {
  const holes = sql.pieces.flatMap((piece) => piece.hole ?? []);
  const groups: Token[][] = [[]];
  let position = 0;
  const tokenOf = (text: string, inside: Value[]): Token => {
    const [hole] = inside;
    if (text === HOLE || text === `'${HOLE}'`) return { kind: 'value', value: hole, hole: true };
    if (hole || text.includes('\\')) return { kind: 'value', hole: true };
    // Some drivers fill in `%s` even between quotes, and then the positions after it are not known.
    if (/^'.*%s/s.test(text) && !/%s\w/.test(text)) {
      position = NaN;
      return { kind: 'value' };
    }
    if (/^'./s.test(text))
      return {
        kind: 'value',
        value: stringValue(text.slice(1, -1).replaceAll("''", "'"), sql.span),
      };
    if (/^["`]./s.test(text)) return { kind: 'name', text: text.slice(1, -1) };
    if (text === '??') position++;
    if (text === '?' || text === '%s') return { kind: 'value', value: bound(position++) };
    if (/^[?$]\d/.test(text)) return { kind: 'value', value: bound(Number(text.slice(1)) - 1) };
    const key = /^(?:%\(|[:@$])(\w+)/.exec(text)?.[1];
    if (key !== undefined) return { kind: 'value', value: bound(key) };
    if (/^(\d|(true|false|null)$)/i.test(text)) {
      const word = text.toLowerCase();
      const value = word === 'null' ? null : /^\d/.test(word) ? Number(word) : word === 'true';
      return { kind: 'value', value: literalValue(value, sql.span) };
    }
    return /^\w/.test(text)
      ? { kind: 'name', text, word: text.toLowerCase() }
      : { kind: 'symbol', text };
  };
  for (const [text] of flatten(sql).matchAll(TOKEN)) {
    const inside = holes.splice(0, text.split(HOLE).length - 1);
    if (/^(\s|--|\/\*)/.test(text)) continue;
    // MySQL starts a comment with `#`, where others have an operator.
    if (text === '#' || text === "'" || groups.length > 50) return undefined;
    if (text === '(') groups.push([]);
    else {
      const token =
        text === ')'
          ? ({ kind: 'group', tokens: groups.pop() ?? [] } as const)
          : tokenOf(text, inside);
      if (groups.length === 0) return undefined;
      groups.at(-1)?.push(token);
    }
  }
  return groups.length === 1 ? groups[0] : undefined;
}

/** A keyword in lower case, or a symbol. */
export function wordOf(token: Token | undefined): string | undefined {
  return token?.kind === 'name' ? token.word : token?.kind === 'symbol' ? token.text : undefined;
}

export function split(tokens: readonly Token[], separator: string): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (wordOf(token) === separator) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

export function valuesAmong(tokens: readonly Token[]): Value[] {
  return tokens.flatMap((token) => {
    if (token.kind === 'group') return valuesAmong(token.tokens);
    return token.kind === 'value' ? (token.value ?? []) : [];
  });
}

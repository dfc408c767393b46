import { joined } from './syntax.js';

/** The names that generated code uses without declaring them. Fields, keys and text are no uses. */
export function freeWords(s, body) {
  const code = joined(body)
    .replaceAll('...', ' ')
    .replace(/`[^`]*`|\bf"[^"]*"/g, (text) => text.match(/(?<=\{)[^}]*/g)?.join(' ') ?? '')
    .replace(/"[^"\n]*"|'[^'\n]*'/g, '""');
  const uses = s.ts ? /(?<![.\w])[a-z]\w*\b(?!:)/gi : /(?<![.\w])[a-z]\w*\b(?!=)/gi;
  const targets = s.ts ? /(?<=\b(?:const|let) )[^=]+/g : /^ *\w+(?:, \w+)*,?(?= = )/gm;
  const declared = (code.match(targets) ?? []).flatMap((target) => target.match(/\w+/g));
  return new Set((code.match(uses) ?? []).filter((word) => !declared.includes(word)));
}

export const mentions = (body, word) =>
  new RegExp(`(?<![.\\w])${word}\\b`).test(joined(body).replaceAll('...', ' '));

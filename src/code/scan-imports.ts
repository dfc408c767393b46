import type { Language } from '../model/language.js';
import { plainSpecifier } from './typescript/specifier.js';

const SCRIPT_IMPORT =
  /\b(?:from|import|require)\s{0,80}(?:\(\s{0,80})?['"`]([^'"`\s]{1,300})['"`]/g;
const PYTHON_IMPORT =
  /(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import(?:[ \t]*\(([^()]*)\)|[ \t]+((?:\\\r?\n|[^\n;#])*))/gm;

/**
 * What a file may import, found without loading a parser. Comments and strings can add too many.
 * Python's `from a import b` gives `a` and `a.b`, since `b` may be a module.
 */
export function scanImports(text: string, language: Language): string[] {
  const specifiers =
    language === 'python'
      ? [...text.replace(/#.*/g, '').matchAll(PYTHON_IMPORT)].flatMap(pythonSpecifiers)
      : [...text.matchAll(SCRIPT_IMPORT)].map(([, specifier = '']) => plainSpecifier(specifier));
  return [...new Set(specifiers)];
}

/** The modules that a Python file which imports by name may mean. A dotted string may end in a module's member. */
export function namedModules(text: string, language: Language): string[] {
  if (language !== 'python' || !/\b(__import__|import_module)\(/.test(text)) return [];
  const names = text.match(/(?<=['"])[\w.]{1,200}(?=['"])/g) ?? [];
  return [...new Set(names.flatMap((name) => [name, name.replace(/\.\w+$/, '')]))];
}

function pythonSpecifiers([, from, bracketed, plain]: RegExpExecArray): string[] {
  const names = (bracketed ?? plain ?? '')
    .split(',')
    .flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? []);
  if (from === undefined) return names;
  return [from, ...names.map((name) => (from.endsWith('.') ? from + name : `${from}.${name}`))];
}

import type { StringExpr } from '../tree.js';

const SECTION =
  /^(?:Args|Arguments|Parameters|Params|Keyword Args|Keyword Arguments|Attributes):?$/i;
const UNDERLINE = /^-{3,}$/;
const SPHINX_ENTRY = /^:(?:param|parameter|arg) (?:[^:]* )?(\w+):(.*)/;
const GOOGLE_ENTRY = /^(?:[-*] )?\*{0,2}(\w+) ?(?:\(.*?\))? ?:(.*)/;
const NUMPY_ENTRY = /^\*{0,2}(\w+)(?: ?:|$)/;

interface Line {
  readonly indent: number;
  readonly text: string;
}

export function docstringText(doc: StringExpr | undefined): string {
  return doc?.parts.map((part) => (part.kind === 'chunk' ? part.text : '')).join('') ?? '';
}

/** What a docstring says of each parameter, in the Google, NumPy or Sphinx style. */
export function parameterDescriptions(doc: StringExpr | undefined): Map<string, string> {
  const lines = docstringText(doc)
    .split('\n')
    .map((line): Line => ({ indent: line.search(/\S/), text: line.trim() }))
    .filter((line) => line.text !== '');
  const entries = new Map<string, string[]>();
  let section: { readonly entry: RegExp; indent?: number } | undefined;
  let open: { readonly indent: number; readonly words: string[] } | undefined;
  for (const [index, { indent, text }] of lines.entries()) {
    const isUnderlined = UNDERLINE.test(lines[index + 1]?.text ?? '');
    if (UNDERLINE.test(text)) continue;
    if (open && indent > open.indent) {
      open.words.push(text);
      continue;
    }
    open = undefined;
    if (SECTION.test(text)) {
      section = { entry: isUnderlined ? NUMPY_ENTRY : GOOGLE_ENTRY };
      continue;
    }
    if (section) section.indent ??= indent;
    if (isUnderlined || indent < (section?.indent ?? 0)) section = undefined;
    const [, name, words = ''] = SPHINX_ENTRY.exec(text) ?? section?.entry.exec(text) ?? [];
    if (name === undefined) continue;
    open = { indent, words: [words] };
    entries.set(name, open.words);
  }
  return new Map([...entries].map(([name, words]) => [name, words.join(' ').trim()]));
}

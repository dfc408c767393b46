import { SYNTAX_ERROR } from '../../../code/lowering.js';
import { parseModule } from '../../../code/parse.js';
import { isTrigger, type Source, type Triggers } from '../../../code/relevance.js';
import type { Gap } from '../../../model/span.js';

/** The first two words of a line, and a third if it is `import`. Python's import has its module second, or else first. */
const PYTHON_OPENING = /^[ \t]*([\w.]+)[^\w\n#=]{1,9}([a-z][\w.]*)([ \t]+import\b)?/gm;
/** A quoted name on a line that opens an import or closes its list. */
const SCRIPT_OPENING =
  /^[ \t]*(?:import\b|\} *\w{0,5} *(?=['"])|\w+ \{)[^'"\n]{0,400}['"]([^'"\s;]+)/gm;

function pythonModulesIn(text: string): string[] {
  return [...text.matchAll(PYTHON_OPENING)].flatMap(([, first = '', second = '', rest]) => {
    if (second === 'import') return first;
    return rest !== undefined || /^[if]/i.test(first) ? second : [];
  });
}

/** Whether a line is much like an import of a framework, and was not scanned as one. It needs no parser. */
export function mayHideImport({ text, language, specifiers }: Source, triggers: Triggers): boolean {
  const named =
    language === 'python'
      ? pythonModulesIn(text)
      : [...text.matchAll(SCRIPT_OPENING)].map(([, name = '']) => name);
  return named.some((name) => !specifiers.includes(name) && isTrigger(name, language, triggers));
}

/** A file whose import of a framework is itself broken would pass for one that has no agent. */
export function brokenImports(sources: readonly Source[], triggers: Triggers): Gap[] {
  return sources
    .filter((source) => mayHideImport(source, triggers))
    .flatMap(({ file, text }) => parseModule(file, text).gaps)
    .filter(({ reason }) => reason.includes(SYNTAX_ERROR));
}

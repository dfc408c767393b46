import type { Files } from '../source/files.js';
import { surveyOf } from './evaluate/survey.js';
import type { Resolver } from './frontend.js';
import { isInPackage } from './origin.js';
import { languageOf, parseModule } from './parse.js';
import { scanImports } from './scan-imports.js';
import type { Language } from './tree.js';

/** For each language, the packages whose import makes a file worth reading. */
export type Triggers = Readonly<Partial<Record<Language, readonly string[]>>>;

/** How far up the chain of importers a caller is looked for. */
const IMPORTER_LEVELS = 3;

export interface Source {
  readonly file: string;
  readonly language: Language;
  readonly text: string;
  readonly specifiers: readonly string[];
}

const scans = new Map<string, Source>();

/** Every source file with its imports. No parser is loaded for this. */
export function scanSources(files: Files): Source[] {
  return files.paths.flatMap((file) => {
    const language = languageOf(file);
    const text = language && files.read(file).text;
    if (!language || text === undefined) return [];
    let source = scans.get(file);
    if (source?.text !== text)
      scans.set(file, (source = { file, language, text, specifiers: scanImports(text, language) }));
    return [source];
  });
}

export function isTrigger(specifier: string, language: Language, triggers: Triggers): boolean {
  return (
    triggers[language]?.some((name) => isInPackage(specifier.replace(/^npm:/, ''), name)) ?? false
  );
}

/** The specifiers by which a file imports the packages. A folder of the project that has the same name is none. */
export function triggersIn(
  { file, language, specifiers }: Source,
  triggers: Triggers,
  resolver: Resolver,
): string[] {
  return specifiers.filter(
    (specifier) =>
      isTrigger(specifier, language, triggers) &&
      resolver.resolve(specifier, file, language).kind === 'external',
  );
}

/** A file that takes only types from a framework builds nothing that its importers could change. */
function usesFramework({ file, text, language }: Source, triggers: Triggers): boolean {
  const tree = parseModule(file, text);
  const { called } = surveyOf(tree);
  const imports = tree.body.flatMap((statement) =>
    statement.kind === 'import' && isTrigger(statement.specifier, language, triggers)
      ? [statement]
      : [],
  );
  return (
    imports.length === 0 ||
    imports.some(
      ({ names, everything }) => everything ?? names.some(({ local }) => called.has(local)),
    )
  );
}

/** The files that import a framework, and those that import them. Entry points come first, as they do at run time. */
export function relevantFiles(
  sources: readonly Source[],
  triggers: Triggers,
  resolver: Resolver,
): Set<string> {
  const seeds = sources.filter((source) => triggersIn(source, triggers, resolver).length > 0);
  if (seeds.length === 0) return new Set();
  const importers = new Map<string, string[]>();
  for (const { file, language, specifiers } of sources) {
    for (const specifier of specifiers) {
      const found = resolver.resolve(specifier, file, language);
      if (found.kind !== 'file') continue;
      const known = importers.get(found.path);
      if (known) known.push(file);
      else importers.set(found.path, [file]);
    }
  }
  const relevant = new Set(seeds.map(({ file }) => file));
  let level = seeds.filter((seed) => usesFramework(seed, triggers)).map(({ file }) => file);
  const climbed = new Set(level);
  for (let depth = 0; depth < IMPORTER_LEVELS; depth++) {
    level = [...new Set(level.flatMap((file) => importers.get(file) ?? []))].filter(
      (file) => !climbed.has(file),
    );
    for (const file of level) climbed.add(file);
  }
  const all = [...new Set([...relevant, ...climbed])].sort();
  return new Set([...all.filter((file) => !importers.has(file)), ...all]);
}

import { MultiMap } from '../util/multi-map.js';
import type { Resolver } from './frontend.js';
import type { Language } from '../model/language.js';

interface Importer {
  readonly file: string;
  readonly language: Language;
  readonly specifiers: readonly string[];
}

/** The last name of `./a/b.js`, up to its first dot. What it leads to has that name on its path. */
const RELATIVE_NAME = /^\.\.?\/(?:.*\/)?([^./]+)[^/]*$/;

/** Finds the sources that import a file, in their order. A relative import is resolved only if it could name that file. */
export function importerFinder<Source extends Importer>(
  sources: readonly Source[],
  resolver: Resolver,
): (file: string) => Set<Source> {
  type Import = readonly [index: number, specifier: string];
  const targetOf = ([index, specifier]: Import): string | undefined => {
    const source = sources[index];
    const found = source && resolver.resolve(specifier, source.file, source.language);
    return found?.kind === 'file' ? found.path : undefined;
  };
  const byName = new MultiMap<string, Import>();
  const byTarget = new MultiMap<string | undefined, Import>();
  sources.forEach(({ specifiers }, index) => {
    for (const specifier of specifiers) {
      const name = RELATIVE_NAME.exec(specifier)?.[1];
      if (name === undefined) byTarget.add(targetOf([index, specifier]), [index, specifier]);
      else byName.add(name, [index, specifier]);
    }
  });
  return (file) => {
    const names = new Set(file.split('/').map((name) => name.replace(/\..*/s, '')));
    const named = [...names].flatMap((name) => byName.of(name));
    const imports = [...byTarget.of(file), ...named.filter((one) => targetOf(one) === file)];
    return new Set(imports.sort(([a], [b]) => a - b).flatMap(([index]) => sources[index] ?? []));
  };
}

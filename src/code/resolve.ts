import type { Files } from '../source/files.js';
import type { Resolution, Resolver } from './frontend.js';
import { createManifests } from './manifests.js';
import { PythonResolver } from './python/resolve.js';
import type { Language } from '../model/language.js';
import { createTypeScriptResolver } from './typescript/resolve.js';

/** A framework stays external even in its own repository, and beside a folder of the same name. */
export function createResolver(
  files: Files,
  isFramework: (specifier: string, language: Language) => boolean = () => false,
): Resolver {
  const resolveTypeScript = createTypeScriptResolver(files, createManifests(files));
  let python: PythonResolver | undefined;
  const find: Resolver['resolve'] = (specifier, importer, language) => {
    if (language === 'typescript') {
      return isFramework(specifier, language)
        ? { kind: 'external' }
        : resolveTypeScript(specifier, importer);
    }
    python ??= new PythonResolver(files, (name) => isFramework(name, language));
    return python.resolve(specifier, importer);
  };
  const answers = new Map<string, Resolution>();
  return {
    resolve(specifier, importer, language) {
      const key = `${language}\0${importer}\0${specifier}`;
      const answer = answers.get(key) ?? find(specifier, importer, language);
      answers.set(key, answer);
      return answer;
    },
  };
}

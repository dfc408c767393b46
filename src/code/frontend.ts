import type { Language } from '../model/language.js';

/** Where an import leads. */
export type Resolution =
  /** Source code, or data such as JSON, YAML and text. */
  | { readonly kind: 'file'; readonly path: string }
  /** A Python package with no `__init__.py`. */
  | { readonly kind: 'folder'; readonly path: string }
  | { readonly kind: 'external' }
  /** It names one of the project's files, and there is none. */
  | { readonly kind: 'missing' };

export interface Resolver {
  resolve(specifier: string, importer: string, language: Language): Resolution;
}

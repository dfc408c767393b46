import type { Span } from '../../model/span.js';
import type { CatalogueEntry, Tool } from '../../model/tool.js';
import type { Kit } from './kit.js';
import { defineTool } from './tools.js';

/** A tool that comes with a framework: the name that the model sees, and what it does. */
export type LibraryTool = readonly [name: string, entry: CatalogueEntry];

export const SEARCHES_WEB: CatalogueEntry = {
  effect: 'read',
  reason: 'it searches the web',
  returns: ['untrusted'],
};
export const FETCHES_PAGE: CatalogueEntry = {
  effect: 'read',
  reason: 'it fetches a page',
  returns: ['untrusted'],
  destination: 'chosen',
};
export const READS_FIXED_PAGE: CatalogueEntry = {
  effect: 'read',
  reason: 'it reads a page that the code names',
  returns: ['untrusted'],
};
export const LOOKS_UP: CatalogueEntry = {
  effect: 'read',
  reason: 'it only looks up or generates content',
};
export const STEERS_RUN: CatalogueEntry = { effect: 'read', reason: 'it only steers the run' };
export const WRITES_FILES: CatalogueEntry = { effect: 'write', reason: 'it writes files' };
export const RUNS_CODE: CatalogueEntry = { effect: 'exec', reason: 'it runs code' };
export const RUNS_CODE_IN_SANDBOX: CatalogueEntry = {
  ...RUNS_CODE,
  contained: 'it runs in a sandbox',
};

/** `symbol` is what the source calls it. */
export function libraryTool(
  kit: Kit,
  [name, catalogue]: LibraryTool,
  span: Span,
  symbol?: string,
): Tool {
  const aliases = symbol === undefined || symbol === name ? undefined : [symbol];
  return defineTool(kit, { name, span, parts: { origin: 'builtin', catalogue, aliases } });
}

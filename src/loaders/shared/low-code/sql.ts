import type { CatalogueEntry } from '../../../model/tool.js';
import { bareSql } from '../../../util/sql.js';
import { wordTable } from '../../../util/vocabulary.js';

const STATEMENTS = wordTable<CatalogueEntry['effect']>([
  ['read', 'call describe explain select show with'],
  ['write', 'alter create grant insert merge replace update upsert'],
  ['destructive', 'delete drop truncate'],
]);
const STATEMENT_START = /(?:^|[;()])\s*([a-z]+)\b(?!\()/g;
const REPEATABLE = /\bon (?:conflict|duplicate key)\b|\bif not exists\b|^\s*update\b/;

/** What a query does. Values filled in at run time stand in it as `⟨name⟩`. */
export function sqlEntry(query: string, byModel: boolean): CatalogueEntry | undefined {
  const code = bareSql(query).toLowerCase();
  if (byModel && code.trimStart().startsWith('⟨')) {
    return { effect: 'exec', reason: 'it runs SQL that a model writes', returns: ['private'] };
  }
  const verbs = [...code.matchAll(STATEMENT_START)].map(([, verb = '']) => verb);
  for (const effect of ['destructive', 'write', 'read'] as const) {
    const verb = verbs.find((word) => STATEMENTS.get(word) === effect);
    if (verb === undefined) continue;
    return {
      effect,
      reason: `it runs SQL ${verb.toUpperCase()}`,
      returns: effect === 'read' ? ['private'] : [],
      idempotent: effect !== 'write' || REPEATABLE.test(code),
    };
  }
  return undefined;
}

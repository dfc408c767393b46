const COMMENT_OR_STRING = /--[^\n]*|\/\*[^]*?(?:\*\/|$)|'[^']*'/g;

/** A query without its comments and strings, whose words are no statements. */
export function bareSql(query: string): string {
  return query.replace(COMMENT_OR_STRING, ' ');
}

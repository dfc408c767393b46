import { isJsonObject, type Json } from '../../model/json.js';
import { stringsIn } from '../manifests.js';

/** Looks a specifier up in a table like tsconfig's `paths` or package.json's `exports`, whose keys may hold one `*`. */
export function targetsFor(table: Json | undefined, specifier: string): string[] {
  if (!isJsonObject(table)) return [];
  if (Object.hasOwn(table, specifier)) return stringsIn(table[specifier]);
  const longestPrefixFirst = Object.keys(table).sort((a, b) => b.indexOf('*') - a.indexOf('*'));
  for (const key of longestPrefixFirst) {
    const [prefix = '', suffix] = key.split('*');
    if (suffix === undefined || !specifier.startsWith(prefix)) continue;
    const rest = specifier.slice(prefix.length);
    if (!rest.endsWith(suffix)) continue;
    const middle = rest.slice(0, rest.length - suffix.length);
    return stringsIn(table[key]).map((target) => target.split('*').join(middle));
  }
  return [];
}

import { valuesIn } from '../../code/make.js';
import { optionsOf } from '../../code/read.js';
import { flatten, HOLE } from '../../code/strings.js';
import type { CallValue, Value } from '../../code/value.js';
import type { Filter } from '../query.js';
import { leavesOf, widened } from './filters.js';
import { nameOf } from './links.js';
import { isTagged } from './sql.js';

function isLoose(value: Value, depth = 0): boolean {
  if (value.kind !== 'call' || !/^(sql|raw|text|literal_column|\w+Raw)$/.test(nameOf(value)))
    return false;
  const [sql] = valuesIn(value);
  if (sql?.kind !== 'string' || depth > 4 || /\bor\b|\|\||--/i.test(flatten(sql))) return true;
  if (!isTagged(value)) return flatten(sql).includes(HOLE);
  return sql.pieces.flatMap(({ hole }) => optionsOf(hole)).some((hole) => isLoose(hole, depth + 1));
}

/** Builders put raw SQL into a filter without brackets, so an `OR` in it undoes the tests beside it. */
export function allowingForRawSql(filter: Filter): Filter {
  const loose = leavesOf(filter)
    .flatMap((leaf) => (leaf.kind === 'unread' ? leaf.from : []))
    .filter((value): value is CallValue => isLoose(value));
  return loose.length > 0 ? widened(filter, ...loose) : filter;
}

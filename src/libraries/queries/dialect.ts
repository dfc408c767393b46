import { nameOfLostImport } from '../../code/declared-calls.js';
import { isInAnyPackage, originOf } from '../../code/origin.js';
import { filesAround } from '../../code/surroundings.js';
import type { CallValue, Value } from '../../code/value.js';
import { isFromListedPackage } from '../listed.js';
import type { Query } from '../query.js';
import type { Shape } from './shapes.js';

export type Action = Query['action'];

/** `link`: it only builds a query, or takes the answer apart. */
export type Role = Action | 'link';

/** A query as one library states it, with the shape of what its call gives. */
export interface Request
  extends
    Pick<Query, 'store' | 'action' | 'filter'>,
    Partial<Pick<Query, 'remote' | 'rowOf' | 'sets' | 'needsRow'>> {
  readonly gives?: Shape;
}

/** The query whose row a value is. */
export type RowOf = (value: Value | undefined) => Query | undefined;

/** How one library writes queries. */
export interface Dialect {
  roleOf(call: CallValue, rowOf: RowOf): Role | undefined;
  read(call: CallValue, action: Action, rowOf: RowOf): Request | undefined;
  /** Whether a call of its own gives a promise, or a builder that is awaited as one, in JavaScript. */
  promises?(call: CallValue, role: Role): boolean;
}

export function isFrom(value: Value, ...packages: readonly string[]): boolean {
  return isInAnyPackage(originOf(value).module, packages);
}

/** Whether nothing says which library it belongs to, so that only the form of a call can tell. */
export function isUntraced(value: Value): boolean {
  return !isFromListedPackage(value);
}

/** The last name of a symbol, a parameter, or an import that was not found. */
export function lastNameOf(value: Value, call: CallValue): string | undefined {
  if (value.kind === 'external') return value.path.at(-1);
  if (value.kind === 'member' || value.kind === 'parameter' || value.kind === 'state')
    return value.name;
  return nameOfLostImport(value, filesAround(call));
}

/** SQL ignores the case of names, and `public` is where a table is unless it says otherwise. */
export function storeNamed(table: string): string {
  return table.toLowerCase().replace(/^(public|main|dbo)\./, '');
}

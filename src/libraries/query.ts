import type { CallValue, Value } from '../code/value.js';
import type { Comparison } from '../model/expression.js';

/** Which rows a query is about. Fields are spelled as in the code. */
export type Filter =
  | {
      readonly kind: 'compare';
      readonly field: string;
      readonly operator: Comparison;
      readonly value: Value;
    }
  /** With no parts, `all` matches every row and `any` none. */
  | { readonly kind: 'all' | 'any'; readonly parts: readonly Filter[] }
  | { readonly kind: 'not'; readonly part: Filter }
  /** The part applies only when the code's own test holds. */
  | { readonly kind: 'when'; readonly test: Value; readonly part: Filter }
  /** It may match any row, or none. */
  | { readonly kind: 'unread'; readonly from: readonly Value[] };

/** One request to a store of records: a table, a collection, or the resources under a URL. */
export interface Query {
  /** The call that `classifyCall` gives the request's effect to. */
  readonly call: CallValue;
  /** Equal for the same table, however it is reached. */
  readonly store: string;
  /** Whether `store` is a URL, which says less of what a change there touches than a table does. */
  readonly remote?: boolean;
  readonly action: 'select' | 'insert' | 'update' | 'delete';
  readonly filter: Filter;
  /** The lookup that gave the row, where the call changes a row object: `row.delete()`, `db.delete(row)`. */
  readonly rowOf?: Query;
  /** What an update or insert assigns. */
  readonly sets: ReadonlyMap<string, Value>;
  /** It throws unless a row matches. */
  readonly needsRow: boolean;
}

/** What a value tells of a query's outcome. */
export type Reading = { readonly query: Query } & (
  | /** The first matching row, or nothing. With a path, a field of it. */
    { readonly kind: 'row'; readonly path: readonly string[] }
    /** A list of the matching rows. */
  | { readonly kind: 'rows' }
  /** How many rows matched or were changed. */
  | { readonly kind: 'count' }
  /** True exactly when a row matched. */
  | { readonly kind: 'exists' }
  /** An HTTP status, which is a success exactly when a row matched. */
  | { readonly kind: 'status' }
  /** Present whenever no row matched, and perhaps otherwise: Supabase's `error` after `single()`. */
  | { readonly kind: 'error' }
  /** An object that is there whatever matched: a cursor, a response, `{ count }`. */
  | { readonly kind: 'envelope' }
);

import { computed } from '../../code/make.js';
import type { CallValue, Value } from '../../code/value.js';
import type { Query } from '../query.js';
import type { Action, Request } from './dialect.js';

/** What the code has assigned to the fields of a row object before the call. */
export function assignedTo(row: Value, call: CallValue): Map<string, Value> {
  const sets = new Map<string, Value>();
  for (const event of call.within.events) {
    if (event.kind === 'call' && event.call === call) break;
    if (event.kind !== 'write' || event.target.kind !== 'member' || event.target.of !== row)
      continue;
    const isCertain = event.moment.guards.every((guard) => call.moment.guards.includes(guard));
    sets.set(event.target.name ?? '', isCertain ? event.value : computed(event.span, event.value));
  }
  return sets;
}

/** A change to a row object, which is to the row that its lookup found. */
export function changeOf(lookup: Query, action: Action, sets?: Map<string, Value>): Request {
  return { store: lookup.store, action, filter: lookup.filter, rowOf: lookup, sets };
}

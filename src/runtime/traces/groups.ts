// The field that runs are grouped by.
import type { JsonObject } from '../../model/json.js';
import { valueAt } from '../../policy/evaluate.js';

/** Where a record has no field of this name, it is the date on which the run began. */
const DAY = 'day';

/** A name with dots may be a path, or one key as in a span's attributes. */
export function fieldIn(record: JsonObject, field: string | undefined): string | undefined {
  if (field === undefined) return undefined;
  const value = valueAt(record, [field]) ?? valueAt(record, field.split('.')) ?? undefined;
  if (value === undefined) return undefined;
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export function dayOf(time: number | undefined, field: string | undefined): string | undefined {
  if (field !== DAY || time === undefined) return undefined;
  const date = new Date(time);
  return Number.isNaN(date.getTime())
    ? undefined
    : date.toISOString().slice(0, 'yyyy-mm-dd'.length);
}

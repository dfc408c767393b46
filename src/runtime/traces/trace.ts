import type { JsonObject } from '../../model/json.js';
import { isRefusalOf, type ToolResult } from '../result.js';

export interface Place {
  readonly file: string;
  readonly line: number;
}

/** One recorded run, whatever format it came in. */
export interface Trace extends Place {
  readonly id: string;
  readonly entries: readonly TraceEntry[];
  /** Signs of calls that are not among the entries. */
  readonly unread?: readonly Unread[];
  /** Its value of the field that runs are grouped by. */
  readonly group?: string;
  /** The values of `$session`, `$state` and `$input`, where the record gives them. */
  readonly values?: Readonly<Partial<Record<string, JsonObject>>>;
  /** Of the tools, by name, where the record lists them. */
  readonly descriptions?: ReadonlyMap<string, string>;
}

export interface Unread {
  readonly step?: number;
  readonly message: string;
}

/** `time` is in milliseconds. */
export type TraceEntry = { readonly time?: number } & (
  | { readonly kind: 'message'; readonly role: string; readonly text: string }
  | { readonly kind: 'call'; readonly call: RecordedCall }
  | { readonly kind: 'return'; readonly call: RecordedCall; readonly result: ToolResult }
);

export interface RecordedCall {
  readonly step: number;
  readonly tool: string;
  /** Absent when they were not recorded. */
  readonly args?: JsonObject;
  readonly agent?: string;
  /** A person's answer, where the record has one. */
  approved?: boolean;
  /** Its framework says that it did not run. */
  denied?: boolean;
  /** Absent when it was never answered. */
  result?: ToolResult;
}

/** The guard or a person refused it, so it did not happen. */
export function wasStopped({ tool, result, denied, approved }: RecordedCall): boolean {
  return denied === true || (result ? isRefusalOf(tool, result) : approved === false);
}

/** A part of a file that could not be read. */
export interface Damage extends Place {
  readonly reason: string;
}

export function isDamage(read: object): read is Damage {
  return 'reason' in read;
}

/** Why a record is no run. It is caught where the record's place is known. */
export class Unreadable extends Error {}
